#include "io/pipeline.h"

#include <sched.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <atomic>
#include <deque>
#include <exception>
#include <new>
#include <system_error>
#include <thread>
#include <vector>

namespace graft::core {
namespace {

// A thread that does an arena's tasks until it is destroyed. oneTBB's own workers would not do: their number is a
// setting of the whole process, and they stay behind, where they would take the signals that a commit holds off.
class Worker {
 public:
  explicit Worker(tbb::task_arena& arena)
      : unfinished_(group_.defer([] {})), thread_([this, &arena] { serve(arena); }) {}
  ~Worker() {
    unfinished_ = {};
    thread_.join();
  }

 private:
  void serve(tbb::task_arena& arena) {
    try {
      arena.execute([this] { group_.wait(); });
    } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch)
      // There is no memory to join the arena with. The other threads give the same result.
    }
  }

  tbb::task_group group_;
  tbb::task_handle unfinished_;
  std::thread thread_;
};

class Pipeline {
 public:
  Pipeline(const PipelineStages& stages, std::size_t lanes) : stages_(stages), lanes_(lanes) {}

  void run(unsigned threads) {
    if (take() && take()) {
      runInParallel(threads);
    } else if (taken_ > 0) {
      work(0);
      deliver(0);
    }
    if (error_) std::rethrow_exception(error_);
    if (takeError_ && !stopped_) std::rethrow_exception(takeError_);
  }

 private:
  // oneTBB orders the stages already. The atomic counters say so again to ThreadSanitizer, which cannot see into it.
  struct Lane {
    std::exception_ptr error;
    std::atomic<unsigned> steps = 0;
  };
  Lane& laneOf(std::size_t piece) { return lanes_[piece % lanes_.size()]; }
  static void handOver(std::atomic<unsigned>& steps) { steps.fetch_add(1, std::memory_order_acq_rel); }

  template <class Stage>
  void runStage(std::size_t piece, const Stage& stage) {
    Lane& lane = laneOf(piece);
    handOver(lane.steps);
    try {
      if (!stopped_ && !lane.error) stage(piece % lanes_.size());
    } catch (...) {
      lane.error = std::current_exception();
    }
    handOver(lane.steps);
  }

  bool take() {
    const std::size_t piece = taken_;
    handOver(laneOf(piece).steps);
    try {
      if (stopped_ || !stages_.take(piece % lanes_.size())) return false;
    } catch (...) {
      takeError_ = std::current_exception();
      return false;
    }
    handOver(laneOf(piece).steps);
    ++taken_;
    return true;
  }

  void work(std::size_t piece) { runStage(piece, stages_.work); }

  void deliver(std::size_t piece) {
    handOver(deliveries_);
    runStage(piece, [this](std::size_t lane) { stopped_ = !stages_.deliver(lane); });
    if (!stopped_ && laneOf(piece).error) {
      error_ = laneOf(piece).error;
      stopped_ = true;
    }
    handOver(deliveries_);
  }

  void runInParallel(unsigned threads) {
    const auto first = [this](tbb::flow_control& control) -> std::size_t {
      if (started_ == taken_ && !take()) control.stop();
      return started_++;
    };
    const auto second = [this](std::size_t piece) {
      work(piece);
      return piece;
    };
    const auto third = [this](std::size_t piece) { deliver(piece); };
    const auto filters = tbb::make_filter<void, std::size_t>(tbb::filter_mode::serial_in_order, first) &
                         tbb::make_filter<std::size_t, std::size_t>(tbb::filter_mode::parallel, second) &
                         tbb::make_filter<std::size_t, void>(tbb::filter_mode::serial_in_order, third);

    tbb::task_arena arena(static_cast<int>(threads), /*reserved_for_masters=*/threads);
    arena.initialize();
    std::deque<Worker> workers;
    try {
      while (workers.size() + 1 < threads) workers.emplace_back(arena);
    } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch)
      // The system allows no more threads. Those that there are give the same result.
    }
    arena.execute([&] { tbb::parallel_pipeline(lanes_.size(), filters); });
  }

  const PipelineStages& stages_;
  std::vector<Lane> lanes_;
  std::atomic<std::size_t> taken_ = 0;
  std::atomic<std::size_t> started_ = 0;
  std::atomic<unsigned> deliveries_ = 0;
  std::atomic<bool> stopped_ = false;
  std::exception_ptr error_;
  std::exception_ptr takeError_;
};

}  // namespace

std::size_t pipelineLanes(unsigned threads) {
  if (threads == 0) threads = availableThreads();
  return threads == 1 ? 1 : std::size_t{3} * threads;
}

unsigned availableThreads() {
  // Asked once, since a small run costs no more than a few system calls.
  static const unsigned count = [] {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return static_cast<unsigned>(CPU_COUNT(&allowed));
    return std::max(std::thread::hardware_concurrency(), 1U);
  }();
  return count;
}

void runPipeline(unsigned threads, const PipelineStages& stages) {
  if (threads == 0) threads = availableThreads();
  if (threads > 1) return Pipeline(stages, pipelineLanes(threads)).run(threads);
  while (stages.take(0)) {
    stages.work(0);
    if (!stages.deliver(0)) return;
  }
}

}  // namespace graft::core
