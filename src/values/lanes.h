// Sixteen bytes at a time, in the compiler's portable vectors.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

namespace graft::core {

using Lanes = signed char __attribute__((vector_size(16)));
constexpr int kLaneCount = sizeof(Lanes);
constexpr int kBlockBytes = 64;

inline Lanes loadLanes(const char* from) {
  Lanes lanes;
  std::memcpy(&lanes, from, sizeof lanes);
  return lanes;
}

inline Lanes repeatLanes(char byte) { return Lanes{} + static_cast<signed char>(byte); }

// One bit for each lane in which a comparison held.
inline unsigned bitsOf(Lanes truths) {
#ifdef __SSE2__
  using Chars = char __attribute__((vector_size(16)));
  return __builtin_ia32_pmovmskb128(reinterpret_cast<Chars>(truths));
#else
  unsigned bits = 0;
  for (int i = 0; i < kLaneCount; ++i) bits |= (truths[i] & 1U) << i;
  return bits;
#endif
}

template <char... Bytes>
Lanes anyOf(Lanes lanes) {
  return ((lanes == static_cast<signed char>(Bytes)) | ...);
}

// The bytes below a space. Lanes are signed, so those of longer UTF-8 sequences are negative.
inline Lanes controls(Lanes lanes) { return (lanes & static_cast<signed char>(0xE0)) == 0; }

// One bit for each of the 64 bytes at `from` that `test` picks, the first byte's lowest.
template <class Test>
std::uint64_t blockBits(const char* from, const Test& test) {
  const auto quarter = [&](int at) { return std::uint64_t{bitsOf(test(loadLanes(from + at)))} << at; };
  return quarter(0) | quarter(16) | quarter(32) | quarter(48);
}

template <char... Bytes>
std::uint64_t blockBits(const char* from) {
  return blockBits(from, [](Lanes lanes) { return anyOf<Bytes...>(lanes); });
}

// The bits of a block that lie in the `size` bytes that are left of a text.
inline std::uint64_t firstBits(std::size_t size) {
  return size >= kBlockBytes ? ~std::uint64_t{0} : (std::uint64_t{1} << size) - 1;
}

// The first of `Bytes` in [from, end), or end.
template <char... Bytes>
const char* findAny(const char* from, const char* end) {
  for (; end - from >= kLaneCount; from += kLaneCount) {
    if (const unsigned bits = bitsOf(anyOf<Bytes...>(loadLanes(from)))) return from + std::countr_zero(bits);
  }
  while (from < end && ((*from != Bytes) && ...)) ++from;
  return from;
}

// The first byte that `test` picks, in padded text that is known to have one.
template <class Test>
const char* findKnown(const char* from, Test test) {
  for (;; from += kLaneCount) {
    if (const unsigned bits = bitsOf(test(loadLanes(from)))) return from + std::countr_zero(bits);
  }
}

}  // namespace graft::core
