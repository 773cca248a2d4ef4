#include "io/spare_copies.h"

#include <unistd.h>

#include "io/paths.h"

namespace graft::core {
namespace {

bool isUnchanged(const struct stat& now, const struct stat& before) {
  return now.st_dev == before.st_dev && now.st_ino == before.st_ino && now.st_size == before.st_size &&
         now.st_mtim.tv_sec == before.st_mtim.tv_sec && now.st_mtim.tv_nsec == before.st_mtim.tv_nsec;
}

}  // namespace

SpareCopies::~SpareCopies() {
  const HeldSignals held;
  for (const auto& [path, spare] : spares_) ::unlink(spare.hidden.c_str());
  names_.release();
  markers_.clear();
}

void SpareCopies::keep(const std::string& path, const struct stat& old, const struct stat& longer) {
  constexpr std::size_t kMostSpares = 256;
  auto found = spares_.find(path);
  if (found == spares_.end()) {
    if (spares_.size() == kMostSpares) return;
    const std::string folder(folderOf(path));
    markers_.try_emplace(folder, names_.marker(folder, path));
    found = spares_.try_emplace(path, names_.next(folder, path)).first;
  }
  Spare& spare = found->second;
  spare.own = old;
  spare.longer = longer;
  ::unlink(spare.hidden.c_str());
  // Another user's file could not be given new permissions. Without the link, the next append copies.
  if (old.st_uid == longer.st_uid) static_cast<void>(::link(path.c_str(), spare.hidden.c_str()) == 0);
}

std::optional<std::string> SpareCopies::find(const std::string& path, const struct stat& now) const {
  const auto found = spares_.find(path);
  if (found == spares_.end()) return std::nullopt;
  const Spare& spare = found->second;
  struct stat own{};
  // A further link is somebody's copy of the old content.
  const bool usable = ::lstat(spare.hidden.c_str(), &own) == 0 && own.st_nlink == 1 && isUnchanged(own, spare.own);
  if (!usable || !isUnchanged(now, spare.longer)) return std::nullopt;
  return spare.hidden;
}

}  // namespace graft::core
