// An append replaces its file by a longer one, since nothing else is whole at every instant. To copy a long file for
// each of many short additions would take time that grows with the square of their number. So the replaced file is
// kept under a hidden name: it lacks only the latest addition, and becomes the next replacement.
#pragma once

#include <sys/stat.h>

#include <map>
#include <optional>
#include <string>

#include "io/hidden_names.h"
#include "io/signals.h"

namespace graft::core {

// Paths are absolute and have no links. Its files go when it does, or when a signal ends the process.
class SpareCopies {
 public:
  SpareCopies() = default;
  SpareCopies(const SpareCopies&) = delete;
  SpareCopies& operator=(const SpareCopies&) = delete;
  ~SpareCopies();

  // Keeps the file at `path`, which is about to be replaced by `longer`, if the file system allows.
  void keep(const std::string& path, const struct stat& old, const struct stat& longer);
  // The path of a file that holds the start of the one at `path`, for the caller to rename. There is none if something
  // else has changed either file since `keep`.
  std::optional<std::string> find(const std::string& path, const struct stat& now) const;

 private:
  struct Spare {
    explicit Spare(const std::string& hidden) : hidden(hidden), removal(hidden) {}

    std::string hidden;
    RemovedOnSignal removal;
    struct stat own{};
    struct stat longer{};
  };

  std::map<std::string, RemovedOnSignal> markers_;
  HiddenNames names_;
  std::map<std::string, Spare> spares_;
};

}  // namespace graft::core
