// Any bytes as a structure, a map and a job. Besides not crashing, the formatter must keep a valid text valid and be
// idempotent, and a printed structure must load.
#include <cstdint>
#include <cstdlib>

#include "maps/map_syntax.h"
#include "syntax/printing.h"

namespace {

using namespace graft::core;

void require(bool holds) {
  if (!holds) std::abort();
}

std::shared_ptr<const Structure> loadStructure(const SourceText& source) {
  Library library([](const std::string&) { return std::nullopt; });
  Mistakes mistakes;
  return library.structure(std::make_shared<const SourceText>(source), mistakes);
}

bool isValid(const SourceText& source) {
  if (source.name.ends_with(".structure")) return loadStructure(source) != nullptr;
  Mistakes mistakes;
  parseMap(std::make_shared<const SourceText>(source), mistakes);
  return mistakes.empty() && source.name.ends_with(".map");
}

void checkFormatting(const SourceText& source) {
  const bool valid = isValid(source);
  SourceText formatted{.name = source.name};
  try {
    formatted.text = formatDefinition(source);
  } catch (const graft::Error&) {
    require(!valid);
    return;
  }
  require(formatDefinition(formatted) == formatted.text);
  require(!valid || isValid(formatted));
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string text(reinterpret_cast<const char*>(data), size);
  for (const char* name : {"a.structure", "a.map", "a.job"}) checkFormatting({name, text});
  if (const auto structure = loadStructure({"a.structure", text})) {
    require(loadStructure({"b.structure", printStructure(*structure)}) != nullptr);
  }
  return 0;
}
