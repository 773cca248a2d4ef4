// Finds the brackets and commas that stand outside strings, 64 bytes at a time.
#pragma once

#include <cstddef>
#include <cstdint>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

namespace graft::core::json {

// A bit for each byte of a block, the first byte's lowest.
struct Punctuation {
  std::uint64_t openers;
  std::uint64_t closers;
  std::uint64_t commas;
  std::uint64_t lineEndsInStrings;  // which JSON does not allow: the sign of a lost quote
};

// Takes a text's blocks in order, from a point outside any string.
class PunctuationScanner {
 public:
  static constexpr std::size_t kBlockBytes = 64;

  // Reads a whole block, of which only `size` bytes count.
  Punctuation scan(const char* block, std::size_t size) {
    const std::uint64_t valid = size >= kBlockBytes ? ~std::uint64_t{0} : (std::uint64_t{1} << size) - 1;
    std::uint64_t inside = matches(block, '"') & valid & ~escaped(matches(block, '\\') & valid);
    for (unsigned shift = 1; shift < kBlockBytes; shift *= 2) inside ^= inside << shift;
    if (inString_) inside = ~inside;
    inString_ = inside >> (kBlockBytes - 1) != 0;
    const std::uint64_t outside = ~inside & valid;
    // The square brackets are the curly ones less one bit.
    constexpr char kCurly = '{' ^ '[';
    return {matches(block, '{', kCurly) & outside, matches(block, '}', kCurly) & outside, matches(block, ',') & outside,
            matches(block, '\n') & inside & valid};
  }

 private:
  static std::uint64_t matches(const char* block, char wanted, char ignoredBits = 0) {
    std::uint64_t bits = 0;
#ifdef __SSE2__
    for (std::size_t i = 0; i < kBlockBytes; i += sizeof(__m128i)) {
      const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(block + i));
      const __m128i same = _mm_cmpeq_epi8(_mm_or_si128(bytes, _mm_set1_epi8(ignoredBits)), _mm_set1_epi8(wanted));
      bits |= static_cast<std::uint64_t>(_mm_movemask_epi8(same)) << i;
    }
#else
    for (std::size_t i = 0; i < kBlockBytes; ++i) bits |= std::uint64_t{(block[i] | ignoredBits) == wanted} << i;
#endif
    return bits;
  }

  std::uint64_t escaped(std::uint64_t backslashes) {
    std::uint64_t bits = nextEscaped_ ? 1 : 0;
    nextEscaped_ = false;
    for (backslashes &= ~bits; backslashes != 0;) {
      const std::uint64_t first = backslashes & -backslashes;
      bits |= first << 1;
      nextEscaped_ = first << 1 == 0;
      backslashes &= ~(first | first << 1);
    }
    return bits;
  }

  bool inString_ = false;
  bool nextEscaped_ = false;
};

}  // namespace graft::core::json
