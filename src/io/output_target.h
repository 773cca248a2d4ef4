// Where an output's path really leads.
#pragma once

#include <sys/stat.h>

#include <optional>
#include <string>
#include <string_view>

#include "io/descriptors.h"

namespace graft::core {

struct OutputTarget {
  std::string shown;                  // as the user gave it
  std::string path;                   // absolute, with no links
  std::string nearestFolder;          // its folder, or the nearest above that exists
  std::optional<struct stat> status;  // if it exists
  bool stream = false;                // written to rather than replaced: a device, a FIFO or an open descriptor
};

// Remembers the last folder, since files come by the thousand in one.
class TargetFinder {
 public:
  // Throws a file Error unless the user may write there.
  OutputTarget find(const std::string& path);

 private:
  void enterFolder(std::string_view folder, const std::string& shown);

  std::optional<std::string> given_;
  std::string folder_;
  std::string nearest_;
  bool descriptors_ = false;  // the folder is like /dev/fd
  int refusal_ = 0;           // why no file can be made in it
};

Descriptor openStream(const OutputTarget& target);

}  // namespace graft::core
