// Structures from the inputs that a caller names, whether those are samples or a schema.
#pragma once

#include <vector>

#include "api/inputs.h"
#include "graft/tools.h"
#include "importers/importers.h"

namespace graft::core {

std::vector<Sample> asSamples(const std::vector<OpenedInput>& inputs, const FormatChoice& formats);

// The files that a schema refers to are read through `reader`.
Imported importInputs(const std::vector<OpenedInput>& inputs, const graft::ImportOptions& options,
                      const DefinitionReader& reader);

}  // namespace graft::core
