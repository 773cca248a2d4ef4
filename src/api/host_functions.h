// The host program's functions, and its names for types.
#pragma once

#include <vector>

#include "functions/function.h"
#include "graft/graft.h"

namespace graft::core {

ValueType publicType(Type type);

// The built-in functions and these.
Registry registryWith(const std::vector<HostFunction>& functions);

}  // namespace graft::core
