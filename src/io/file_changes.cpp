#include "io/file_changes.h"

#include <fcntl.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <filesystem>

#include "diagnostics/fail.h"
#include "io/paths.h"
#include "io/syncing.h"

namespace graft::core {
namespace {

constexpr const char* kAccessList = "system.posix_acl_access";

void takePermissions(int file, const std::string& path, const std::string& shown) {
  struct stat old{};
  if (::stat(path.c_str(), &old) != 0) {
    if (errno != ENOENT) failFile(shown, "keep permissions", errno);
    return;
  }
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

// The file keeps its own name too, so that there is no instant without it.
void setAside(const std::string& path, const std::string& aside, const std::string& shown) {
  if (::link(path.c_str(), aside.c_str()) == 0) return;
  std::error_code failure;
  std::filesystem::copy_file(path, aside, failure);
  if (failure) failFile(shown, "replace", failure.value());
  const Descriptor copy(::open(aside.c_str(), O_RDONLY | O_CLOEXEC));
  if (!copy) failFile(shown, "replace", errno);
  syncFile(copy.get(), shown);
}

}  // namespace

void FileChanges::Replacement::putInPlace() {
  struct stat old{};
  const bool replaces = ::lstat(path.c_str(), &old) == 0;
  if (!replaces && errno != ENOENT) failFile(shown, "write", errno);
  if (replaces) {
    if (S_ISDIR(old.st_mode)) failFile(shown, "write", EISDIR);
    if (::renameat2(AT_FDCWD, hidden.c_str(), AT_FDCWD, path.c_str(), RENAME_EXCHANGE) == 0) {
      state = State::Exchanged;
      return;
    }
    // Network file systems cannot exchange.
    if (errno != EINVAL && errno != ENOSYS) failFile(shown, "replace", errno);
    aside = hidden + ".old";
    setAside(path, aside, shown);
  }
  if (::rename(hidden.c_str(), path.c_str()) != 0) failFile(shown, "write", errno);
  state = replaces ? State::SetAside : State::Added;
}

// Removes whichever of the old file and the new one is not wanted. It works when memory has run out.
void FileChanges::Replacement::settle(bool kept) const {
  if (state == State::Hidden) {
    ::unlink(hidden.c_str());
    if (!aside.empty()) ::unlink(aside.c_str());
  } else if (state == State::Added) {
    if (!kept) ::unlink(path.c_str());
  } else {
    const char* old = state == State::SetAside ? aside.c_str() : hidden.c_str();
    static_cast<void>(kept ? ::unlink(old) : ::rename(old, path.c_str()));
  }
}

FileChanges::~FileChanges() {
  for (const Replacement& replacement : replacements_) replacement.settle(kept_);
  names_.release();
  for (; !kept_ && !madeFolders_.empty(); madeFolders_.pop_back()) ::rmdir(madeFolders_.back().c_str());
}

void FileChanges::makeFolder(const std::string& folder, const std::string& shown) {
  if (!changedFolders_.insert(folder).second || ::access(folder.c_str(), F_OK) == 0) return;
  makeFolder(std::string(folderOf(folder)), shown);
  madeFolders_.push_back(folder);  // first, since there may be no memory to note it with
  if (::mkdir(folder.c_str(), 0777) == 0) return;
  const int error = errno;
  madeFolders_.pop_back();
  if (error != EEXIST) failFile(shown, "make the folder " + folder, error);
}

const std::string& FileChanges::plan(const std::string& path, const std::string& shown) {
  const std::string folder(folderOf(path));
  makeFolder(folder, shown);
  replacements_.push_back({path, shown, names_.next(folder, shown)});
  return replacements_.back().hidden;
}

void FileChanges::adopt(int namelessFile, const std::string& path, const std::string& shown) {
  const std::string& hidden = plan(path, shown);
  takePermissions(namelessFile, path, shown);
  const std::string source = "/proc/self/fd/" + std::to_string(namelessFile);
  if (::linkat(AT_FDCWD, source.c_str(), AT_FDCWD, hidden.c_str(), AT_SYMLINK_FOLLOW) == 0) return;
  const Descriptor copy = createLatest();
  copyBytes(namelessFile, 0, statusOf(namelessFile, shown).st_size, copy.get(), shown);
  syncFile(copy.get(), shown);
}

Descriptor FileChanges::create(const std::string& path, const std::string& shown) {
  plan(path, shown);
  return createLatest();
}

Descriptor FileChanges::createLatest() {
  const auto& [path, shown, hidden, aside, state] = replacements_.back();
  const bool replaces = ::access(path.c_str(), F_OK) == 0;
  Descriptor file(::open(hidden.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, replaces ? 0600 : 0666));
  if (!file) failFile(shown, "write", errno);
  if (replaces) takePermissions(file.get(), path, shown);
  return file;
}

Descriptor FileChanges::reuse(const std::string& spare, const std::string& path, const std::string& shown) {
  const std::string& hidden = plan(path, shown);
  if (::rename(spare.c_str(), hidden.c_str()) != 0) failFile(shown, "write", errno);
  Descriptor file(::open(hidden.c_str(), O_WRONLY | O_NOFOLLOW | O_CLOEXEC));
  if (!file) failFile(shown, "write", errno);
  takePermissions(file.get(), path, shown);
  return file;
}

struct stat FileChanges::statusOfLatest() const {
  struct stat status{};
  if (::lstat(replacements_.back().hidden.c_str(), &status) != 0) failFile(replacements_.back().shown, "write", errno);
  return status;
}

void FileChanges::apply() {
  for (Replacement& replacement : replacements_) replacement.putInPlace();
  // Once a run has said that it is done, its caller may remove the input: the names must be on the disk by then.
  syncFolders(changedFolders_);
  kept_ = true;
}

}  // namespace graft::core
