#include "cli/arguments.h"

#include <algorithm>
#include <filesystem>

namespace graft::cli {

void refuse(std::string message, std::string hint) {
  throw Error(Fault::Definition, Diagnostic{.message = std::move(message), .hint = std::move(hint)});
}

void protect(const std::vector<std::string>& read, const std::string& path, const std::string& option) {
  std::error_code missing;
  if (path.empty() || !std::filesystem::is_regular_file(path, missing)) return;
  const auto isIt = [&](const std::string& file) { return std::filesystem::equivalent(file, path, missing); };
  if (std::any_of(read.begin(), read.end(), isIt)) refuse(option + " would overwrite " + path + ", which is read");
}

std::vector<Input> inputsFor(const std::vector<std::string>& files, const std::string& format) {
  if (std::count(files.begin(), files.end(), "-") > 1) refuse("standard input (`-`) can be read only once");
  std::vector<Input> inputs;
  inputs.reserve(files.size());
  for (const std::string& file : files) {
    inputs.push_back((file == "-" ? Input::standardInput() : Input::files(file)).as(format));
  }
  if (inputs.empty()) inputs.push_back(Input::standardInput().as(format));
  return inputs;
}

Output outputFor(const std::string& path) {
  return path.empty() || path == "-" ? Output::standardOutput() : Output::file(path);
}

}  // namespace graft::cli
