// Which input element each output element of a drafted map takes.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "structures/structure.h"

namespace graft::core {

// An input element and the way to it.
struct Found {
  const Element* element = nullptr;  // null: nothing was found
  std::string path;                  // as a map spells it
  std::vector<const Element*> steps;
};

// The element's name as a map spells it.
std::string spellStep(const Element& element);

// The child of `input` that has the name of `output` and can fill it.
const Element* matchChild(const Content& input, const Element& output);

// Whether `*` can copy the one into the other: at any depth, each namesake can fill its element.
bool namesakesFit(const Content& input, const Content& output);

// The one value with the name of `output` inside the single containers of `input`, other than in those that are
// `taken`.
Found findNested(const Content& input, const Element& output, const std::set<const Element*>& taken);

// The repeating element below `input` that can fill most of the children of `output`, other than through what is
// `taken`. A table's `row` has no name in common with the `customer` that it becomes. If `strict`, it must fill three
// quarters.
Found findLoop(const Content& input, const Element& output, const std::set<const Element*>& taken, bool strict);

}  // namespace graft::core
