// Structures and formats that the importers need for themselves.
#pragma once

#include <memory>
#include <string>

#include "formats/format.h"
#include "structures/library.h"

namespace graft::core {

// Both throw a definition Error.
std::shared_ptr<const Structure> loadStructure(const std::string& path, const DefinitionReader& reader);
std::shared_ptr<const Structure> loadStructureText(const std::string& text);

// The text of the schema at `path`, once the reader of `format` has found it well-formed and within the limits.
// Nothing if there is no such file.
std::optional<std::string> readSchemaText(const std::string& path, const std::string& format,
                                          const DefinitionReader& reader);

}  // namespace graft::core
