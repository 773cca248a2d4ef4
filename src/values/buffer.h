// Growable bytes that are never zero-filled, for the hot paths that read and write text.
#pragma once

#include <cstddef>
#include <cstring>
#include <string_view>
#include <utility>

namespace graft::core {

class Buffer {
 public:
  // This many bytes past the capacity may always be read or written, for SIMD code and a final NUL.
  static constexpr std::size_t kPadding = 64;

  Buffer() = default;
  Buffer(Buffer&& other) noexcept { swap(other); }
  Buffer& operator=(Buffer&& other) noexcept {
    swap(other);
    return *this;
  }
  ~Buffer();

  char* data() { return begin_; }
  const char* data() const { return begin_; }
  std::size_t size() const { return end_ - begin_; }
  bool empty() const { return end_ == begin_; }
  std::string_view view() const { return {begin_, size()}; }

  // Room for `count` more bytes. Write them, then pass their end to commit.
  [[gnu::always_inline]] char* room(std::size_t count) {
    if (!hasRoom(count)) grow(count);
    return end_;
  }
  bool hasRoom(std::size_t count) const { return static_cast<std::size_t>(limit_ - end_) > count; }
  void commit(char* end) { end_ = end; }
  [[gnu::always_inline]] void append(char byte) {
    *room(1) = byte;
    ++end_;
  }
  void append(std::string_view text) { end_ = copyBytes(room(text.size()), text); }
  void truncate(std::size_t size) { end_ = begin_ + size; }
  void clear() { end_ = begin_; }

  // memcpy that returns the end, and makes no call for the short texts that most values are.
  [[gnu::always_inline]] static char* copyBytes(char* to, std::string_view text) {
    const char* from = text.data();
    const std::size_t size = text.size();
    if (size > 32) {
      std::memcpy(to, from, size);
    } else if (size >= 16) {
      copyEnds<16>(to, from, size);
    } else if (size >= 8) {
      copyEnds<8>(to, from, size);
    } else if (size >= 4) {
      copyEnds<4>(to, from, size);
    } else if (size > 0) {
      to[0] = from[0];
      to[size / 2] = from[size / 2];
      to[size - 1] = from[size - 1];
    }
    return to + size;
  }

 private:
  template <std::size_t Width>
  static void copyEnds(char* to, const char* from, std::size_t size) {
    std::memcpy(to, from, Width);
    std::memcpy(to + size - Width, from + size - Width, Width);
  }
  void swap(Buffer& other) noexcept {
    std::swap(begin_, other.begin_);
    std::swap(end_, other.end_);
    std::swap(limit_, other.limit_);
  }
  void grow(std::size_t count);

  char* begin_ = nullptr;
  char* end_ = nullptr;
  char* limit_ = nullptr;
};

}  // namespace graft::core
