// The one ordered pipeline: take work in order, do it on any thread, hand it over in order.
#pragma once

#include <cstddef>

#include "values/callback.h"

namespace graft::core {

// How many pieces of work can be under way at once. The caller keeps that many work areas, reused by number.
std::size_t pipelineLanes(unsigned threads);
// The threads that this process may use.
unsigned availableThreads();

struct PipelineStages {
  Callback<bool(std::size_t lane)> take;     // one at a time, in order; false when there is no more
  Callback<void(std::size_t lane)> work;     // any thread
  Callback<bool(std::size_t lane)> deliver;  // one at a time, in order; false stops the pipeline
};

// An exception from any stage waits for its turn in the order, so the one that comes out is the one that a run on one
// thread meets first. One thread, or a single piece of work, runs on the caller's thread and starts no other.
// No thread outlives the call. It may be made from many threads at once, and from a stage. 0 threads: all available.
void runPipeline(unsigned threads, const PipelineStages& stages);

}  // namespace graft::core
