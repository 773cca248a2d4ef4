// How a structure's elements look in JSON.
#pragma once

#include <string_view>
#include <vector>

#include "structures/structure.h"

namespace graft::core::json {

// The key of an element's own value, where it has attributes or children too.
constexpr std::string_view kTextKey = "#text";

// The elements from the root down to the one that JSON Lines has a line for: the root's one repeating child, looking
// through wrappers that have a single child. Empty if there is no such element.
std::vector<const Element*> pathToLines(const Element& root);

}  // namespace graft::core::json
