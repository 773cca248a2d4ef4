// A structure as an importer makes it, before it is text.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "structures/namespaces.h"

namespace graft::core {

// An element, a named type or a `one of`.
struct Sketch {
  enum class Kind { Element, Attribute, Choice };

  Kind kind = Kind::Element;
  std::string local;
  std::string uri;
  bool wildcard = false;
  std::uint32_t min = 1;
  std::uint32_t max = 1;
  std::string type;                            // empty for a container
  std::map<std::string, std::string> options;  // values as they are spelled
  std::string base;                            // the named type that it inherits
  std::vector<Sketch> children;
  std::vector<std::string> comments;  // paragraphs above it
  std::string remark;                 // at the end of its first line

  bool operator==(const Sketch&) const = default;
};

struct StructureSketch {
  std::string format;
  std::map<std::string, std::string> prefixes;  // by URI: the one that the source uses, which may be empty
  bool rootUnprefixed = false;                  // the root's namespace is the default, if there can be one
  std::vector<Sketch> types;
  Sketch root;
};

// The structure's text. Each namespace gets its source's prefix where that is free.
std::string printSketch(const StructureSketch& structure);

// `decimal(min = 0)`
std::string spellType(const std::string& type, const std::map<std::string, std::string>& options);
// Unless the sketch has it already.
void addComment(Sketch& sketch, std::string_view comment);
// `* 0..* any`
Sketch wildcardSketch();
// Turns an element into a `list` of `itemName`, which takes over its content and occurs `min` to `max` times.
void wrapInList(Sketch& element, std::string itemName, std::uint32_t min = 0, std::uint32_t max = kUnbounded);
// `["a", "b"]` for literals that are spelled already.
std::string spellList(const std::vector<std::string>& literals);
// `wanted`, with only what a name can have without backticks, and a number if that is taken. The result is then taken.
std::string claimTypeName(const std::string& wanted, std::set<std::string>& taken);

}  // namespace graft::core
