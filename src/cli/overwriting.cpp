#include "cli/overwriting.h"

#include <algorithm>
#include <filesystem>

#include "cli/arguments.h"
#include "graft/tools.h"

namespace graft::cli {

void refuseOverwriting(const std::vector<std::string>& read, const std::string& path, const std::string& option) {
  std::error_code missing;
  if (path == "-" || !std::filesystem::is_regular_file(path, missing)) return;
  const auto isIt = [&](const std::string& file) { return std::filesystem::equivalent(file, path, missing); };
  const auto holdsIt = [&](const std::string& name) {
    if (name == "-") return isIt("/dev/stdin");
    const std::vector<std::string> files = listFiles(name);
    return std::ranges::any_of(files, isIt);
  };
  if (std::ranges::any_of(read, holdsIt)) refuse(option + " would overwrite " + path + ", which is read");
}

}  // namespace graft::cli
