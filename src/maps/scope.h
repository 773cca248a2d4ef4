// What names mean at one point of a map, while it is checked.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "maps/terms.h"

namespace graft::core {

struct Variable {
  std::string name;
  const Term* term = nullptr;
  std::vector<Slot> members;  // for `$group`: the slots of each member's variables
};

struct Scope {
  const Term* current = nullptr;
  Slot rootSlot = kNoSlot;      // a local with an element of the input that `/` means; none: every input
  Loop* loop = nullptr;         // the one that LoopIndex counts
  const Term* index = nullptr;  // stands for it, in a closed scope
  std::vector<Variable> variables;
  // No loop is around this point, so no locals are made: a variable stands for its term, which can then be streamed.
  bool outermost = true;
};

// A recursive function or body reads the scope around it only through its own parameters, so that each call can bind
// them anew.
struct ClosedScope {
  Scope scope;
  std::vector<Binding> bindings;
};

const Term* loopIndexOf(TermMaker& terms, const Scope& scope);
// What a variable stores of `term`, and the term that reads it back from `slot`.
const Term* storable(TermMaker& terms, const Term* term);
const Term* stored(TermMaker& terms, Slot slot, const Term* term, const std::string& name);

ClosedScope closeScope(TermMaker& terms, const Scope& scope, bool needsIndex);
// Whether what was checked for the first bindings serves for the second.
bool alike(const std::vector<Binding>& first, const std::vector<Binding>& second);
// The second bindings' values for the first's slots. All that can be reached from those values is marked as read, and
// with `upward` all below their parents too: the reads that were noted for the first do not tell.
std::vector<Binding> rebind(const std::vector<Binding>& first, const std::vector<Binding>& second, bool upward);

// Whether no element on the way from the main input's root to this one repeats.
bool isFixed(const Reach& reach);
// Whether the term is a path down from the main input's root that passes no repeating element.
bool isFixedPath(const Term& term);

}  // namespace graft::core
