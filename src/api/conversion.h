// The map that `convert` runs.
#pragma once

#include <memory>
#include <vector>

#include "api/inputs.h"
#include "graft/graft.h"

namespace graft::core {

// Throws a definition Error if the name has an extension that tells no format: the input's would be a surprise.
void checkConversionOutput(const Output& output, const graft::ConvertOptions& options);

// It may read the inputs, to infer their structure.
std::shared_ptr<const Map::State> makeConverter(const std::vector<OpenedInput>& inputs,
                                                const graft::ConvertOptions& options);

}  // namespace graft::core
