// Two flattened schemas as one. Where a keyword cannot say both, the result allows more.
#pragma once

#include "importers/json_schema/schemas.h"

namespace graft::core::json_schema {

// For values that fit both.
Json both(Json left, const Json& right);
// For values that fit one or the other.
Json either(const Json& left, const Json& right);

}  // namespace graft::core::json_schema
