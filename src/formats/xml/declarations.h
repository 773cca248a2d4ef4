// The grammar of the XML declaration and of the outside of a DOCTYPE. A breach throws a Flaw.
#pragma once

#include <optional>
#include <string_view>

namespace graft::core::xml {

bool startsWithXmlDeclaration(std::string_view text);
// Checks `<?xml ... ?>`, and gives the encoding that it names, if any.
std::string_view readXmlDeclaration(std::string_view declaration);

struct Doctype {
  std::string_view text;  // from `<!DOCTYPE` to `>`
  std::string_view name;
  std::optional<std::string_view> systemId;
  bool hasSubset = false;
};

// `text` starts with `<!DOCTYPE`. Gives nothing if it ends before the declaration does.
std::optional<Doctype> readDoctype(std::string_view text);

}  // namespace graft::core::xml
