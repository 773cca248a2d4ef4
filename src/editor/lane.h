// Work of one kind, of which only the newest piece matters.
#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

namespace graft::editor {

class Lane {
 public:
  using Work = std::function<std::string(const std::atomic<bool>* cancel)>;

  // Cancels the piece before it, which ends with Fault::Cancelled.
  // Past `limit` the work is stopped, with an Error that says so.
  std::string run(std::optional<std::chrono::seconds> limit, const Work& work);
  void cancel();

 private:
  std::mutex mutex_;
  std::shared_ptr<std::atomic<bool>> latest_;
};

}  // namespace graft::editor
