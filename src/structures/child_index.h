// Finds the child that a name in an override or an `inherits` path means.
#pragma once

#include <cstdint>
#include <string_view>
#include <unordered_map>

#include "structures/structure.h"

namespace graft::core {

class ChildIndex {
 public:
  // The children that `content` has now count as inherited. It outlives the index.
  explicit ChildIndex(const Content& content);

  // Notes a child that has been added to the content.
  void add(const Element& child);
  // The child with that spelling, or that name in its namespace, or else the only inherited one that has a prefix
  // before that name. Null if there is none.
  const Element* find(const Element& wanted) const;

 private:
  const Content* content_;
  std::size_t inherited_;
  std::unordered_multimap<std::string_view, std::uint32_t> byLocalName_;
};

}  // namespace graft::core
