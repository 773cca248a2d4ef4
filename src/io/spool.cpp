#include "io/spool.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>

#include "diagnostics/fail.h"
#include "io/descriptors.h"
#include "io/signals.h"
#include "io/whole_blocks.h"

namespace graft::core {
namespace {

constexpr std::size_t kSpoolBlock = std::size_t{256} << 10;

const char* temporaryFolder() {
  const char* folder = std::getenv("TMPDIR");
  return folder != nullptr && *folder != '\0' ? folder : "/tmp";
}

}  // namespace

int openNamelessFile(const std::string& folder, unsigned permissions) {
  int file = ::open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, permissions);
  if (file >= 0 || (errno != EOPNOTSUPP && errno != EISDIR)) return file;
  const HeldSignals held;
  std::string path = folder + "/.graft-XXXXXX";
  file = ::mkostemp(path.data(), O_CLOEXEC);
  if (file >= 0) ::unlink(path.c_str());
  return file;
}

int openTemporaryFile() {
  const int file = openNamelessFile(temporaryFolder(), 0600);
  if (file < 0) failFile(temporaryFolder(), "make a temporary file (TMPDIR names the folder for these)", errno);
  return file;
}

Spool::~Spool() { clear(); }

void Spool::write(std::string_view bytes) {
  const auto store = [this](std::string_view blocks) { writeToFile(blocks); };
  if (file_ < 0) {
    if (tail_.size() + bytes.size() <= memoryBytes_) return tail_.append(bytes);
    file_ = openTemporaryFile();
    const Buffer held = std::exchange(tail_, {});
    storeWholeBlocks(tail_, held.view(), store);
  }
  storeWholeBlocks(tail_, bytes, store);
}

void Spool::writeToFile(std::string_view bytes) {
  writeAll(file_, bytes, std::string("a temporary file in ") + temporaryFolder());
  fileBytes_ += bytes.size();
}

std::size_t Spool::readAt(std::uint64_t offset, char* into, std::size_t size) const {
  std::size_t done = 0;
  if (offset < fileBytes_) {
    done = std::min<std::uint64_t>(size, fileBytes_ - offset);
    if (readAtOffset(file_, offset, into, done, temporaryFolder()) < done) failFile(temporaryFolder(), "read", EIO);
  }
  if (done == size || offset + done >= this->size()) return done;
  return done + tail_.view().copy(into + done, size - done, offset + done - fileBytes_);
}

void Spool::copyTo(Sink& sink) const {
  Buffer block;
  for (std::uint64_t offset = 0; offset < fileBytes_;) {
    char* bytes = block.room(kSpoolBlock);
    const std::size_t count = readAt(offset, bytes, std::min<std::uint64_t>(kSpoolBlock, fileBytes_ - offset));
    sink.write({bytes, count});
    offset += count;
  }
  if (!tail_.empty()) sink.write(tail_.view());
}

void Spool::clear() {
  if (file_ >= 0) ::close(file_);
  file_ = -1;
  fileBytes_ = 0;
  tail_.clear();
}

}  // namespace graft::core
