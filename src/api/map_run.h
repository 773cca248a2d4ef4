// One run of a map, from the caller's inputs and outputs to the engine's.
#pragma once

#include <span>
#include <vector>

#include "api/file_store.h"
#include "api/inputs.h"
#include "graft/graft.h"

namespace graft::core {

// Leaves the files in the store, for its owner to commit.
Report runInto(FileStore& store, const Map::State& map, const std::vector<OpenedInput>& inputs,
               std::span<const Output> outputs, const RunOptions& options);

Report runToDisk(const Map::State& map, const std::vector<OpenedInput>& inputs, std::span<const Output> outputs,
                 const RunOptions& options);

std::shared_ptr<const HeldLookup> holdLookup(const Map::State& map, std::size_t index,
                                             const std::vector<graft::Input>& inputs, const Settings& settings);

}  // namespace graft::core
