#include "api/definition_files.h"

#include "api/format_choice.h"
#include "diagnostics/fail.h"

namespace graft::core {

bool isDefinitionName(std::string_view path) {
  return path.ends_with(".structure") || path.ends_with(".map") || path.ends_with(".job");
}

std::shared_ptr<const SourceText> requireSource(Library& library, const std::string& path, std::string_view kind) {
  const std::string wanted(kind);
  const bool otherDefinition = isDefinitionName(path) && !path.ends_with(kind);
  if (otherDefinition || !formatOfExtension(path).empty()) {
    failUsage(path + " is not a " + wanted,
              "name a ." + wanted + " file here" + (otherDefinition ? "" : "; data files come after it"));
  }
  if (std::shared_ptr<const SourceText> source = library.source(path)) return source;
  throw Error(Fault::Definition, Diagnostic{.place = {path}, .message = "there is no such " + wanted});
}

std::shared_ptr<const Structure> requireStructure(Library& library, const std::string& path) {
  Mistakes mistakes;
  std::shared_ptr<const Structure> structure = library.structure(requireSource(library, path, "structure"), mistakes);
  if (structure && structure->format) makeFormat(*structure->format, mistakes);
  mistakes.raise();
  return structure;
}

}  // namespace graft::core
