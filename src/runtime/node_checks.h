// What the evaluator asks of nodes themselves: their order, and the errors that they stand for.
#pragma once

#include "structures/node.h"

namespace graft::core {

// The error of a second occurrence of a single element.
Diagnostic describeSecond(const Node& second, const Place& first);
[[noreturn]] void failSecond(const Node& second, const Place& first);
// The error that a Broken node holds.
Diagnostic describeBroken(const Node& node);
[[noreturn]] void failBroken(const Node& node);
// Whether the first comes before the second in their document.
bool precedes(const Node& first, const Node& second);

}  // namespace graft::core
