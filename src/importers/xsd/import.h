// XML Schema 1.0 to a structure.
#pragma once

#include "importers/importers.h"

namespace graft::core {

Imported importXsd(const SourceText& schema, const std::string& root, const DefinitionReader& reader);

}  // namespace graft::core
