// A call into Graft that runs on a thread of its own, while the Python thread that steps it does whatever needs
// Python: reading and writing file objects, callbacks and signals. So Ctrl-C is seen in every phase of a run, and a
// run whose output nobody asks for waits.
#pragma once

#include <pybind11/pybind11.h>

#include <atomic>
#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>

namespace graft::python {

namespace py = pybind11;

class Task {
 public:
  using Result = std::function<py::object()>;

  ~Task();

  // `work` runs without the GIL, so it must not own Python objects. What it gives is called with the GIL.
  void start(std::function<Result()> work);
  // Keeps an object alive for as long as the task.
  py::handle keep(py::object object);
  // From the work's threads: waits until step() has called `errand`. Throws if the task is closed instead.
  void ask(const std::function<void()>& errand);
  const std::atomic<bool>* cancelled() const { return &cancelled_; }

  // Waits for one errand and does it, or gives false at the work's end.
  bool step();
  // After the last step: what the work gave, or what it threw.
  py::object result() const;
  // Cancels the work, and waits until it has cleaned up.
  void close();

 private:
  py::list kept_;
  std::atomic<bool> cancelled_ = false;
  std::mutex asking_;  // one errand at a time
  std::mutex mutex_;
  std::condition_variable changed_;
  const std::function<void()>* errand_ = nullptr;
  bool ended_ = false;
  Result result_;
  std::exception_ptr error_;
  std::thread thread_;
};

}  // namespace graft::python
