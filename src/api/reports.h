// Rejects and reports as JSON.
#pragma once

#include <string>

#include "graft/graft.h"

namespace graft::core {

// One line of a rejects file, with its line end.
std::string rejectLine(const Diagnostic& error, const std::string& record);

}  // namespace graft::core
