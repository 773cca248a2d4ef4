#include "runtime/held_memory.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <condition_variable>
#include <cstdlib>
#include <fstream>
#include <map>
#include <ranges>
#include <thread>
#include <vector>

#include "diagnostics/fail.h"
#include "io/descriptors.h"
#include "io/signals.h"
#include "io/spool.h"

namespace graft::core {
namespace {

constexpr std::size_t kSmall = std::size_t{64} << 10;  // always from the heap, and not counted
constexpr std::size_t kMapped = std::size_t{1}
                                << 20;  // straight from the system, since the heap would keep them when freed
constexpr std::size_t kHugePage = std::size_t{2} << 20;

std::size_t roundUp(std::size_t bytes, std::size_t unit) { return (bytes + unit - 1) / unit * unit; }

// Null if there is none. It starts where a huge page can.
void* mapFreshMemory(std::size_t bytes) {
  const std::size_t size = roundUp(bytes, kSmall);
  void* const mapped = mmap(nullptr, size + kHugePage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) return nullptr;  // NOLINT(performance-no-int-to-ptr)
  const std::size_t skipped = -reinterpret_cast<std::uintptr_t>(mapped) % kHugePage;
  char* const block = static_cast<char*>(mapped) + skipped;
  if (skipped > 0) munmap(mapped, skipped);
  munmap(block + size, kHugePage - skipped);
  madvise(block, size, MADV_HUGEPAGE);
  return block;
}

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
  explicit Overflow(std::size_t residentBytes) : file_(openTemporaryFile()), allowed_(residentBytes) {
    const HeldSignals inherited;  // a lookup's thread is still there during a commit, which no signal may cut short
    trimmer_ = std::thread([this] { keepTrimming(); });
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
    const bool ours = std::ranges::any_of(
        slabs_, [&](const Slab& slab) { return block >= slab.begin && block < slab.begin + slab.size; });
    try {
      if (ours) freed_.emplace(roundUp(bytes, kSmall), block);
    } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch)
      // Destructors call this. The block goes with its slab.
    }
    return ours;
  }

  void trim() {
    const std::lock_guard lock(mutex_);
    trimLocked();
  }

 private:
  struct Slab {
    char* begin;
    std::size_t size;
  };

  std::size_t residentFileBytes() const {
    std::array<char, 128> text{};
    if (pread(statm_.get(), text.data(), text.size(), 0) <= 0) return 0;
    std::size_t pages = 0;
    for (const auto third : text | std::views::split(' ') | std::views::drop(2) | std::views::take(1)) {
      std::from_chars(third.data(), third.data() + third.size(), pages);
    }
    return pages * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  }

  // Gives what was resident.
  std::size_t trimLocked() {
    const std::size_t resident = residentFileBytes();
    floor_ = std::min(floor_, resident);
    if (resident >= floor_ + allowed_) {
      for (const Slab& slab : slabs_) madvise(slab.begin, slab.size, MADV_DONTNEED);
    }
    return resident;
  }

  // It looks seldom once nothing has changed for some seconds, since a lookup may lie idle for days.
  void keepTrimming() {
    constexpr std::chrono::microseconds kBusy(250);
    constexpr std::chrono::microseconds kIdle(20'000);
    constexpr std::size_t kLooksUntilIdle = 20'000;
    std::size_t resident = 0;
    std::size_t quiet = 0;
    std::unique_lock lock(mutex_);
    while (!stop_.wait_for(lock, quiet < kLooksUntilIdle ? kBusy : kIdle, [&] { return stopping_; })) {
      const std::size_t before = std::exchange(resident, trimLocked());
      quiet = resident == before ? quiet + 1 : 0;
    }
  }

  Descriptor file_;
  Descriptor statm_{open("/proc/self/statm", O_RDONLY | O_CLOEXEC)};
  std::size_t allowed_;
  std::size_t floor_ = residentFileBytes();  // of the program itself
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

void HeldMemory::trim() {
  const std::lock_guard lock(mutex_);
  if (overflow_) overflow_->trim();
}

void* HeldMemory::do_allocate(std::size_t bytes, std::size_t /*alignment*/) {
  if (bytes >= kSmall) {
    const std::lock_guard lock(mutex_);
    const std::size_t budget = runBudget() / 2;
    if (used_ + bytes > budget) {
      if (!overflow_) overflow_ = std::make_unique<Overflow>(std::max(budget / 2, kHugePage));
      return overflow_->allocate(bytes);
    }
    used_ += bytes;
  }
  void* block = bytes < kMapped ? std::malloc(bytes) : mapFreshMemory(bytes);
  if (block == nullptr) throw std::bad_alloc();
  return block;
}

void HeldMemory::do_deallocate(void* block, std::size_t bytes, std::size_t /*alignment*/) {
  if (bytes >= kSmall) {
    const std::lock_guard lock(mutex_);
    if (overflow_ && overflow_->release(block, bytes)) return;
    used_ -= bytes;
  }
  bytes < kMapped ? std::free(block) : static_cast<void>(munmap(block, roundUp(bytes, kSmall)));
}

}  // namespace graft::core
