#include "io/file_changes.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>

#include "diagnostics/fail.h"
#include "io/output_target.h"

namespace graft::core {
namespace {

constexpr const char* kAppendNote = "user.graft.append";
constexpr const char* kAccessList = "system.posix_acl_access";
constexpr const char* kSetAside = ".old";

struct AppendNote {
  std::uint64_t sizeBefore = 0;
  std::uint64_t sizeAfter = 0;
  std::uint64_t checksum = 0;  // of the last bytes before, in case someone has since rewritten the file
};

std::uint64_t checksumBefore(int file, std::uint64_t end, const std::string& shown) {
  char bytes[4096];
  const std::size_t wanted = std::min<std::uint64_t>(end, sizeof bytes);
  const std::size_t size = readAtOffset(file, end - wanted, bytes, wanted, shown);
  return crc32_z(0, reinterpret_cast<const Bytef*>(bytes), size);
}

void takePermissions(int file, const std::string& path, const struct stat& old, const std::string& shown) {
  mode_t mode = old.st_mode & (S_IRWXU | S_IRWXG | S_IRWXO);
  if (::fchown(file, old.st_uid, old.st_gid) != 0 && ::fchown(file, static_cast<uid_t>(-1), old.st_gid) != 0) {
    // The new file has another group, which must get no more than everybody had.
    mode = (mode & ~S_IRWXG) | (mode & S_IRWXO) << 3;
  }
  const ssize_t size = ::getxattr(path.c_str(), kAccessList, nullptr, 0);
  std::string list(std::max<ssize_t>(size, 0), '\0');
  if (size <= 0) {
    ::fremovexattr(file, kAccessList);
  } else if (::getxattr(path.c_str(), kAccessList, list.data(), list.size()) != size ||
             ::fsetxattr(file, kAccessList, list.data(), list.size(), 0) != 0) {
    failFile(shown, "keep the access list", errno);
  }
  // File systems that have no permissions refuse.
  if (::fchmod(file, mode) != 0 && errno != EPERM && errno != EOPNOTSUPP) failFile(shown, "keep permissions", errno);
}

}  // namespace

void syncFile(int file, const std::string& shown) {
  if (::fdatasync(file) != 0 && errno != EINVAL) failFile(shown, "write", errno);
}

void repairAppend(const std::string& path, const std::string& shown) {
  AppendNote note;
  if (::getxattr(path.c_str(), kAppendNote, &note, sizeof note) != sizeof note) return;
  const Descriptor file(::open(path.c_str(), O_RDWR | O_CLOEXEC));
  struct stat status {};
  if (!file || ::fstat(file.get(), &status) != 0) failFile(shown, "write", errno);
  const auto size = static_cast<std::uint64_t>(status.st_size);
  const bool torn = size > note.sizeBefore && size < note.sizeAfter &&
                    checksumBefore(file.get(), note.sizeBefore, shown) == note.checksum;
  if (torn && ::ftruncate(file.get(), static_cast<off_t>(note.sizeBefore)) != 0) failFile(shown, "write", errno);
  ::fremovexattr(file.get(), kAppendNote);
}

FileChanges::FileChanges() {
  std::uint64_t random = 0;
  if (::getrandom(&random, sizeof random, 0) != sizeof random) failFile("", "name a temporary file", errno);
  hiddenPrefix_ = fmt::format("/.graft-{:x}-", random);
}

FileChanges::~FileChanges() {
  for (std::size_t number = 0; number < replacements_.size(); ++number) settle(number);
  for (const Appended& appended : appended_) {
    // If the bytes cannot be taken off now, the note stays for the next append.
    if (kept_ || ::ftruncate(appended.file.get(), static_cast<off_t>(appended.sizeBefore)) == 0) {
      ::fremovexattr(appended.file.get(), kAppendNote);
    }
  }
  for (; !kept_ && !madeFolders_.empty(); madeFolders_.pop_back()) ::rmdir(madeFolders_.back().c_str());
}

// Removes whichever of the old file and the new one is not wanted.
void FileChanges::settle(std::size_t number) const {
  using State = Replacement::State;
  const auto& [path, shown, state] = replacements_[number];
  const std::string hidden = hiddenPath(path, number);
  if (state == State::Hidden) {
    ::unlink(hidden.c_str());
  } else if (state == State::Added) {
    if (!kept_) ::unlink(path.c_str());
  } else {
    const std::string old = state == State::SetAside ? hidden + kSetAside : hidden;
    if (kept_ || ::rename(old.c_str(), path.c_str()) == 0) ::unlink(old.c_str());
    if (state == State::SetAside) ::unlink(hidden.c_str());
  }
}

std::string FileChanges::hiddenPath(const std::string& path, std::size_t number) const {
  return fmt::format("{}{}{}", folderOf(path), hiddenPrefix_, number);
}

void FileChanges::makeFolder(const std::string& folder, const std::string& shown) {
  if (!changedFolders_.insert(folder).second || ::access(folder.c_str(), F_OK) == 0) return;
  makeFolder(std::string(folderOf(folder)), shown);
  if (::mkdir(folder.c_str(), 0777) == 0) {
    madeFolders_.push_back(folder);
  } else if (errno != EEXIST) {
    failFile(shown, "make the folder " + folder, errno);
  }
}

bool FileChanges::adopt(int namelessFile, const std::string& path, const std::string& shown) {
  makeFolder(std::string(folderOf(path)), shown);
  struct stat old {};
  if (::stat(path.c_str(), &old) == 0) takePermissions(namelessFile, path, old, shown);
  const std::string hidden = hiddenPath(path, replacements_.size());
  const std::string source = fmt::format("/proc/self/fd/{}", namelessFile);
  replacements_.push_back({path, shown});
  if (::linkat(AT_FDCWD, source.c_str(), AT_FDCWD, hidden.c_str(), AT_SYMLINK_FOLLOW) == 0) return true;
  replacements_.pop_back();
  return false;
}

Descriptor FileChanges::create(const std::string& path, const std::string& shown) {
  makeFolder(std::string(folderOf(path)), shown);
  struct stat old {};
  const bool replaces = ::stat(path.c_str(), &old) == 0;
  const std::string hidden = hiddenPath(path, replacements_.size());
  replacements_.push_back({path, shown});
  Descriptor file(::open(hidden.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, replaces ? 0600 : 0666));
  if (!file) failFile(shown, "write", errno);
  if (replaces) takePermissions(file.get(), path, old, shown);
  return file;
}

bool FileChanges::appendInPlace(const std::string& path, const std::string& shown, const Spool& bytes) {
  Descriptor owner(::open(path.c_str(), O_RDWR | O_APPEND | O_CLOEXEC));
  const int file = owner.get();
  struct stat status {};
  if (!owner || ::fstat(file, &status) != 0) failFile(shown, "write", errno);
  const auto size = static_cast<std::uint64_t>(status.st_size);
  const AppendNote note{size, size + bytes.size(), checksumBefore(file, size, shown)};
  if (::fsetxattr(file, kAppendNote, &note, sizeof note, 0) != 0) return false;
  appended_.push_back({std::move(owner), size});
  bytes.copyTo(*descriptorSink(file, shown));
  syncFile(file, shown);
  return true;
}

void FileChanges::putInPlace(std::size_t number) {
  using State = Replacement::State;
  auto& [path, shown, state] = replacements_[number];
  const std::string hidden = hiddenPath(path, number);
  struct stat old {};
  if (::lstat(path.c_str(), &old) == 0) {
    if (S_ISDIR(old.st_mode)) failFile(shown, "write", EISDIR);
    if (::renameat2(AT_FDCWD, hidden.c_str(), AT_FDCWD, path.c_str(), RENAME_EXCHANGE) == 0) {
      state = State::Exchanged;
      return;
    }
    // Network file systems cannot exchange, and some cannot link either.
    const std::string aside = hidden + kSetAside;
    const bool unsupported = errno == EINVAL || errno == ENOSYS;
    if (!unsupported || (::link(path.c_str(), aside.c_str()) != 0 && ::rename(path.c_str(), aside.c_str()) != 0)) {
      failFile(shown, "replace", errno);
    }
    state = State::SetAside;
  }
  if (::rename(hidden.c_str(), path.c_str()) != 0) failFile(shown, "write", errno);
  if (state == State::Hidden) state = State::Added;
}

void FileChanges::apply() {
  for (std::size_t number = 0; number < replacements_.size(); ++number) putInPlace(number);
  // Once a run has said that it is done, its caller may remove the input: the names must be on the disk by then.
  constexpr std::size_t kFewFolders = 16;
  std::set<dev_t> synced;
  for (const std::string& path : changedFolders_) {
    const Descriptor folder(::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    struct stat status {};
    if (!folder || ::fstat(folder.get(), &status) != 0) continue;
    if (changedFolders_.size() <= kFewFolders) {
      syncFile(folder.get(), path);
    } else if (synced.insert(status.st_dev).second && ::syncfs(folder.get()) != 0) {
      failFile(path, "write", errno);
    }
  }
  kept_ = true;
}

}  // namespace graft::core
