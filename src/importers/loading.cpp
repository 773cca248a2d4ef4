#include "importers/loading.h"

#include "diagnostics/fail.h"
#include "importers/samples/import.h"

namespace graft::core {

std::shared_ptr<const Structure> loadStructure(const std::string& path, const DefinitionReader& reader) {
  Library library(reader);
  const std::shared_ptr<const SourceText> source = library.source(path);
  if (!source) failUsage("there is no structure file " + quotedText(path));
  Mistakes mistakes;
  std::shared_ptr<const Structure> structure = library.structure(source, mistakes);
  mistakes.raise();
  return structure;
}

std::shared_ptr<const Structure> loadStructureText(const std::string& text) {
  return loadStructure("imported.structure", [&text](const std::string&) { return text; });
}

std::optional<std::string> readSchemaText(const std::string& path, const std::string& format,
                                          const DefinitionReader& reader) {
  std::optional<std::string> text = reader(path);
  Mistakes mistakes;
  if (text) readThrough({memoryInput(path, *text), makeFormat({.name = {format}}, mistakes)});
  return text;
}

}  // namespace graft::core
