// XML's side of formats/reading.h.
#pragma once

#include <memory>

#include "formats/reading.h"
#include "formats/xml/options.h"

namespace graft::core::xml {

std::unique_ptr<ReadPlan> makeReadPlan(const Projections& projections, const Options& options);

}  // namespace graft::core::xml
