// Memory that is handed out in small pieces and taken back all at once. Nothing in it is destroyed.
#pragma once

#include <cstddef>
#include <memory_resource>
#include <new>
#include <string_view>
#include <vector>

#include "values/buffer.h"

namespace graft::core {

class Arena {
 public:
  struct Mark {
    std::size_t used = 0;
    char* next = nullptr;
  };

  explicit Arena(std::pmr::memory_resource* memory = std::pmr::new_delete_resource()) : memory_(memory) {}
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena();

  // Aligned to 8 bytes.
  char* allocate(std::size_t size) {
    size = (size + 7) & ~std::size_t{7};
    if (static_cast<std::size_t>(limit_ - next_) < size) advance(size);
    char* result = next_;
    next_ += size;
    return result;
  }
  template <class T>
  T* make() {
    return new (allocate(sizeof(T))) T();
  }
  std::string_view copy(std::string_view text) {
    char* to = allocate(text.size());
    Buffer::copyBytes(to, text);
    return {to, text.size()};
  }

  // The size of the blocks in use.
  std::size_t bytes() const;
  Mark mark() const { return {used_, next_}; }
  // Takes back what was allocated since the mark, and keeps the blocks for reuse.
  void rewind(Mark mark) {
    used_ = mark.used;
    next_ = mark.next;
    limit_ = used_ == 0 ? nullptr : blocks_[used_ - 1].begin + blocks_[used_ - 1].size;
  }
  void reset() { rewind({}); }

 private:
  struct Block {
    char* begin;
    std::size_t size;
  };
  void advance(std::size_t size);

  char* next_ = nullptr;
  char* limit_ = nullptr;
  std::size_t used_ = 0;
  std::vector<Block> blocks_;
  std::pmr::memory_resource* memory_;
};

}  // namespace graft::core
