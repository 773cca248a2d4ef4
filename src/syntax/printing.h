// Definitions as text.
#pragma once

#include <string>
#include <string_view>

#include "diagnostics/source_text.h"

namespace graft::core {

// The name as a definition must spell it, in backticks if need be. `@` and `prefix:` are understood.
std::string spellName(std::string_view name);
// The name in backticks, needed or not: a root called `type`, or a name whose colon follows no prefix.
std::string spellInBackticks(std::string_view name);
// The text as a literal in double quotes.
std::string spellText(std::string_view text);

// The standard layout of a structure, map or job (by the name's extension). Keeps comments and meaning, and is
// idempotent. Throws a definition Error if the text cannot be split into words or its brackets do not match.
std::string formatDefinition(const SourceText& source);

}  // namespace graft::core
