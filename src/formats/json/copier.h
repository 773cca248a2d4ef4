// Writes subtrees that were kept in order: JSON as it was, and `any` content from XML or a table.
#pragma once

#include <cstdint>
#include <vector>

#include "formats/json/layout.h"
#include "values/arena.h"

namespace graft::core::json {

class Copier {
 public:
  explicit Copier(Layout& layout) : layout_(layout) {}

  // The node's value, after Layout::beginItem unless it is resumed.
  void copy(const Node& node);

 private:
  struct Child {
    const Node* node;
    std::uint32_t position;
    std::uint32_t firstOfName;
  };

  void copyScalar(const Node& node);
  void copyItems(const Node& node);
  void copyMembers(const Node& node);
  const Node* copyOccurrences(const Node& first);
  void copyMarkup(const Node& node);
  void groupByName(std::size_t begin);
  void open(Level::Kind kind, bool resumed);
  void close(bool unfinished);

  Layout& layout_;
  Arena arena_;
  std::vector<Child> children_;  // a stack, for the elements of markup that are being copied
};

}  // namespace graft::core::json
