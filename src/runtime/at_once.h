// A small input is one batch, and needs no pipeline: every loop runs over its tree.
#pragma once

#include <optional>

#include "runtime/emitter.h"
#include "runtime/plan.h"

namespace graft::core {

// Nothing, with nothing written, if the input is not small or has an error. Which error comes first is then found as
// for any other input.
std::optional<RunResult> runAtOnce(const Code& code, const Plan& plan, const RunRequest& request, RunData& data);

// A branch that is in several outputs counts once.
std::vector<std::pair<std::string, std::uint64_t>> sumByBranch(const std::vector<WrittenCounts>& outputs);

}  // namespace graft::core
