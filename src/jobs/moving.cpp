#include "jobs/moving.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <filesystem>

#include "diagnostics/fail.h"
#include "io/hidden_names.h"
#include "io/paths.h"
#include "io/signals.h"
#include "io/syncing.h"

namespace graft::core {
namespace {

namespace fs = std::filesystem;

// Gives the system's error, or 0.
int renameIfFree(const std::string& from, const std::string& to) {
  if (::renameat2(AT_FDCWD, from.c_str(), AT_FDCWD, to.c_str(), RENAME_NOREPLACE) == 0) return 0;
  if (errno != EINVAL && errno != ENOSYS) return errno;
  // Network file systems cannot do that, but a link is refused just as surely.
  return ::link(from.c_str(), to.c_str()) == 0 && ::unlink(from.c_str()) == 0 ? 0 : errno;
}

int copyAcross(const std::string& from, const std::string& to) {
  if (fs::exists(fs::symlink_status(to))) return EEXIST;
  const HeldSignals held;
  const std::string folder(folderOf(to));
  HiddenNames names;
  const fs::path source = from;
  const fs::path hidden = names.next(folder, to);
  const Descriptor copy(::open(hidden.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
  if (!copy) return errno;
  std::error_code failure;
  fs::copy_file(source, hidden, fs::copy_options::overwrite_existing, failure);
  if (!failure) fs::last_write_time(hidden, fs::last_write_time(source, failure), failure);
  int error = failure.value();
  if (error == 0) error = ::fsync(copy.get()) == 0 ? renameIfFree(hidden.native(), to) : errno;
  if (error != 0) {
    ::unlink(hidden.c_str());
    return error;
  }
  syncFolders({folder});
  return ::unlink(from.c_str()) == 0 ? 0 : errno;
}

}  // namespace

std::string destinationOf(const std::string& file, const std::string& to) {
  std::error_code missing;
  if (!to.ends_with('/') && !fs::is_directory(to, missing)) return to;
  return fs::path(to) / fs::path(file).filename();
}

void moveFile(const std::string& from, const std::string& to) {
  int error = renameIfFree(from, to);
  if (error == ENOENT) {
    std::error_code failure;
    fs::create_directories(folderOf(to), failure);
    error = failure ? failure.value() : renameIfFree(from, to);
  }
  if (error == EXDEV) error = copyAcross(from, to);
  if (error == EEXIST) {
    throw Error(Fault::File,
                Diagnostic{.place = {from},
                           .message = "cannot move it to " + to + ", which exists",
                           .hint = "`move` never overwrites: remove that file, or put a date in the name"});
  }
  if (error != 0) failFile(from, "move it to " + to, error);
}

}  // namespace graft::core
