// Changes to the file system that are undone together unless they are all kept.
#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "io/descriptors.h"
#include "io/hidden_names.h"
#include "io/signals.h"

namespace graft::core {

// Paths are absolute and have no links; `shown` is for messages. Signals are held for as long as it lives.
class FileChanges {
 public:
  ~FileChanges();

  void makeFolder(const std::string& folder, const std::string& shown);

  // Each prepares a replacement for `path` under a hidden name beside it, with the permissions of the file that is
  // there. The first takes a synced file that has no name, and copies it if the system cannot give it one.
  void adopt(int namelessFile, const std::string& path, const std::string& shown);
  // For these the caller writes the content and syncs it: to a new file, or to one from the same folder.
  Descriptor create(const std::string& path, const std::string& shown);
  Descriptor reuse(const std::string& spare, const std::string& path, const std::string& shown);
  struct stat statusOfLatest() const;

  // Puts every replacement in its place, and keeps all the changes.
  void apply();

 private:
  struct Replacement {
    enum class State : std::uint8_t { Hidden, Added, Exchanged, SetAside };

    void putInPlace();
    void settle(bool kept) const;

    std::string path;
    std::string shown;
    std::string hidden;
    std::string aside;  // where the old file waits, if names cannot be exchanged
    State state = State::Hidden;
  };

  // Gives the hidden path.
  const std::string& plan(const std::string& path, const std::string& shown);
  Descriptor createLatest();

  HeldSignals held_;
  HiddenNames names_;
  std::vector<std::string> madeFolders_;
  std::set<std::string> changedFolders_;
  std::vector<Replacement> replacements_;
  bool kept_ = false;
};

}  // namespace graft::core
