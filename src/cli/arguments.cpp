#include "cli/arguments.h"

#include <algorithm>

namespace graft::cli {

void refuse(std::string message, std::string hint) {
  throw Error(Fault::Definition, Diagnostic{.message = std::move(message), .hint = std::move(hint)});
}

std::vector<std::string> inputNames(const Arguments& arguments) {
  return arguments.files.empty() ? std::vector<std::string>{"-"} : arguments.files;
}

std::vector<Input> inputsFor(const std::vector<std::string>& names, const std::string& format) {
  if (std::count(names.begin(), names.end(), "-") > 1) refuse("standard input (`-`) can be read only once");
  std::vector<Input> inputs;
  inputs.reserve(names.size());
  for (const std::string& name : names) {
    inputs.push_back((name == "-" ? Input::standardInput() : Input::files(name)).as(format));
  }
  return inputs;
}

Output outputFor(const std::string& path) {
  return path.empty() || path == "-" ? Output::standardOutput() : Output::file(path);
}

}  // namespace graft::cli
