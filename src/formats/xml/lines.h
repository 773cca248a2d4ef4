// Lines and columns. A line ends at LF, CR LF or a lone CR, and columns count bytes.
#pragma once

#include <bit>
#include <cstdint>
#include <string_view>
#include <vector>

namespace graft::core::xml {

struct Position {
  std::uint32_t line = 1;
  std::uint32_t column = 1;
};

// The position just after `text`, which begins at `start`.
Position positionAfter(Position start, std::string_view text);

// The position of any byte of one text, in constant time.
class LineIndex {
 public:
  // `text` is followed by Buffer::kPadding readable bytes.
  void index(std::string_view text, Position start);

  Position at(std::uint32_t offset) const {
    const Block& block = blocks_[offset / 64];
    const std::uint64_t before = block.ends & ((std::uint64_t{1} << offset % 64) - 1);
    const std::uint32_t lineStart = before == 0 ? block.lineStart : (offset & ~63U) + std::bit_width(before);
    return {block.line + countBits(before), offset - lineStart + 1};
  }

 private:
  struct Block {
    std::uint64_t ends;  // a bit for the last byte of each line
    std::uint32_t line;
    std::uint32_t lineStart;  // wraps around below 0 for a line that began before the text
  };

  // std::popcount is a library call where the processor is not known to have the instruction.
  static std::uint32_t countBits(std::uint64_t bits) {
    bits -= bits >> 1 & 0x5555555555555555;
    bits = (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333);
    return ((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101 >> 56;
  }

  std::vector<Block> blocks_;
};

}  // namespace graft::core::xml
