// The built-in functions, as `graft functions` and the editor's palette show them.
#include "diagnostics/fail.h"
#include "diagnostics/source_text.h"
#include "functions/function.h"
#include "graft/tools.h"
#include "values/ascii.h"

namespace graft {
namespace {

FunctionHelp helpFor(const core::Function& function) {
  FunctionHelp help{function.name, function.family, function.signature(), function.summary};
  for (const core::Example& example : function.examples) help.examples.push_back({example.expression, example.result});
  return help;
}

}  // namespace

std::vector<FunctionHelp> listFunctions() {
  std::vector<FunctionHelp> functions;
  for (const auto& function : core::Registry::builtIn().all()) functions.push_back(helpFor(*function));
  return functions;
}

FunctionHelp describeFunction(const std::string& name) {
  std::vector<std::string> names;
  for (const auto& function : core::Registry::builtIn().all()) {
    if (core::ascii::equalIgnoringCase(function->name, name)) return helpFor(*function);
    names.push_back(function->name);
  }
  const std::string near = core::suggestName(name, names);
  core::failUsage("there is no function `" + name + "`", near.empty() ? "`graft functions` lists them" : near);
}

}  // namespace graft
