// Numbers and byte strings in the packed form in which records are held and spilled.
#pragma once

#include <cstdint>
#include <cstring>
#include <string_view>

#include "values/buffer.h"

namespace graft::core {

constexpr std::size_t kLongestVarint = 10;

inline char* putVarint(char* to, std::uint64_t number) {
  for (; number >= 0x80; number >>= 7) *to++ = static_cast<char>(number | 0x80);
  *to++ = static_cast<char>(number);
  return to;
}

inline std::uint64_t takeVarint(const char*& from) {
  std::uint64_t number = static_cast<unsigned char>(*from++);
  if (number < 0x80) return number;
  number &= 0x7F;
  for (int shift = 7;; shift += 7) {
    const auto byte = static_cast<unsigned char>(*from++);
    number |= static_cast<std::uint64_t>(byte & 0x7F) << shift;
    if (byte < 0x80) return number;
  }
}

inline char* putBytes(char* to, std::string_view bytes) {
  return Buffer::copyBytes(putVarint(to, bytes.size()), bytes);
}

inline std::string_view takeBytes(const char*& from) {
  const std::size_t size = takeVarint(from);
  from += size;
  return {from - size, size};
}

// A value's own bytes, which mean something only to this process.
template <class T>
std::string_view bytesOf(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};  // NOLINT(bugprone-sizeof-expression)
}

template <class T>
T takeRaw(const char*& from) {
  T value;
  std::memcpy(static_cast<void*>(&value), from, bytesOf(value).size());
  from += bytesOf(value).size();
  return value;
}

inline void appendVarint(Buffer& out, std::uint64_t number) { out.commit(putVarint(out.room(kLongestVarint), number)); }

inline void appendBytes(Buffer& out, std::string_view bytes) {
  out.commit(putBytes(out.room(kLongestVarint + bytes.size()), bytes));
}

}  // namespace graft::core
