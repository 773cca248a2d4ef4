// Many turns of an `each` at once. A small file takes far longer to put safely on the disk than to map. So the turns
// are first rehearsed in memory, on all threads; those that do not touch each other's files are then committed
// together, with one sync and one append to each file, and their moves are made in order.
#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "jobs/job_run.h"

namespace graft::core {

// Runs the first turns of `loop` for `values`, with the result of running them one by one, and gives their number.
// It stops before a turn that is not simple enough or that fails, and leaves that to be run by itself.
// `finished` is called with the index of each turn once its last step is done.
std::size_t runTurnsTogether(JobRun& run, const JobStep& loop, const Variables& variables,
                             std::span<const std::string> values, Callback<void(std::size_t)> finished);

}  // namespace graft::core
