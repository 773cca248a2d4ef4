// XML's side of formats/writing.h.
#pragma once

#include <memory>

#include "formats/writing.h"
#include "formats/xml/options.h"

namespace graft::core::xml {

std::unique_ptr<WritePlan> makeWritePlan(const Element& root, const Options& options);

}  // namespace graft::core::xml
