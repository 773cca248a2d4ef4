#include "formats/xml/lines.h"

#include <algorithm>

#include "formats/xml/lanes.h"

namespace graft::core::xml {
namespace {

std::uint32_t countLineEnds(std::string_view text) {
  constexpr std::ptrdiff_t kMostPerLane = 127;
  std::uint32_t count = 0;
  const char* at = text.begin();
  while (text.end() - at > kLaneCount) {
    Lanes sums{};
    for (auto steps = std::min(kMostPerLane, (text.end() - at - 1) / kLaneCount); steps > 0; --steps) {
      const Lanes lanes = loadLanes(at);
      sums -= (lanes == '\n') | ((lanes == '\r') & (loadLanes(at + 1) != '\n'));
      at += kLaneCount;
    }
    for (int i = 0; i < kLaneCount; ++i) count += sums[i];
  }
  for (; at < text.end(); ++at) count += *at == '\n' || (*at == '\r' && (at + 1 == text.end() || at[1] != '\n'));
  return count;
}

}  // namespace

Position positionAfter(Position start, std::string_view text) {
  const std::uint32_t ends = countLineEnds(text);
  if (ends == 0) return {start.line, start.column + static_cast<std::uint32_t>(text.size())};
  return {start.line + ends, static_cast<std::uint32_t>(text.size() - text.find_last_of("\r\n"))};
}

void LineIndex::index(std::string_view text, Position start) {
  const std::size_t count = text.size() / kBlockBytes + 1;
  if (blocks_.size() < count) blocks_.resize(count);
  const bool hasReturns = text.find('\r') != std::string_view::npos;
  std::uint32_t line = start.line;
  std::uint32_t lineStart = 1 - start.column;
  for (std::size_t i = 0; i < count; ++i) {
    const char* const bytes = text.data() + i * kBlockBytes;
    std::uint64_t ends = blockBits<'\n'>(bytes);
    if (hasReturns) ends |= blockBits<'\r'>(bytes) & ~(ends >> 1 | std::uint64_t{bytes[kBlockBytes] == '\n'} << 63);
    blocks_[i] = {ends, line, lineStart};
    line += countBits(ends);
    lineStart = ends == 0 ? lineStart : i * kBlockBytes + std::bit_width(ends);
  }
}

}  // namespace graft::core::xml
