// From the inputs that a caller names to those that the engine reads.
#pragma once

#include <memory>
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

// Folders and patterns become their files. Having no input at all is an error.
std::vector<OpenedInput> openInputs(const std::vector<graft::Input>& inputs);

std::vector<FormattedInput> withFormats(const std::vector<OpenedInput>& inputs, const FormatChoice& formats);

RunSettings engineSettings(const Settings& settings);

}  // namespace graft::core
