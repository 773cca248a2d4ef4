// Syntax trees as text with every operator spelled as its function, so that tests can state and compare them.
#pragma once

#include <string>
#include <vector>

#include "maps/map_syntax.h"

namespace graft::core {

std::string outline(const Expr& expr);
std::string outline(const MapSyntax& map);

}  // namespace graft::core
