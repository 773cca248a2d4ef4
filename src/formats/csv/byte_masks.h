// Looks at 16 bytes at once: with SSE2 where there is one, else with the compiler's own vectors.
#pragma once

#include <cstdint>
#include <cstring>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace graft::core {

using Bytes16 = signed char __attribute__((vector_size(16)));

inline Bytes16 loadBytes16(const char* from) {
  Bytes16 bytes;
  std::memcpy(&bytes, from, sizeof bytes);
  return bytes;
}

inline Bytes16 repeatByte16(char byte) { return Bytes16{} + static_cast<signed char>(byte); }

// A bit for each byte of a comparison that is true, the first byte lowest.
inline std::uint32_t maskOf(Bytes16 truths) {
#ifdef __SSE2__
  return _mm_movemask_epi8(reinterpret_cast<__m128i>(truths));
#else
  std::uint32_t mask = 0;
  for (int i = 0; i < 16; ++i) mask |= static_cast<std::uint32_t>(truths[i] & 1) << i;
  return mask;
#endif
}

// A bit for each of the first `size` of 64 bytes, all of which must be readable, that `test` holds for.
template <class Test>
std::uint64_t maskOf64(const char* from, std::size_t size, const Test& test) {
  const auto quarter = [&](int at) { return std::uint64_t{maskOf(test(loadBytes16(from + at)))} << at; };
  const std::uint64_t mask = quarter(0) | quarter(16) | quarter(32) | quarter(48);
  return size >= 64 ? mask : mask & ((std::uint64_t{1} << size) - 1);
}

// The bytes that give CSV its structure.
struct CsvMarks {
  CsvMarks(char delimiterByte, char quoteByte)
      : delimiter(repeatByte16(delimiterByte)), quote(repeatByte16(quoteByte)) {}
  Bytes16 operator()(Bytes16 bytes) const {
    return (bytes == delimiter) | (bytes == quote) | (bytes == '\n') | (bytes == '\r');
  }

  Bytes16 delimiter;
  Bytes16 quote;
};

}  // namespace graft::core
