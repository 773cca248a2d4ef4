// Finds the brackets and commas that stand outside strings, 64 bytes at a time.
#pragma once

#include <cstddef>
#include <cstdint>

#include "values/lanes.h"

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
  // Reads a whole block, of which only `size` bytes count.
  Punctuation scan(const char* block, std::size_t size) {
    const std::uint64_t valid = firstBits(size);
    std::uint64_t inside = blockBits<'"'>(block) & valid & ~escaped(blockBits<'\\'>(block) & valid);
    for (int shift = 1; shift < kBlockBytes; shift *= 2) inside ^= inside << shift;
    if (inString_) inside = ~inside;
    inString_ = inside >> (kBlockBytes - 1) != 0;
    const std::uint64_t outside = ~inside & valid;
    return {brackets<'{'>(block) & outside, brackets<'}'>(block) & outside, blockBits<','>(block) & outside,
            blockBits<'\n'>(block) & inside & valid};
  }

 private:
  // A curly bracket or its square fellow, which is the same less one bit.
  template <char Curly>
  static std::uint64_t brackets(const char* block) {
    return blockBits(block, [](Lanes lanes) { return anyOf<Curly>(lanes | repeatLanes('{' ^ '[')); });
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
