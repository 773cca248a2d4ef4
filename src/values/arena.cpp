#include "values/arena.h"

#include <algorithm>

namespace graft::core {

Arena::~Arena() {
  for (const Block& block : blocks_) memory_->deallocate(block.begin, block.size);
}

std::size_t Arena::bytes() const {
  std::size_t total = 0;
  for (std::size_t i = 0; i < used_; ++i) total += blocks_[i].size;
  return total;
}

void Arena::advance(std::size_t size) {
  constexpr std::size_t kFirstBlock = std::size_t{16} << 10;
  constexpr std::size_t kDoublings = 7;  // up to the size of a huge page
  if (used_ < blocks_.size() && blocks_[used_].size < size) {
    memory_->deallocate(blocks_[used_].begin, blocks_[used_].size);
    blocks_.erase(blocks_.begin() + static_cast<std::ptrdiff_t>(used_));
  }
  if (used_ == blocks_.size() || blocks_[used_].size < size) {
    const std::size_t bytes = std::max(size, kFirstBlock << std::min(used_, kDoublings));
    blocks_.insert(blocks_.begin() + static_cast<std::ptrdiff_t>(used_),
                   {static_cast<char*>(memory_->allocate(bytes)), bytes});
  }
  next_ = blocks_[used_].begin;
  limit_ = next_ + blocks_[used_].size;
  ++used_;
}

}  // namespace graft::core
