// Checks bound data against its structure.
#pragma once

#include <cstdint>
#include <span>

#include "structures/node.h"
#include "values/callback.h"

namespace graft::core {

// `node` is where the fault is: the value, the occurrence too many, or the parent that lacks a child.
using ViolationHandler = Callback<void(const Node& node, Diagnostic diagnostic)>;

// Reports every wrong value, null, count and `one of` at and below `node`, whose every child must have been bound.
// The counts of a partial node are left to the caller, who sees all its batches.
void validateTree(const Node& node, Arena& arena, ViolationHandler report);

// Reports what is wrong with a node that has `counts[i]` occurrences of its child i.
void validateCounts(const Node& node, std::span<const std::uint64_t> counts, ViolationHandler report);

}  // namespace graft::core
