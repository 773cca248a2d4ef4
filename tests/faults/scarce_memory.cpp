// Preloaded, it refuses the allocation whose number is in REFUSED_ALLOCATION, and every one that is asked for while the
// stack then unwinds. Without that variable it prints how many there were.
#include <simdjson.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <new>

namespace {

std::atomic<long> allocations = 0;

long refusedAllocation() {
  static const char* const number = std::getenv("REFUSED_ALLOCATION");
  return number != nullptr ? std::strtol(number, nullptr, 10) : 0;
}

// The first call allocates, inside a function of simdjson that may not throw.
[[maybe_unused]] const bool kSimdjsonStarted = simdjson::validate_utf8("", 0);

[[gnu::destructor]] void printCount() {
  if (refusedAllocation() == 0) std::fprintf(stderr, "allocations: %ld\n", allocations.load());
}

}  // namespace

void* operator new(std::size_t size) {
  const long number = ++allocations;
  const long refused = refusedAllocation();
  if (refused != 0 && (number == refused || (number > refused && std::uncaught_exceptions() > 0)))
    throw std::bad_alloc();
  return std::malloc(size);
}

void operator delete(void* block) noexcept { std::free(block); }
