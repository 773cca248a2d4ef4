#include "api/authoring/data_files.h"

#include <format>

#include "api/format_choice.h"
#include "diagnostics/fail.h"
#include "io/paths.h"

namespace graft::authoring {
namespace {

// The one option of a format that names a file.
void confineDtd(const Folder& folder, const core::Structure& structure) {
  if (!structure.format) return;
  for (const core::Option& option : structure.format->options) {
    if (option.key.text != "dtd") continue;
    for (const Expr& path : option.values) folder.locate(core::pathFrom(option.key.span.source->name, path.word.text));
  }
}

}  // namespace

std::vector<core::FormattedInput> openData(const Folder& folder, const std::string& path,
                                           const core::Structure& structure) {
  confineDtd(folder, structure);
  const std::string located = folder.locate(path);
  const core::FormatChoice formats(structure.format);
  std::vector<core::FormattedInput> inputs;
  std::vector<std::string> files = core::matchingFiles(located);
  if (files.empty()) files = core::inputFiles(core::escapeGlob(folder.root()) + '/' + folder.shorten(located));
  for (const std::string& file : files) {
    const std::shared_ptr<core::Input> input = core::fileInput(folder.locate(file));
    inputs.push_back({input, formats.chooseFor("", *input)});
  }
  return inputs;
}

core::RunRequest requestFor(const core::Engine& engine, const Folder& folder, const Trial& trial) {
  const core::Program& program = engine.program();
  const auto fileFor = [&](const std::string& key, const std::optional<std::string>& usual) {
    const auto chosen = trial.files.find(key);
    if (chosen != trial.files.end()) return chosen->second;
    if (!usual)
      core::failUsage(std::format("{} has no sample", key.empty() ? "the input" : key), "choose one below the preview");
    return *usual;
  };
  for (const core::MapParameter& parameter : program.parameters) {
    if (parameter.fallback != nullptr || trial.parameters.contains(parameter.name)) continue;
    core::failUsage(std::format("the parameter ${} has no value", parameter.name), "give one below the preview");
  }
  core::RunRequest request{.parameters = trial.parameters, .settings = {.cancel = trial.cancel}};
  request.inputs = openData(folder, fileFor("", std::nullopt), *program.input);
  for (const core::MapLookup& lookup : program.lookups) {
    const auto inputs = openData(folder, fileFor('$' + lookup.name, lookup.file), *lookup.structure);
    request.lookups.push_back(engine.loadLookup(request.lookups.size(), inputs, request.settings));
  }
  return request;
}

std::string clipped(std::string_view text, std::size_t bytes) {
  if (text.size() <= bytes) return std::string(text);
  while (bytes > 0 && (static_cast<unsigned char>(text[bytes]) & 0xC0) == 0x80) --bytes;
  return std::string(text.substr(0, bytes)) + "…";
}

}  // namespace graft::authoring
