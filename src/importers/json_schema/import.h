// JSON Schema, of any draft, to a structure.
#pragma once

#include "importers/importers.h"

namespace graft::core {

Imported importJsonSchema(const SourceText& schema, const std::string& root, const DefinitionReader& reader);

}  // namespace graft::core
