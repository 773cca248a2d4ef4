#include "io/output_target.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstdlib>

#include "diagnostics/fail.h"
#include "io/paths.h"

namespace graft::core {
namespace {

std::string_view lastName(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string joined(std::string_view folder, std::string_view name) {
  return std::string(folder).append(folder.ends_with('/') ? "" : "/").append(name);
}

int refusalOf(const std::string& path, int rights) {
  return ::faccessat(AT_FDCWD, path.c_str(), rights, AT_EACCESS) == 0 ? 0 : errno;
}

std::string ownDescriptors() { return "/proc/" + std::to_string(::getpid()) + "/fd"; }

struct Folder {
  std::string path;
  std::string nearest;
};

Folder resolveFolder(const std::string& given, const std::string& shown) {
  char resolved[PATH_MAX];
  if (::realpath((given + "/.").c_str(), resolved) != nullptr) return {resolved, resolved};
  const int error = errno;
  // Only a link is a fault: another run may have made the folder by now.
  struct stat status{};
  const bool danglingLink = ::lstat(given.c_str(), &status) == 0 && S_ISLNK(status.st_mode);
  if (error != ENOENT || danglingLink) failFile(shown, "write", error);

  Folder folder = resolveFolder(std::string(folderOf(given)), shown);
  const std::string_view name = lastName(given);
  if (name.empty() || name == ".") return folder;
  const bool parentExists = folder.path == folder.nearest;
  folder.path = name == ".." ? std::string(folderOf(folder.path)) : joined(folder.path, name);
  // `missing/../other` comes back to what exists.
  return parentExists && folder.path != given ? resolveFolder(folder.path, shown) : folder;
}

}  // namespace

void TargetFinder::enterFolder(std::string_view folder, const std::string& shown) {
  if (given_ == folder) return;
  Folder found = resolveFolder(std::string(folder), shown);
  given_ = folder;
  folder_ = std::move(found.path);
  nearest_ = std::move(found.nearest);
  descriptors_ = folder_.starts_with("/proc/") && folder_.ends_with("/fd");
  refusal_ = refusalOf(nearest_, W_OK | X_OK);
}

OutputTarget TargetFinder::find(const std::string& path) {
  constexpr int kMostLinks = 40;
  if (path.empty() || path.contains('\0')) failFile(path, "write", EINVAL);
  OutputTarget target{.shown = path, .path = path};
  struct stat status{};
  for (int links = 0; !target.status; ++links) {
    const std::string name(lastName(target.path));
    if (name.empty() || name == "." || name == "..") failFile(path, "write", EISDIR);
    if (name.size() > NAME_MAX) failFile(path, "write", ENAMETOOLONG);
    if (links > kMostLinks) failFile(path, "write", ELOOP);
    enterFolder(folderOf(target.path), path);
    target.path = joined(folder_, name);
    target.nearestFolder = nearest_;
    if ((descriptors_ ? ::stat(target.path.c_str(), &status) : ::lstat(target.path.c_str(), &status)) != 0) {
      if (errno != ENOENT || descriptors_) failFile(path, "write", errno);
      break;
    }
    if (S_ISLNK(status.st_mode)) {
      char link[PATH_MAX];
      const ssize_t size = ::readlink(target.path.c_str(), link, sizeof link);
      if (size < 0) failFile(path, "write", errno);
      target.path = link[0] == '/' ? std::string(link, size) : joined(folder_, std::string_view(link, size));
    } else {
      target.status = status;
    }
  }

  if (target.status && S_ISDIR(status.st_mode)) failFile(path, "write", EISDIR);
  target.stream = target.status && (descriptors_ || !S_ISREG(status.st_mode));
  if (target.stream) return target;
  if (refusal_ != 0) failFile(path, "make a file in " + nearest_, refusal_);
  // Renaming would replace a file that its owner made read-only.
  if (const int error = target.status ? refusalOf(target.path, W_OK) : 0) failFile(path, "write", error);
  return target;
}

Descriptor openStream(const OutputTarget& target) {
  // Opening /dev/stdout anew would lose its position, and may not even be allowed.
  Descriptor stream(folderOf(target.path) == ownDescriptors()
                        ? ::fcntl(std::stoi(std::string(lastName(target.path))), F_DUPFD_CLOEXEC, 0)
                        : ::open(target.path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC | O_NOCTTY));
  if (!stream) failFile(target.shown, "write", errno);
  return stream;
}

}  // namespace graft::core
