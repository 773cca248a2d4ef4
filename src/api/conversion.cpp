#include "api/conversion.h"

#include <filesystem>

#include "api/compiled_map.h"
#include "api/definition_files.h"
#include "api/importing.h"
#include "api/map_run.h"
#include "diagnostics/fail.h"

namespace graft {
namespace core {

void checkConversionOutput(const Output& output, const graft::ConvertOptions& options) {
  const std::string extension = std::filesystem::path(output.name).extension();
  if (output.format.empty() && options.structure.empty() && !extension.empty() && !endsIgnoringCase(extension, ".gz") &&
      formatOfExtension(output.name).empty()) {
    failUsage("the name " + output.name + " does not tell which format to write",
              "name xml, csv, tsv, json, jsonl or xlsx: with --to, or with `as` in a job");
  }
}

std::shared_ptr<const Map::State> makeConverter(const std::vector<OpenedInput>& inputs,
                                                const graft::ConvertOptions& options) {
  Library files;
  const auto structure = options.structure.empty() ? nullptr : requireStructure(files, options.structure);
  const FormatChoice formats(structure ? structure->format : std::nullopt);
  const ConvertOptions wanted{{options.types, options.run.settings.threads}, options.structure, options.loop};
  Conversion conversion = planConversion(asSamples(inputs, formats), wanted);
  Library library(conversion.reader);
  // How the input happens to be spelled, such as its encoding, is no wish for the output.
  const bool outputOptions = structure != nullptr;
  const auto map = std::make_shared<Map::State>(conversion.map, library, Registry::builtIn(), outputOptions);
  map->inputWarnings = std::move(conversion.warnings);
  return map;
}

}  // namespace core

Report convert(const std::vector<Input>& inputs, const Output& output, const ConvertOptions& options) {
  core::checkConversionOutput(output, options);
  const std::vector<core::OpenedInput> opened = core::openInputs(inputs, {&output, 1});
  return core::runToDisk(*core::makeConverter(opened, options), opened, {&output, 1}, options.run);
}

}  // namespace graft
