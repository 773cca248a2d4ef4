#include "values/buffer.h"

#include <algorithm>
#include <cstdlib>
#include <new>

namespace graft::core {

Buffer::~Buffer() { std::free(begin_); }

void Buffer::grow(std::size_t count) {
  const std::size_t used = size();
  const auto capacity = std::max<std::size_t>({used + count + 1, 2 * static_cast<std::size_t>(limit_ - begin_), 448});
  void* moved = std::realloc(begin_, capacity + kPadding);
  if (moved == nullptr) throw std::bad_alloc();
  begin_ = static_cast<char*>(moved);
  end_ = begin_ + used;
  limit_ = begin_ + capacity;
}

}  // namespace graft::core
