// Which elements of a structure one reading of the input binds. Like contents, projections may be shared and recursive.
#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "structures/structure.h"

namespace graft::core {

struct Projection {
  const Element* element = nullptr;
  std::uint32_t number = 0;                 // its index in Projections::all
  std::vector<const Projection*> children;  // by Element::index; null where the child is not read
  // Keep what a faithful copy needs: every node here and below has a detail, and those with children are `ordered`.
  // `any` content is always kept so.
  bool verbatim = false;
  // A batch may end between two of this element's children, or two items of one of them, if it may end so in all its
  // ancestors. Inside an element that is not read it may end anywhere. Divisible `any` content can be cut at any depth.
  bool divisible = false;
  bool record = false;  // its nodes need `offset` and `length`
  bool copied = false;  // a `*` would carry children that the structure lacks
};

struct Projections {
  std::deque<Projection> all;  // the root is first
  // Report every element that the structure lacks, not just the first of each name under each projection in a batch.
  bool everyStranger = false;

  const Projection& root() const { return all.front(); }
};

// Every element under `root`. Containers that are not, and are not inside, a repeating element are divisible, and the
// outermost repeating elements are records.
Projections projectAll(const Element& root, bool verbatim);

}  // namespace graft::core
