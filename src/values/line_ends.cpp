#include "values/line_ends.h"

#include <algorithm>

#include "values/lanes.h"

namespace graft::core {

std::uint32_t countLineEnds(std::string_view text) {
  constexpr std::ptrdiff_t kMostPerLane = 127;  // each byte of `sums` counts its own lane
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

}  // namespace graft::core
