#include "io/syncing.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

#include "diagnostics/fail.h"
#include "io/descriptors.h"

namespace graft::core {

void syncFile(int file, const std::string& shown) {
  if (::fdatasync(file) != 0 && errno != EINVAL) failFile(shown, "write", errno);
}

void syncFolders(const std::set<std::string>& paths) {
  constexpr std::size_t kFewFolders = 16;
  std::set<dev_t> synced;
  for (const std::string& path : paths) {
    const Descriptor folder(::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (!folder) continue;
    if (paths.size() <= kFewFolders) {
      syncFile(folder.get(), path);
    } else if (synced.insert(statusOf(folder.get(), path).st_dev).second && ::syncfs(folder.get()) != 0) {
      failFile(path, "write", errno);
    }
  }
}

}  // namespace graft::core
