// Equality and order as the language defines them, and byte strings that compare in the same ways.
#pragma once

#include "values/buffer.h"
#include "values/value.h"

namespace graft::core {

// `==`. Never throws.
bool equalValues(const Value& left, const Value& right);
// The order of `sort by`, `<` and Minimum: below, at or above 0. No value comes first.
int compareValues(const Value& left, const Value& right);

// Appends a self-delimiting key. For values of types `a` and `b`, and `as` = keyType(a, b), the keys are the same bytes
// exactly when equalValues holds. Returns false if the value is missing or empty text: such keys group together, but
// match nothing in a join.
bool appendEqualityKey(Buffer& out, const Value& value, Type as);
// String for two strings; the number, date or boolean type if there is one. With Any on a side no key can stand for
// `==` (it is not transitive), so the result is Any, whose keys are the same for all values that may be equal: the
// caller confirms each match with equalValues.
Type keyType(Type left, Type right);

// Appends a self-delimiting key whose order under memcmp is that of compareValues, or its reverse.
void appendSortKey(Buffer& out, const Value& value, bool descending);

}  // namespace graft::core
