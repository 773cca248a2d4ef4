// Short ways to throw graft::Error.
#pragma once

#include <string>
#include <string_view>

#include "graft/errors.h"

namespace graft::core {

// A data error with no place. Whoever knows the place (the evaluator, for a function) fills it in.
[[noreturn]] void failData(std::string message, std::string hint = {});
[[noreturn]] void failValue(std::string message, std::string_view value, std::string hint = {});
[[noreturn]] void failDataAt(Place place, std::string message, std::string hint = {});
// Bad usage, or a mistake in a definition that has no source line.
[[noreturn]] void failUsage(std::string message, std::string hint = {});
// "cannot <action>: <strerror(error)>", placed at the file.
[[noreturn]] void failFile(std::string_view file, std::string_view action, int error);

// Users' text for a message: in double quotes, control characters escaped, shortened if it is long.
std::string quotedText(std::string_view text);

}  // namespace graft::core
