// Reads JSON and JSON Lines.
#pragma once

#include <memory>
#include <string>

#include "formats/reading.h"

namespace graft::core::json {

std::unique_ptr<ReadPlan> documentReadPlan(const Projections& projections, std::string encoding);
std::unique_ptr<ReadPlan> linesReadPlan(const Projections& projections, std::string encoding);

}  // namespace graft::core::json
