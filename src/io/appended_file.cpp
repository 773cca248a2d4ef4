#include "io/appended_file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>

#include "diagnostics/fail.h"
#include "io/nameless_file.h"
#include "io/syncing.h"

namespace graft::core {
namespace {

// The file that is appended to, which may be missing.
struct OldFile {
  explicit OldFile(const OutputTarget& target) : file(::open(target.path.c_str(), O_RDONLY | O_CLOEXEC)) {
    if (!file && errno != ENOENT) failFile(target.shown, "read", errno);
    if (file) status = statusOf(file.get(), target.shown);
  }
  std::uint64_t size() const { return status.st_size; }

  Descriptor file;
  struct stat status{};
};

void encodeAddition(const AppendedFile& append, const OldFile& old, Spool& added) {
  const std::string& shown = append.target.shown;
  const std::shared_ptr<Input> existing = fileInput(shown);
  char first = 0;
  const bool hasContent = old.size() > 0 && existing->open()->read(&first, 1) > 0;
  const bool packed = old.size() == 0 ? namesGzip(shown) : hasGzipAt(old.file.get(), 0, shown);
  OutputStages stages(added, packed, append.encoder, hasContent ? existing.get() : nullptr);
  append.bytes.copyTo(stages);
  stages.finish();
}

// `file` is empty, or holds the start of the old one.
void completeCopy(int file, const OldFile& old, const Spool& added, const std::string& shown) {
  const off_t size = ::lseek(file, 0, SEEK_END);
  if (size < 0) failFile(shown, "write", errno);
  copyBytes(old.file.get(), size, old.size(), file, shown);
  added.copyTo(*descriptorSink(file, shown));
  syncFile(file, shown);
}

}  // namespace

void AppendedFile::offer(FileChanges& changes, SpareCopies* spares) const {
  const OldFile old(target);
  Spool added;
  encodeAddition(*this, old, added);
  if (old.file && added.size() == 0) return;

  if (const auto spare = spares != nullptr ? spares->find(target.path, old.status) : std::nullopt) {
    completeCopy(changes.reuse(*spare, target.path, target.shown).get(), old, added, target.shown);
  } else {
    const NamelessFile file(target);
    completeCopy(file.descriptor(), old, added, target.shown);
    changes.adopt(file.descriptor(), target.path, target.shown);
  }
  // Up to this length, copying costs no more than a few times the addition.
  constexpr std::uint64_t kCopiedBytes = std::uint64_t{64} << 10;
  constexpr std::uint64_t kCopiedRatio = 8;
  if (spares != nullptr && old.size() > kCopiedBytes + kCopiedRatio * added.size()) {
    spares->keep(target.path, old.status, changes.statusOfLatest());
  }
}

// All runs lock in the same order.
std::vector<Descriptor> lockFolders(const std::set<std::string>& folders) {
  std::vector<Descriptor> locks;
  for (const std::string& folder : folders) {
    const Descriptor& lock = locks.emplace_back(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    while (!lock || ::flock(lock.get(), LOCK_EX) != 0) {
      if (!lock || errno != EINTR) failFile(folder, "lock the folder to append", errno);
    }
  }
  return locks;
}

}  // namespace graft::core
