// The map that `convert` runs.
#pragma once

#include <memory>
#include <vector>

#include "api/inputs.h"
#include "graft/graft.h"
#include "importers/importers.h"

namespace graft::core {

std::vector<Sample> asSamples(const std::vector<OpenedInput>& inputs, const FormatChoice& formats);

// Throws a definition Error if the name has an extension that tells no format: the input's would be a surprise.
void checkConversionOutput(const Output& output, const graft::ConvertOptions& options);

// It may read the inputs, to infer their structure.
std::shared_ptr<const Map::State> makeConverter(const std::vector<OpenedInput>& inputs,
                                                const graft::ConvertOptions& options);

}  // namespace graft::core
