#include "api/importing.h"

#include "diagnostics/fail.h"

namespace graft {
namespace core {
namespace {

std::optional<SchemaKind> schemaKindOf(const OpenedInput& opened, bool rootIsNamed) {
  if (const auto kind = opened.format.empty() ? schemaKind(*opened.input) : std::nullopt) return kind;
  // JSON that only holds definitions, as OpenAPI's does, is a schema once one of them is named.
  if (!rootIsNamed || FormatChoice().chooseFor(opened.format, *opened.input)->name() != "json") return std::nullopt;
  return SchemaKind::JsonSchema;
}

}  // namespace

std::vector<Sample> asSamples(const std::vector<OpenedInput>& inputs, const FormatChoice& formats) {
  std::vector<Sample> samples;
  samples.reserve(inputs.size());
  for (const OpenedInput& opened : inputs) {
    const std::string_view text = opened.format.empty() ? formatOfExtension(opened.input->name()) : opened.format;
    samples.push_back({opened.input, formats.chooseFor(opened.format, *opened.input), std::string(text)});
  }
  return samples;
}

Imported importInputs(const std::vector<OpenedInput>& inputs, const graft::ImportOptions& options,
                      const DefinitionReader& reader) {
  for (const OpenedInput& opened : inputs) {
    const std::optional<SchemaKind> kind = schemaKindOf(opened, !options.root.empty());
    if (!kind) continue;
    const std::string& path = opened.input->name();
    if (inputs.size() > 1) {
      failUsage(path + " is a schema, which is imported alone", "the files that it includes are found from it");
    }
    const auto read = [&](const std::string& wanted) -> std::optional<std::string> {
      return wanted == path ? readAll(*opened.input->open()) : reader(wanted);
    };
    return importSchema(*kind, path, options.root, read);
  }
  if (!options.root.empty()) failUsage("--root chooses an element of a schema, but the input is a sample");
  return importSamples(asSamples(inputs, FormatChoice()), {options.types, options.settings.threads});
}

}  // namespace core

Draft importStructure(const std::vector<Input>& samples, const ImportOptions& options) {
  core::Imported imported = core::importInputs(core::openInputs(samples), options, core::readDefinitionFile);
  return {std::move(imported.text), std::move(imported.warnings)};
}

}  // namespace graft
