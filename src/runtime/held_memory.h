// Memory for what a run holds. Past its budget, large blocks come from a temporary file that is mapped in, and whose
// pages are let go whenever too many are resident. That is slow, and the last resort of what cannot be packed or
// sorted.
#pragma once

#include <cstddef>
#include <memory>
#include <memory_resource>
#include <mutex>

namespace graft::core {

// `wanted`, or if that is 0 a quarter of what the process may use.
std::size_t memoryBudget(std::size_t wanted);

// Safe to use from many threads. It must outlive what is allocated from it.
class HeldMemory : public std::pmr::memory_resource {
 public:
  // `runBudget` is as given to memoryBudget; this keeps to half of it.
  explicit HeldMemory(std::size_t runBudget);
  ~HeldMemory() override;

  std::size_t runBudget() const { return memoryBudget(runBudget_); }
  // Lets go of pages now if too many are resident. Reads at random places bring them in too quickly for its own thread.
  void trim();

 private:
  class Overflow;

  void* do_allocate(std::size_t bytes, std::size_t alignment) override;
  void do_deallocate(void* block, std::size_t bytes, std::size_t alignment) override;
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  std::mutex mutex_;
  std::size_t runBudget_;
  std::size_t used_ = 0;
  std::unique_ptr<Overflow> overflow_;
};

}  // namespace graft::core
