// Names for files that wait beside an output, which a later run removes if this one is killed.
//
// In each folder the owner holds a lock on a marker, `.graft-0` or the next that is free, and its files' names start
// with the marker's. A marker that nobody holds was left by a process that died. So a folder is listed only then.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "io/descriptors.h"

namespace graft::core {

class HiddenNames {
 public:
  HiddenNames();
  HiddenNames(const HiddenNames&) = delete;
  HiddenNames& operator=(const HiddenNames&) = delete;
  ~HiddenNames() { release(); }

  // A new path in `folder`, which must exist. The caller removes the file that it puts there.
  std::string next(const std::string& folder, const std::string& shown);
  // The path of the folder's marker.
  const std::string& marker(const std::string& folder, const std::string& shown);
  // Removes the markers.
  void release();

 private:
  std::string mark(const std::string& folder, const std::string& shown);

  std::uint64_t random_ = 0;
  std::uint64_t count_ = 0;
  std::map<std::string, std::string> markers_;  // by folder
  std::vector<Descriptor> locks_;
  std::string lastLocked_;
};

// Removes the hidden files that killed runs left in the folder.
void removeLeftovers(const std::string& folder);

}  // namespace graft::core
