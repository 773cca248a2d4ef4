// Writes JSON and JSON Lines.
#pragma once

#include <memory>
#include <string>

#include "formats/writing.h"

namespace graft::core::json {

std::unique_ptr<WritePlan> documentWritePlan(const Element& root, bool indented, bool plain, std::string encoding);
std::unique_ptr<WritePlan> linesWritePlan(const Element& root, bool plain, std::string encoding);

}  // namespace graft::core::json
