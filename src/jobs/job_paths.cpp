#include "jobs/job_paths.h"

#include <fnmatch.h>

#include <filesystem>

#include "io/paths.h"
#include "structures/library.h"

namespace graft::core {

std::vector<std::string> FileSet::files() const {
  return isPattern || stampOf(path) ? matchingFiles(path) : std::vector<std::string>();
}

bool FileSet::covers(const std::string& file) const {
  if (isPattern) {
    const std::string pattern = pathFrom(escapeGlob(absolutePath("job")), path);
    return fnmatch(pattern.c_str(), file.c_str(), FNM_PATHNAME | FNM_PERIOD) == 0;
  }
  return file == absolutePath(path) || std::string(folderOf(file)) + "/" == absolutePath(path + "/");
}

JobPaths::JobPaths(std::string jobFile) : jobFile_(std::move(jobFile)), folder_(folderOf(absolutePath(jobFile_))) {}

std::string JobPaths::file(const std::string& written) const { return pathFrom(jobFile_, written); }

FileSet JobPaths::set(const std::string& written) const {
  std::string path = file(written);
  if (!isGlob(written) || stampOf(path)) return {std::move(path)};
  return {asPattern(path), true};
}

std::string JobPaths::asWritten(const std::string& file, const std::string& written) const {
  const std::filesystem::path absolute = absolutePath(file);
  return written.starts_with('/') ? absolute : absolute.lexically_relative(folder_);
}

std::string absolutePath(const std::string& path) { return std::filesystem::absolute(path).lexically_normal(); }

std::optional<FileStamp> stampOf(const std::string& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0) return std::nullopt;
  const std::int64_t changed = status.st_ctim.tv_sec * 1'000'000'000 + status.st_ctim.tv_nsec;
  return FileStamp{
      {status.st_dev, status.st_ino}, static_cast<std::uint64_t>(status.st_size), changed, S_ISREG(status.st_mode)};
}

}  // namespace graft::core
