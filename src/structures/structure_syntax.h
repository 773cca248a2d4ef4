// A structure as it was written.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "syntax/tree.h"

namespace graft::core {

struct OccursSyntax {
  Span span;
  std::uint32_t min = 1;
  std::uint32_t max = 1;
};

struct InheritsSyntax {
  Span span;  // from `inherits` to the end of the path
  Reference base;
  std::vector<Word> path;
};

// An element, an override, a named `type` or a `one of`.
struct ElementSyntax {
  Span span;               // all of it, with its braces
  std::vector<Word> path;  // more than one name only in an override; none in a `one of`
  std::optional<OccursSyntax> occurs;
  std::optional<Configured> type;  // its name is empty if only options are given
  std::optional<InheritsSyntax> inherits;
  std::optional<Span> braces;
  std::vector<ElementSyntax> children;

  bool isChoice() const { return path.empty(); }
};

struct NamespaceSyntax {
  Span span;
  std::string prefix;
  std::vector<std::string> uris;
};

struct StructureSyntax {
  std::optional<Configured> format;
  std::vector<NamespaceSyntax> namespaces;
  std::vector<ElementSyntax> types;
  std::optional<ElementSyntax> root;
};

// Reports every mistake that it can, and gives what could be made of the rest.
StructureSyntax parseStructure(const SourceText& source, Mistakes& mistakes);

}  // namespace graft::core
