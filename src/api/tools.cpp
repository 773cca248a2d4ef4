#include "graft/tools.h"

#include <strings.h>

#include "api/compiled_map.h"
#include "api/conversion.h"
#include "api/host_functions.h"
#include "api/output_sinks.h"
#include "diagnostics/fail.h"
#include "io/paths.h"
#include "syntax/printing.h"

namespace graft {
namespace {

FunctionHelp helpFor(const core::Function& function) {
  FunctionHelp help{function.name, function.family, function.signature(), function.summary};
  for (const core::Example& example : function.examples) help.examples.push_back({example.expression, example.result});
  return help;
}

void requireDefinitionName(const std::string& path) {
  if (core::isDefinitionName(path)) return;
  core::failUsage(path + " is not a definition", "the name of one ends in .structure, .map or .job");
}

core::Imported importFrom(const std::vector<core::OpenedInput>& inputs, const ImportOptions& options) {
  for (const core::OpenedInput& opened : inputs) {
    std::optional<core::SchemaKind> kind = opened.format.empty() ? core::schemaKind(*opened.input) : std::nullopt;
    // A file that only holds definitions, as OpenAPI's does, is a schema once one of them is named.
    if (!kind && !options.root.empty() && opened.input->name().ends_with(".json")) kind = core::SchemaKind::JsonSchema;
    if (!kind) continue;
    const std::string& path = opened.input->name();
    if (inputs.size() > 1) {
      core::failUsage(path + " is a schema, which is imported alone", "the files that it includes are found from it");
    }
    const auto read = [&](const std::string& wanted) -> std::optional<std::string> {
      if (wanted == path) return core::readAll(*opened.input->open());
      return core::readDefinitionFile(wanted);
    };
    return core::importSchema(*kind, path, options.root, read);
  }
  if (!options.root.empty()) core::failUsage("--root chooses an element of a schema, but the input is a sample");
  return core::importSamples(core::asSamples(inputs, core::FormatChoice()), {options.types, options.settings.threads});
}

}  // namespace

Draft importStructure(const std::vector<Input>& samples, const ImportOptions& options) {
  core::Imported imported = importFrom(core::openInputs(samples), options);
  return {std::move(imported.text), std::move(imported.warnings)};
}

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

std::vector<FunctionHelp> listFunctions() {
  std::vector<FunctionHelp> functions;
  for (const auto& function : core::Registry::builtIn().all()) functions.push_back(helpFor(*function));
  return functions;
}

FunctionHelp describeFunction(const std::string& name) {
  std::vector<std::string> names;
  for (const auto& function : core::Registry::builtIn().all()) {
    if (strcasecmp(function->name.c_str(), name.c_str()) == 0) return helpFor(*function);
    names.push_back(function->name);
  }
  const std::string near = core::suggestName(name, names);
  core::failUsage("there is no function `" + name + "`", near.empty() ? "`graft functions` lists them" : near);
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

std::uint64_t validate(const std::string& structure, const std::vector<Input>& inputs,
                       const std::function<void(const Diagnostic&)>& onViolation, const Settings& settings) {
  core::Library library;
  const auto loaded = core::requireStructure(library, structure);
  const core::FormatChoice formats(loaded->format);
  return core::validateInputs(*loaded, core::withFormats(core::openInputs(inputs), formats),
                              core::engineSettings(settings), onViolation);
}

}  // namespace graft
