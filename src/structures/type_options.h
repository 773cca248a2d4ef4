// Turns `type(options)` into the rules of a Content.
#pragma once

#include "structures/structure.h"

namespace graft::core {

// Gives the content that type, if one is named, and those options. Options that it has already stay, unless they are
// given anew or belong to a type of another kind. False if there is no such type.
bool applyType(const Configured& type, Content& content, Mistakes& mistakes);
// A hint for a name that is no type.
std::string suggestType(const std::string& name);

}  // namespace graft::core
