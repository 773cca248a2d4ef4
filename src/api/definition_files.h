// Definitions that a caller names by their path.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "structures/library.h"

namespace graft::core {

bool isDefinitionName(std::string_view path);

// Throws a definition Error if there is no such file, or its name is not that of a `kind`: "map", "structure" or "job".
std::shared_ptr<const SourceText> requireSource(Library& library, const std::string& path, std::string_view kind);
std::shared_ptr<const Structure> requireStructure(Library& library, const std::string& path);

}  // namespace graft::core
