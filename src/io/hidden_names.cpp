#include "io/hidden_names.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/random.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <format>

#include "diagnostics/fail.h"

namespace graft::core {
namespace {

std::string markerPath(const std::string& folder, unsigned slot) { return std::format("{}/.graft-{}", folder, slot); }

void removeFilesOf(const std::filesystem::path& marker) {
  const std::string start = marker.filename().native() + '-';
  std::error_code failure;
  for (std::filesystem::directory_iterator entry(marker.parent_path(), failure), end; !failure && entry != end;
       entry.increment(failure)) {
    if (entry->path().filename().native().starts_with(start)) ::unlink(entry->path().c_str());
  }
  ::unlink(marker.c_str());
}

}  // namespace

void removeLeftovers(const std::string& folder) {
  // Runs that worked here at the same time as the killed one have left gaps.
  constexpr unsigned kLongestGap = 4;
  for (unsigned slot = 0, gap = 0; gap < kLongestGap; ++slot) {
    const std::string path = markerPath(folder, slot);
    const Descriptor marker(::open(path.c_str(), O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
    gap = marker ? 0 : gap + 1;
    if (marker && ::flock(marker.get(), LOCK_EX | LOCK_NB) == 0 && hasName(marker.get(), path)) removeFilesOf(path);
  }
}

HiddenNames::HiddenNames() {
  if (::getrandom(&random_, sizeof random_, 0) != sizeof random_) failFile("", "name a temporary file", errno);
}

std::string HiddenNames::next(const std::string& folder, const std::string& shown) {
  return std::format("{}-{:x}-{}", marker(folder, shown), random_, count_++);
}

const std::string& HiddenNames::marker(const std::string& folder, const std::string& shown) {
  std::string& path = markers_[folder];
  if (path.empty()) {
    removeLeftovers(folder);
    path = mark(folder, shown);
  }
  return path;
}

// Markers are links to one locked file, since there may be more folders than a process has descriptors. Where the file
// system has no links, the folders after the first few go without.
std::string HiddenNames::mark(const std::string& folder, const std::string& shown) {
  constexpr std::size_t kMostLocks = 16;
  for (unsigned slot = 0;; ++slot) {
    std::string path = markerPath(folder, slot);
    if (!locks_.empty() && ::link(lastLocked_.c_str(), path.c_str()) == 0) return path;
    if (locks_.size() >= kMostLocks && errno != EEXIST) return folder + "/.graft-unmarked";
    // Once the marker is made, nothing may fail for lack of memory, or it would be left behind.
    locks_.reserve(locks_.size() + 1);
    lastLocked_.reserve(path.size());
    Descriptor lock(::open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    if (!lock && errno == EEXIST) continue;
    if (!lock) failFile(shown, "make a file in " + folder, errno);
    // Until it is locked, another run may take it for a leftover. Where there are no locks, none does.
    const bool taken = ::flock(lock.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    if (taken || !hasName(lock.get(), path)) continue;
    locks_.push_back(std::move(lock));
    lastLocked_ = path;
    return path;
  }
}

void HiddenNames::release() {
  for (const auto& [folder, path] : markers_) ::unlink(path.c_str());
  markers_.clear();
  locks_.clear();
}

}  // namespace graft::core
