#include "io/nameless_file.h"

#include <fcntl.h>

#include <cerrno>

#include "diagnostics/fail.h"
#include "io/spool.h"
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
}

// The disk works while the run does, so that the final sync has little left to wait for.
void NamelessFile::store(std::string_view bytes) {
  constexpr std::uint64_t kWriteBackBytes = std::uint64_t{2} << 20;
  writeAll(file_.get(), bytes, shown_);
  size_ += bytes.size();
  const std::uint64_t end = size_ - size_ % kWriteBackBytes;
  if (end == sent_) return;
  ::sync_file_range(file_.get(), static_cast<off_t>(sent_), static_cast<off_t>(end - sent_), SYNC_FILE_RANGE_WRITE);
  sent_ = end;
}

}  // namespace graft::core
