// Any number of files that are written one after the other. Their content waits in one spool.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "io/file_changes.h"
#include "io/output_stages.h"
#include "io/spool.h"

namespace graft::core {

class FileSeries {
 public:
  // Ends the file before. The sink is good until the next call, and `path` must outlive the series.
  Sink& add(const std::string& path, const std::string& shown);
  // Prepares the replacements, and syncs them.
  void offer(FileChanges& changes);

 private:
  struct File {
    const std::string* path;
    std::string shown;
    std::uint64_t begin;  // in the spool
  };

  void endFile();

  std::vector<File> files_;
  Spool bytes_;
  std::unique_ptr<OutputStages> stages_;
};

}  // namespace graft::core
