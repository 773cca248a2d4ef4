// The paths that a job names, and the files behind them.
#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace graft::core {

// A path, folder or pattern from a job, as seen from the working folder.
struct FileSet {
  std::string path;
  bool isPattern = false;  // then `path` has been through asPattern

  std::vector<std::string> files() const;
  // Whether it would name the file at that absolute path, if that were there.
  bool covers(const std::string& file) const;
};

class JobPaths {
 public:
  explicit JobPaths(std::string jobFile);

  std::string file(const std::string& written) const;
  FileSet set(const std::string& written) const;
  // How the job itself would write the path of a file that it found by the pattern `written`.
  std::string asWritten(const std::string& file, const std::string& written) const;

 private:
  std::string jobFile_;
  std::string folder_;  // absolute
};

std::string absolutePath(const std::string& path);

// What tells a file from others, and from what it was before a change.
struct FileStamp {
  std::pair<dev_t, ino_t> identity;
  std::uint64_t size = 0;
  std::int64_t changed = 0;
  bool regular = false;

  bool operator==(const FileStamp&) const = default;
};

std::optional<FileStamp> stampOf(const std::string& path);

}  // namespace graft::core
