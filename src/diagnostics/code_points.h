// Where the characters of valid UTF-8 text begin.
#pragma once

#include <cstdint>
#include <string_view>

namespace graft::core {

inline bool startsCharacter(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) != 0x80; }

inline std::int64_t countCharacters(std::string_view text) {
  std::int64_t count = 0;
  for (const char byte : text) count += startsCharacter(byte) ? 1 : 0;
  return count;
}

}  // namespace graft::core
