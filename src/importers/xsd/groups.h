// XSD's nested groups as one flat list of children. Where that cannot say the same, it allows more.
#pragma once

#include <vector>

#include "importers/schema_facts.h"

namespace graft::core::xsd {

using Members = std::vector<Sketch>;

// Each notes on `owner` what is lost.
Members sequenceOf(const std::vector<Members>& parts, Sketch& owner, Omissions& omissions);
Members choiceOf(const std::vector<Members>& alternatives, Sketch& owner, Omissions& omissions);
Members repeated(Members members, std::uint32_t min, std::uint32_t max, Sketch& owner, Omissions& omissions);

// Members that fit whatever fits one of the alternatives.
Members unionOf(const std::vector<Members>& alternatives);

}  // namespace graft::core::xsd
