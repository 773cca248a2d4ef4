#include "lane.h"

#include <future>
#include <utility>

#include "graft/errors.h"

namespace graft::editor {

std::string Lane::run(std::optional<std::chrono::seconds> limit, const Work& work) {
  const auto cancelled = std::make_shared<std::atomic<bool>>(false);
  {
    const std::lock_guard lock(mutex_);
    if (const auto earlier = std::exchange(latest_, cancelled)) *earlier = true;
  }
  std::future<std::string> result = std::async(std::launch::async, work, cancelled.get());
  if (!limit || result.wait_for(*limit) == std::future_status::ready) return result.get();
  *cancelled = true;
  result.wait();
  throw Error(
      Fault::Definition,
      Diagnostic{.message = "the preview was stopped after " + std::to_string(limit->count()) + " seconds",
                 .hint = "a loop may make far more than was meant, or a lookup be very large; Run has no limit"});
}

void Lane::cancel() {
  const std::lock_guard lock(mutex_);
  if (latest_) *latest_ = true;
}

}  // namespace graft::editor
