// Small helps for reading a workbook's XML with pugixml. Producers choose their own prefixes, so those are ignored.
#pragma once

#include <pugixml.hpp>
#include <string>
#include <string_view>

#include "formats/xlsx/zip_archive.h"
#include "values/arena.h"
#include "values/buffer.h"

namespace graft::core {

inline std::string_view localName(const char* name) {
  const char* end = name;
  for (; *end != '\0'; ++end) {
    if (*end == ':') name = end + 1;
  }
  return {name, end};
}

pugi::xml_node childNamed(pugi::xml_node parent, std::string_view name);
std::string_view attributeNamed(pugi::xml_node element, std::string_view name);

void loadPart(const ZipArchive& archive, const std::string& part, pugi::xml_document& document);
// Parses a run of elements from a copy in the arena, where their text then stays.
pugi::xml_parse_result loadItems(std::string_view text, Arena& arena, pugi::xml_document& document);

// An element's own text.
std::string_view textOf(pugi::xml_node element, Arena& arena);
// The text of a shared or inline string: its runs joined, without phonetic guides, and with escapes undone.
std::string_view richTextOf(pugi::xml_node string, Arena& arena);

// Whether the text begins with an escape such as `_x000D_`.
bool startsWithEscape(std::string_view text);
std::string_view withoutEscapes(std::string_view text, Arena& arena);

}  // namespace graft::core
