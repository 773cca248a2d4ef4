// From the inputs that a caller names to those that the engine reads.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "api/format_choice.h"
#include "graft/graft.h"
#include "runtime/run.h"

namespace graft::core {

// One document. It refers to the graft::Input that it came from.
struct OpenedInput {
  std::shared_ptr<Input> input;
  std::string_view format;  // as the caller gave it
};

// Throws a definition Error if the `files` of a folder or pattern take in one of `outputs`. That may be an earlier
// result, whose rows would come twice, or real input, which would be lost if it were passed over.
void refuseOutputsAmong(const std::vector<std::string>& files, const std::string& pattern,
                        std::span<const Output> outputs);

// Folders and patterns become their files, none of which may be among `outputs`. Having no input at all is an error.
std::vector<OpenedInput> openInputs(const std::vector<graft::Input>& inputs, std::span<const Output> outputs = {});

std::vector<FormattedInput> withFormats(const std::vector<OpenedInput>& inputs, const FormatChoice& formats);

RunSettings engineSettings(const Settings& settings);

}  // namespace graft::core
