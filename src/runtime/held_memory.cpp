#include "runtime/held_memory.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <condition_variable>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <map>
#include <thread>
#include <vector>

#include "diagnostics/fail.h"
#include "io/descriptors.h"
#include "io/signals.h"
#include "io/spool.h"

namespace graft::core {
namespace {

constexpr std::size_t kSmall = std::size_t{64} << 10;  // always from the heap, and not counted
constexpr std::size_t kHugePage = std::size_t{2} << 20;

std::size_t roundUp(std::size_t bytes, std::size_t unit) { return (bytes + unit - 1) / unit * unit; }

std::size_t usableMemory() {
  auto bytes = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    rlimit limit{};
    if (getrlimit(resource, &limit) == 0) bytes = std::min<std::size_t>(bytes, limit.rlim_cur);
  }
  for (const char* path : {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
    std::size_t limit = 0;
    if (std::ifstream(path) >> limit) bytes = std::min(bytes, limit);
  }
  return bytes;
}

}  // namespace

std::size_t memoryBudget(std::size_t wanted) {
  if (wanted != 0) return wanted;
  static const std::size_t share = usableMemory() / 4;
  return share;
}

class HeldMemory::Overflow {
 public:
  explicit Overflow(std::size_t residentBytes) : file_(openTemporaryFile()) {
    const HeldSignals inherited;  // a lookup's thread is still there during a commit, which no signal may cut short
    trimmer_ = std::thread([this, residentBytes] { keepResidentBelow(residentBytes); });
  }

  ~Overflow() {
    {
      const std::lock_guard lock(mutex_);
      stopping_ = true;
    }
    stop_.notify_one();
    trimmer_.join();
    for (const Slab& slab : slabs_) munmap(slab.begin, slab.size);
  }

  void* allocate(std::size_t bytes) {
    constexpr std::size_t kSlab = std::size_t{16} << 20;
    bytes = roundUp(bytes, kSmall);
    const std::lock_guard lock(mutex_);
    if (const auto reusable = freed_.find(bytes); reusable != freed_.end()) return freed_.extract(reusable).mapped();
    if (slabs_.empty() || slabs_.back().size - slabUsed_ < bytes) {
      const std::size_t size = std::max(bytes, kSlab);
      // Reserved now, since a full disk would otherwise be a SIGBUS at some later store.
      if (const int error = posix_fallocate(file_.get(), fileSize_, static_cast<off_t>(size))) {
        failFile("a temporary file", "make room for held data", error);
      }
      void* begin = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file_.get(), fileSize_);
      if (begin == MAP_FAILED)
        failFile("a temporary file", "map held data", errno);  // NOLINT(performance-no-int-to-ptr)
      madvise(begin, size, MADV_RANDOM);
      slabs_.push_back({static_cast<char*>(begin), size});
      fileSize_ += static_cast<off_t>(size);
      slabUsed_ = 0;
    }
    slabUsed_ += bytes;
    return slabs_.back().begin + slabUsed_ - bytes;
  }

  // False if the block is not from here.
  bool release(void* block, std::size_t bytes) {
    const std::lock_guard lock(mutex_);
    const bool ours = std::any_of(slabs_.begin(), slabs_.end(), [&](const Slab& slab) {
      return block >= slab.begin && block < slab.begin + slab.size;
    });
    if (ours) freed_.emplace(roundUp(bytes, kSmall), block);
    return ours;
  }

 private:
  struct Slab {
    char* begin;
    std::size_t size;
  };

  static std::size_t residentFileBytes(int statm) {
    std::array<char, 128> text{};
    std::size_t pages = 0;
    if (pread(statm, text.data(), text.size() - 1, 0) > 0) std::sscanf(text.data(), "%*u %*u %zu", &pages);
    return pages * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  }

  // It looks less and less often while nothing changes, since a lookup may lie idle for days.
  void keepResidentBelow(std::size_t allowed) {
    constexpr std::chrono::microseconds kShortest(250);
    constexpr std::chrono::microseconds kLongest(100'000);
    const Descriptor statm(open("/proc/self/statm", O_RDONLY | O_CLOEXEC));
    std::size_t resident = residentFileBytes(statm.get());
    std::size_t floor = resident;
    std::unique_lock lock(mutex_);
    for (auto pause = kShortest; !stop_.wait_for(lock, pause, [&] { return stopping_; });) {
      const std::size_t before = std::exchange(resident, residentFileBytes(statm.get()));
      pause = resident == before ? std::min(pause + pause / 64, kLongest) : kShortest;
      floor = std::min(floor, resident);
      if (resident < floor + allowed) continue;
      for (const Slab& slab : slabs_) madvise(slab.begin, slab.size, MADV_DONTNEED);
    }
  }

  Descriptor file_;
  off_t fileSize_ = 0;
  std::vector<Slab> slabs_;
  std::size_t slabUsed_ = 0;
  std::multimap<std::size_t, void*> freed_;
  std::mutex mutex_;
  std::condition_variable stop_;
  bool stopping_ = false;
  std::thread trimmer_;
};

HeldMemory::HeldMemory(std::size_t runBudget) : runBudget_(runBudget) {}

HeldMemory::~HeldMemory() = default;

void* HeldMemory::do_allocate(std::size_t bytes, std::size_t /*alignment*/) {
  if (bytes >= kSmall) {
    const std::lock_guard lock(mutex_);
    const std::size_t budget = memoryBudget(runBudget_) / 2;
    if (used_ + bytes > budget) {
      if (!overflow_) overflow_ = std::make_unique<Overflow>(std::max(budget / 2, kHugePage));
      return overflow_->allocate(bytes);
    }
    used_ += bytes;
  }
  void* block = bytes < kHugePage ? std::malloc(bytes) : std::aligned_alloc(kHugePage, roundUp(bytes, kHugePage));
  if (block == nullptr) throw std::bad_alloc();
  if (bytes >= kHugePage) madvise(block, bytes, MADV_HUGEPAGE);
  return block;
}

void HeldMemory::do_deallocate(void* block, std::size_t bytes, std::size_t /*alignment*/) {
  if (bytes >= kSmall) {
    const std::lock_guard lock(mutex_);
    if (overflow_ && overflow_->release(block, bytes)) return;
    used_ -= bytes;
  }
  std::free(block);
}

}  // namespace graft::core
