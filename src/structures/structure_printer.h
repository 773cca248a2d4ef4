// Pieces of a structure's text, for the printer of loaded structures and for the importers.
#pragma once

#include <cstdint>
#include <string>

#include "values/callback.h"

namespace graft::core {

// " 0..*", or nothing for exactly one.
std::string spellOccurs(std::uint32_t min, std::uint32_t max);
// In backticks, if at the top of a file it would be a keyword.
std::string spellAsRoot(const std::string& spelledName);
// `wanted`, with a number after it if it is used.
std::string unusedName(const std::string& wanted, Callback<bool(const std::string&)> isUsed);

}  // namespace graft::core
