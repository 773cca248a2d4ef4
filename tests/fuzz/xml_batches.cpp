// Any bytes are read or refused, the batch size changes nothing, and a copy reads as its source.
#include <cstddef>
#include <cstdint>
#include <cstdlib>

#include "../unit/xml/support.h"
#include "../unit/xml/transcript.h"

using namespace graft::core;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const auto structure = xml::structureOf(
      "namespace p = \"u\"\nr { @* 0..* string; a { a 0..* string { b 0..* string }; * 0..* any }; p:b 0..* string }");
  static const Projections bound = projectAll(*structure->root, false);
  const std::string_view text(reinterpret_cast<const char*>(data), size);
  for (const Projections* projections : {&bound, &xml::wholeDocument()}) {
    const std::string whole = xml::transcript(text, {.projections = projections, .places = true});
    for (const std::size_t batchBytes : {1, 40}) {
      if (xml::transcript(text, {.projections = projections, .batchBytes = batchBytes, .places = true}) != whole) {
        std::abort();
      }
    }
  }
  const std::string read = xml::transcript(text);
  if (!read.starts_with('!') && xml::transcript(xml::copied(std::string(text), xml::wholeDocument(), 40)) != read)
    std::abort();
  return 0;
}
