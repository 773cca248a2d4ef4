// Changes to the file system that are undone together unless they are all kept.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "io/descriptors.h"
#include "io/signals.h"
#include "io/spool.h"

namespace graft::core {

// Paths are absolute and have no links; `shown` is for messages. Signals are held for as long as it lives.
class FileChanges {
 public:
  FileChanges();
  ~FileChanges();

  void makeFolder(const std::string& folder, const std::string& shown);

  // Each prepares a replacement for `path` under a hidden name beside it, with the permissions of the file that is
  // there. The first gives that name to a synced file that has none, and is false if the system cannot.
  bool adopt(int namelessFile, const std::string& path, const std::string& shown);
  // The caller writes the content and syncs it.
  Descriptor create(const std::string& path, const std::string& shown);

  // Adds to the end of the file itself, and syncs it. It leaves a note for repairAppend in case the process dies
  // midway; where it cannot, it does nothing and is false.
  bool appendInPlace(const std::string& path, const std::string& shown, const Spool& bytes);

  // Puts every replacement in its place, and keeps all the changes.
  void apply();

 private:
  struct Replacement {
    enum class State : std::uint8_t { Hidden, Added, Exchanged, SetAside };
    std::string path;
    std::string shown;
    State state = State::Hidden;
  };
  struct Appended {
    Descriptor file;
    std::uint64_t sizeBefore = 0;
  };

  std::string hiddenPath(const std::string& path, std::size_t number) const;
  void putInPlace(std::size_t number);
  void settle(std::size_t number) const;

  HeldSignals held_;
  std::string hiddenPrefix_;
  std::vector<std::string> madeFolders_;
  std::set<std::string, std::less<>> changedFolders_;
  std::vector<Replacement> replacements_;
  std::vector<Appended> appended_;
  bool kept_ = false;
};

// Takes off what an appendInPlace that was cut short left at the end of the file.
void repairAppend(const std::string& path, const std::string& shown);

void syncFile(int file, const std::string& shown);

}  // namespace graft::core
