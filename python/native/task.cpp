#include "task.h"

#include <chrono>

#include "graft/errors.h"

namespace graft::python {

Task::~Task() { close(); }

void Task::start(std::function<Result()> work) {
  thread_ = std::thread([this, work = std::move(work)] {
    try {
      result_ = work();
    } catch (...) {
      error_ = std::current_exception();
    }
    const std::lock_guard lock(mutex_);
    ended_ = true;
    changed_.notify_all();
  });
}

py::handle Task::keep(py::object object) {
  const py::handle handle = object;
  kept_.append(std::move(object));
  return handle;
}

void Task::ask(const std::function<void()>& errand) {
  const std::lock_guard turn(asking_);
  std::unique_lock lock(mutex_);
  errand_ = &errand;
  changed_.notify_all();
  changed_.wait(lock, [this] { return errand_ == nullptr || cancelled_; });
  errand_ = nullptr;
  if (cancelled_) throw Error(Fault::Cancelled, Diagnostic{.message = "the run was cancelled"});
}

bool Task::step() {
  constexpr std::chrono::milliseconds kBetweenSignalChecks(50);
  for (bool ready = false; !ready;) {
    {
      const py::gil_scoped_release released;
      std::unique_lock lock(mutex_);
      ready = changed_.wait_for(lock, kBetweenSignalChecks, [this] { return errand_ != nullptr || ended_; });
      if (ended_) return false;
    }
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
  }
  (*errand_)();
  const std::lock_guard lock(mutex_);
  errand_ = nullptr;
  changed_.notify_all();
  return true;
}

py::object Task::result() const {
  if (error_) std::rethrow_exception(error_);
  return result_();
}

void Task::close() {
  if (!thread_.joinable()) return;
  {
    const std::lock_guard lock(mutex_);
    cancelled_ = true;
    changed_.notify_all();
  }
  PyThreadState* const state = PyEval_SaveThread();  // a host function may be waiting for the GIL
  thread_.join();
  PyEval_RestoreThread(state);
}

}  // namespace graft::python
