// Which global element of a schema is the document's root.
#pragma once

#include <xercesc/framework/psvi/XSElementDeclaration.hpp>

#include "importers/xsd/schema_set.h"

namespace graft::core::xsd {

// The element named `name`, or without a name the only one that nothing contains. Else a definition Error lists them.
xercesc::XSElementDeclaration& findRoot(const SchemaSet& schemas, const std::string& name);

}  // namespace graft::core::xsd
