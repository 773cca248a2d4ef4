#include "graft/tools.h"

#include "api/compiled_map.h"
#include "api/definition_files.h"
#include "api/host_functions.h"
#include "api/output_sinks.h"
#include "diagnostics/fail.h"
#include "importers/importers.h"
#include "io/paths.h"
#include "syntax/printing.h"

namespace graft {
namespace {

void requireDefinitionName(const std::string& path) {
  if (core::isDefinitionName(path)) return;
  core::failUsage(path + " is not a definition", "the name of one ends in .structure, .map or .job");
}

}  // namespace

Draft draftMap(const std::string& inputStructure, const std::string& outputStructure, const std::string& mapPath) {
  core::Library library;
  const auto input = core::requireStructure(library, inputStructure);
  const auto output = core::requireStructure(library, outputStructure);
  return {core::draftMap(*input, *output, mapPath)};
}

std::string outputStructureOf(const std::string& mapPath) {
  core::Library library;
  const Map::State map(core::requireSource(library, mapPath, "map"), library, core::Registry::builtIn());
  return core::printStructure(*map.program().output);
}

std::vector<Diagnostic> checkFile(const std::string& path, const std::vector<HostFunction>& functions) {
  requireDefinitionName(path);
  core::Library library;
  if (path.ends_with(".structure")) {
    core::requireStructure(library, path);
  } else if (path.ends_with(".job")) {
    return Job::fromFile(path, functions).warnings();
  } else {
    core::Mistakes mistakes;
    const core::MapSyntax syntax = core::parseMap(core::requireSource(library, path, "map"), mistakes);
    // A file of functions and blocks means something only in a map that uses it.
    const bool onlyRoutines = !syntax.routines.empty() && !syntax.input && !syntax.output && syntax.statements.empty();
    if (!onlyRoutines) return Map::fromFile(path, functions).warnings();
    mistakes.raise();
  }
  return {};
}

std::string formatText(const std::string& name, std::string text) {
  requireDefinitionName(name);
  return core::formatDefinition({name, std::move(text)});
}

std::vector<std::string> evaluate(const std::string& expression, const std::vector<HostFunction>& functions) {
  const core::SourceText source{"<expression>", expression};
  core::Mistakes mistakes;
  const core::Expr parsed = core::parseExpressionText(source, mistakes);
  mistakes.raise();
  const core::Registry registry = core::registryWith(functions);
  return core::Formula(parsed, {}, registry).evaluate({});
}

std::vector<std::string> listFiles(const std::string& pattern) { return core::inputFiles(pattern); }

std::string readText(const std::string& path) {
  std::optional<std::string> text = core::readDefinitionFile(path);
  if (!text) throw Error(Fault::Definition, Diagnostic{.place = {path}, .message = "there is no such file"});
  return std::move(*text);
}

void writeText(const Output& output, std::string_view text) {
  core::DiskStore store;
  core::OutputSinks sinks(store);
  sinks.open(output).write(text);
  sinks.finish();
  store.commit();
  sinks.publish();
}

}  // namespace graft
