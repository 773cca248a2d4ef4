// A map and its plan in plain words.
#pragma once

#include <string>
#include <vector>

#include "runtime/plan.h"

namespace graft::core {

// What streams, what is held in memory, and why.
std::string explainPlan(const Program& program, const Plan& plan);
// Each output element with its loop and its tree of functions.
std::string explainStatements(const Program& program);
// Why the input cannot be mapped in parts; none if it can.
std::vector<std::string> reasonsForWholeInput(const Plan& plan);

}  // namespace graft::core
