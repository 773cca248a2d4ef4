#pragma once

#include <string>

#include "syntax/options.h"

namespace graft::core {

// The option `encoding` of a text format; empty if there is none. An unknown name is a mistake.
std::string readEncoding(OptionReader& options);

}  // namespace graft::core
