// The kernel takes whole, aligned blocks in about half the time of pieces that end anywhere.
#pragma once

#include <string_view>

#include "values/buffer.h"
#include "values/callback.h"

namespace graft::core {

// Gives `store` as many whole blocks as `pending` and `bytes` make, and leaves the rest in `pending`.
inline void storeWholeBlocks(Buffer& pending, std::string_view bytes, Callback<void(std::string_view)> store) {
  constexpr std::size_t kBlock = std::size_t{32} << 10;
  if (!pending.empty() && pending.size() + bytes.size() >= kBlock) {
    const std::size_t lacking = kBlock - pending.size();
    pending.append(bytes.substr(0, lacking));
    bytes.remove_prefix(lacking);
    store(pending.view());
    pending.clear();
  }
  const std::size_t whole = bytes.size() - bytes.size() % kBlock;
  if (whole > 0) store(bytes.substr(0, whole));
  pending.append(bytes.substr(whole));
}

}  // namespace graft::core
