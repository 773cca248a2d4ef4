// An element's rules, applied to what is read and to what is written. A breach throws a data Error with the value.
#pragma once

#include "structures/node.h"
#include "values/value.h"

namespace graft::core {

Value readTypedValue(const Node& node, Arena& arena);

// The node's value as its element's type, within its limits; errors have the node's place. A pure container has none.
// In `any` content the node's kind gives the type. A Broken node throws.
inline Value readValue(const Node& node, Arena& arena) {
  if (node.kind == NodeKind::Text && node.element->content->plainText()) return Value::ofText(node.text());
  return readTypedValue(node, arena);
}

// `value` as the content's type, padded to its scale and within its limits; errors have no place. Absent and null stay
// as they are, and blank text becomes absent unless the type is string or any. Text for a date with a pattern, or for
// a number with marks, may be spelled the plain way or that way.
Value fitValue(const Value& value, const Content& content, Arena& arena);
// The kind of values that fitValue would give back unchanged, every one of them.
std::optional<Value::Kind> kindThatFits(const Content& content);

// Whether a required element may be written empty when it has no value: a string whose limits allow "".
bool allowsEmpty(const Content& content);

}  // namespace graft::core
