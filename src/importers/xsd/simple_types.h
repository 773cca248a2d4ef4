// XSD's simple types as Graft's types and limits.
#pragma once

#include <xercesc/framework/psvi/XSSimpleTypeDefinition.hpp>

#include "importers/schema_facts.h"

namespace graft::core::xsd {

bool isBuiltIn(xercesc::XSTypeDefinition& type);

// Sets the sketch's type, and its options from the facets.
void describeSimpleType(xercesc::XSSimpleTypeDefinition& type, Sketch& sketch, Omissions& omissions);

}  // namespace graft::core::xsd
