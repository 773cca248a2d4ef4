#include "formats/xml/lines.h"

#include "values/lanes.h"
#include "values/line_ends.h"

namespace graft::core::xml {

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
