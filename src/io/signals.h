// What the signals that ask a process to stop may not do: cut a step in half, or leave a file behind.
#pragma once

#include <csignal>
#include <cstddef>
#include <string>

namespace graft::core {

// While it lives, those signals wait instead of reaching this thread. No handler is installed.
class HeldSignals {
 public:
  HeldSignals();
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;
  ~HeldSignals();

 private:
  sigset_t before_{};
};

// While it lives, the file is removed if one of those signals ends the process. A signal that the program handles or
// ignores is left alone.
class RemovedOnSignal {
 public:
  explicit RemovedOnSignal(const std::string& path);
  RemovedOnSignal(const RemovedOnSignal&) = delete;
  RemovedOnSignal& operator=(const RemovedOnSignal&) = delete;
  ~RemovedOnSignal();

 private:
  std::size_t slot_ = 0;
};

}  // namespace graft::core
