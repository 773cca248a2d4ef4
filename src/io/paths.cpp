#include "io/paths.h"

#include <glob.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <memory>

#include "diagnostics/fail.h"

namespace graft::core {
namespace {

bool isFolder(const std::string& path) {
  struct stat status{};
  return ::stat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode);
}

// The length of the folders at its start that exist under those very names, with their last slash.
std::size_t endOfFolders(const std::string& path) {
  std::size_t slash = path.rfind('/');
  while (slash != std::string::npos && slash > 0 && !isFolder(path.substr(0, slash)))
    slash = path.rfind('/', slash - 1);
  return slash == std::string::npos ? 0 : slash + 1;
}

std::vector<std::string> globFiles(const std::string& pattern, const std::string& shown) {
  thread_local int failure = 0;
  const auto stopsSearch = [](const char* /*folder*/, int error) -> int {
    failure = error;
    return error != ENOENT && error != ENOTDIR;
  };
  glob_t found{};
  const std::unique_ptr<glob_t, void (*)(glob_t*)> owner(&found, globfree);
  const int status = ::glob(pattern.c_str(), GLOB_MARK | GLOB_NOSORT, stopsSearch, &found);
  if (status != 0 && status != GLOB_NOMATCH) failFile(shown, "list", status == GLOB_NOSPACE ? ENOMEM : failure);
  std::vector<std::string> files(found.gl_pathv, found.gl_pathv + found.gl_pathc);
  std::erase_if(files, [](const std::string& file) { return file.ends_with('/'); });
  std::ranges::sort(files);
  return files;
}

}  // namespace

std::string_view folderOf(std::string_view path) {
  const std::size_t slash = path.rfind('/');
  return slash == std::string_view::npos ? "." : path.substr(0, slash == 0 ? 1 : slash);
}

bool isGlob(std::string_view path) { return path.find_first_of("*?[") != std::string_view::npos; }

std::string escapeGlob(std::string_view path) {
  std::string pattern;
  for (const char letter : path) {
    if (letter == '\\' || isGlob({&letter, 1})) pattern += '\\';
    pattern += letter;
  }
  return pattern;
}

std::string asPattern(const std::string& path) {
  const std::size_t end = endOfFolders(path);
  return escapeGlob(path.substr(0, end)) + path.substr(end);
}

std::string missingStart(const std::string& path) {
  const std::size_t end = endOfFolders(path);
  const std::string start = path.substr(0, path.find('/', end));
  return isGlob(start.substr(end)) || ::access(start.c_str(), F_OK) == 0 ? "" : start;
}

std::vector<std::string> matchingFiles(const std::string& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) == 0) {
    if (!S_ISDIR(status.st_mode)) return {path};
    return globFiles(escapeGlob(path) + (path.ends_with('/') ? "*" : "/*"), path);
  }
  if (isGlob(path)) return globFiles(asPattern(path), path);
  if (errno != ENOENT) failFile(path, "open", errno);
  return {};
}

std::vector<std::string> inputFiles(const std::string& path) {
  std::vector<std::string> files = matchingFiles(path);
  if (!files.empty()) return files;
  if (!isFolder(path) && !isGlob(path)) failFile(path, "open", ENOENT);
  throw Error(Fault::File, Diagnostic{.place = {.file = path},
                                      .message = isFolder(path) ? "the folder holds no files" : "no file matches"});
}

}  // namespace graft::core
