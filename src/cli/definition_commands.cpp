// The commands that make, check and describe definitions.

#include <algorithm>
#include <filesystem>
#include <format>

#include "cli/commands.h"
#include "cli/overwriting.h"
#include "cli/terminal.h"
#include "graft/tools.h"

namespace graft::cli {
namespace {

int print(std::string_view text) {
  writeText(Output::standardOutput(), text);
  return kDone;
}

int save(const Draft& draft, const Arguments& arguments) {
  refuseOverwriting(inputNames(arguments), arguments.output, "-o");
  show(draft.warnings);
  writeText(outputFor(arguments.output), draft.text);
  return kDone;
}

std::vector<std::string> definitionsIn(const std::string& place) {
  if (!std::filesystem::is_directory(place)) return {place};
  std::vector<std::string> paths;
  for (const auto& entry : std::filesystem::directory_iterator(place)) {
    const auto extension = entry.path().extension();
    if (extension == ".structure" || extension == ".map" || extension == ".job") paths.push_back(entry.path());
  }
  if (paths.empty())
    refuse("the folder " + place + " holds no structure, map or job", "folders inside it are not searched");
  std::ranges::sort(paths);
  return paths;
}

// A mistake in one file does not keep the others from being looked at. Gives the worst status.
int forEachDefinition(const Arguments& arguments, const std::function<int(const std::string&)>& action) {
  int status = kDone;
  std::vector<std::string> shown;  // a structure's mistake is met again in each map that names it
  for (const std::string& place : arguments.files) {
    for (const std::string& path : definitionsIn(place)) {
      try {
        status = std::max(status, action(path));
      } catch (const Error& error) {
        status = std::max(status, static_cast<int>(error.fault));
        for (const Diagnostic& mistake : error.diagnostics) {
          if (std::count(shown.begin(), shown.end(), toString(mistake)) > 0) continue;
          shown.push_back(toString(mistake));
          show(mistake);
        }
      }
    }
  }
  return status;
}

std::string describe(const FunctionHelp& function) {
  std::string text = std::format("{}\n\n  {}\n", function.signature, function.summary);
  if (!function.examples.empty()) text += "\nExamples:\n";
  for (const FunctionHelp::Example& example : function.examples) {
    text += "  " + example.expression + "\n    ";
    for (const char character : example.result) text += character == '\n' ? "\n    " : std::string(1, character);
    text += example.result.empty() ? "(nothing)\n" : "\n";
  }
  return text;
}

}  // namespace

int importCommand(const Arguments& arguments) {
  const ImportOptions options{.types = arguments.types, .root = arguments.root, .settings = arguments.settings};
  return save(importStructure(inputsFor(inputNames(arguments), arguments.from), options), arguments);
}

int newCommand(const Arguments& arguments) {
  const std::vector<std::string>& files = arguments.files;
  if (files.size() == 2) {
    return save(draftMap(files[0], files[1], arguments.output == "-" ? "" : arguments.output), arguments);
  }
  if (files.size() != 1 || files[0].ends_with(".structure")) {
    refuse("`graft new` takes two structures, or one map", "see `graft new --help`");
  }
  return save({outputStructureOf(files[0])}, arguments);
}

int checkCommand(const Arguments& arguments) {
  return forEachDefinition(arguments, [](const std::string& path) {
    show(checkFile(path));
    return kDone;
  });
}

int formatCommand(const Arguments& arguments) {
  return forEachDefinition(arguments, [&arguments](const std::string& path) {
    const std::string text = readText(path);
    const std::string formatted = formatText(path, text);
    if (formatted == text) return kDone;
    if (arguments.checkOnly) {
      show(Diagnostic{
          .place = {path}, .message = "it is not in the standard layout", .hint = "run `graft fmt " + path + "`"});
      return kBadData;
    }
    writeText(Output::file(path), formatted);
    return kDone;
  });
}

int explainCommand(const Arguments& arguments) { return print(Map::fromFile(arguments.subject).explain()); }

int evalCommand(const Arguments& arguments) {
  std::string text;
  for (const std::string& value : evaluate(arguments.subject)) text += value + "\n";
  return print(text.empty() ? "\n" : text);
}

int functionsCommand(const Arguments& arguments) {
  if (!arguments.subject.empty()) return print(describe(describeFunction(arguments.subject)));
  std::string text;
  std::string family;
  for (const FunctionHelp& function : listFunctions()) {
    if (function.family != family) text += (family.empty() ? "" : "\n") + function.family + "\n";
    family = function.family;
    text += std::format("  {}\n      {}\n", function.signature, function.summary);
  }
  return print(text);
}

}  // namespace graft::cli
