// Which conditions an index can serve, and which collections a map does nothing with but search them in that way.
#pragma once

#include <string>
#include <vector>

#include "maps/walk.h"

namespace graft::core {

// The elements from below a root down to a repeating one. Those above that do not repeat.
using Way = std::vector<const Element*>;

// What the index for these equalities depends on.
Dependence needsOfIndex(const Term& source, const Equalities& equalities, Dependencies& dependencies);
bool isIndexable(const Term& source, const Equalities& equalities, Dependencies& dependencies);
// Empty unless `source` is a whole collection: a path down from a root whose last step alone repeats.
Way wayOfCollection(const Term& source);
// A text that is the same for two searches of the collection if one index serves both. Empty if that is hard to tell.
std::string signatureOfIndex(const Way& way, Slot candidate, const Equalities& equalities, bool join);

// The collections of a lookup (-1: of the main input) that are reached only as the source of an indexable search.
// `isHeld` says of a Records term whether it reads what is held rather than what is streamed.
std::vector<Way> findOnlySearched(const Program& program, int lookup, Callback<bool(const Term&)> isHeld);

}  // namespace graft::core
