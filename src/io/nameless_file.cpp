#include "io/nameless_file.h"

#include <cerrno>
#include <chrono>

#include "diagnostics/fail.h"
#include "io/spool.h"
#include "io/syncing.h"
#include "io/whole_blocks.h"

namespace graft::core {

NamelessFile::NamelessFile(const OutputTarget& target)
    : file_(openNamelessFile(target.nearestFolder, 0666)), shown_(target.shown) {
  if (!file_) failFile(shown_, "make a file in " + target.nearestFolder, errno);
}

void NamelessFile::write(std::string_view bytes) {
  storeWholeBlocks(pending_, bytes, [this](std::string_view blocks) { store(blocks); });
}

void NamelessFile::finish() {
  store(pending_.view());
  pending_.clear();
  if (syncing_.valid()) syncing_.get();
}

void NamelessFile::store(std::string_view bytes) {
  constexpr std::uint64_t kSyncBytes = std::uint64_t{4} << 20;
  writeAll(file_.get(), bytes, shown_);
  unsynced_ += bytes.size();
  if (unsynced_ >= kSyncBytes) syncAside();
}

// The disk works while the run does, so that the final sync has little left to wait for. Merely starting the write-back
// would leave it all in the disk's own cache. If no thread can be had, `get` does the work.
void NamelessFile::syncAside() {
  if (syncing_.valid()) {
    if (syncing_.wait_for(std::chrono::seconds(0)) == std::future_status::timeout) return;
    syncing_.get();  // the system tells of a failure only once, so no result may be dropped
  }
  unsynced_ = 0;
  syncing_ = std::async(std::launch::async | std::launch::deferred, [this] { syncFile(file_.get(), shown_); });
}

}  // namespace graft::core
