// The namespaces that one structure file declares, and the names that they qualify.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "structures/structure.h"
#include "structures/structure_syntax.h"

namespace graft::core {

constexpr std::string_view kSchemaInstanceUri = "http://www.w3.org/2001/XMLSchema-instance";
constexpr std::string_view kXmlPrefixUri = "http://www.w3.org/XML/1998/namespace";

class Namespaces {
 public:
  // Only the prefixes that need no declaration: `xml` and `xsi`.
  Namespaces();
  Namespaces(const StructureSyntax& structure, Mistakes& mistakes);

  // An element with its names, URIs and span. A prefix that is not declared stays part of the local name.
  Element element(const Word& name) const;
  // Reports such a prefix, unless the name is in backticks or the format has no namespaces.
  void checkPrefix(const Element& element, Mistakes& mistakes) const;
  bool hasDefault() const { return uris_.contains(""); }

 private:
  std::map<std::string, std::vector<std::string>> uris_;
  bool xml_ = true;
};

// Whether data could not tell the two apart.
bool sameName(const Element& left, const Element& right);

}  // namespace graft::core
