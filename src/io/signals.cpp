#include "io/signals.h"

#include <unistd.h>

#include <array>
#include <atomic>
#include <mutex>

namespace graft::core {
namespace {

constexpr std::array kStopSignals = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXFSZ};

// Whoever takes a path out of its slot owns it, so the handler needs no lock.
std::array<std::atomic<const std::string*>, 1024> doomedPaths;
std::mutex doomedMutex;
std::size_t doomedCount = 0;

void removeAndStop(int signal) {
  for (auto& slot : doomedPaths) {
    if (const std::string* path = slot.exchange(nullptr)) ::unlink(path->c_str());
  }
  static_cast<void>(std::signal(signal, SIG_DFL));
  static_cast<void>(std::raise(signal));
}

void replaceHandlers(sighandler_t from, sighandler_t to) {
  for (const int signal : kStopSignals) {
    struct sigaction action{};
    if (::sigaction(signal, nullptr, &action) != 0 || action.sa_handler != from) continue;
    action.sa_handler = to;
    sigfillset(&action.sa_mask);
    ::sigaction(signal, &action, nullptr);
  }
}

}  // namespace

HeldSignals::HeldSignals() {
  sigset_t held;
  sigemptyset(&held);
  for (const int signal : kStopSignals) sigaddset(&held, signal);
  pthread_sigmask(SIG_BLOCK, &held, &before_);
}

HeldSignals::~HeldSignals() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

RemovedOnSignal::RemovedOnSignal(const std::string& path) {
  const std::lock_guard lock(doomedMutex);
  while (slot_ < doomedPaths.size() && doomedPaths[slot_] != nullptr) ++slot_;
  if (slot_ == doomedPaths.size()) return;
  doomedPaths[slot_] = new std::string(path);
  if (doomedCount++ == 0) replaceHandlers(SIG_DFL, removeAndStop);
}

RemovedOnSignal::~RemovedOnSignal() {
  if (slot_ == doomedPaths.size()) return;
  const std::lock_guard lock(doomedMutex);
  delete doomedPaths[slot_].exchange(nullptr);
  if (--doomedCount == 0) replaceHandlers(removeAndStop, SIG_DFL);
}

}  // namespace graft::core
