// UTF-8 text by code point. The text is valid, as all text in values is.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "diagnostics/code_points.h"
#include "values/buffer.h"

namespace graft::core {

inline bool isAscii(char byte) { return static_cast<unsigned char>(byte) < 0x80; }

// As many as there are; none if `count` is negative.
inline std::string_view firstCharacters(std::string_view text, std::int64_t count) {
  std::size_t size = 0;
  while (size < text.size() && (!startsCharacter(text[size]) || count-- > 0)) ++size;
  return {text.data(), size};
}

// Takes the first code point off text that is not empty.
char32_t takeLongCharacter(std::string_view& text);
inline char32_t takeCharacter(std::string_view& text) {
  const char first = text.front();
  if (!isAscii(first)) return takeLongCharacter(text);
  text.remove_prefix(1);
  return static_cast<unsigned char>(first);
}

void appendLongCharacter(Buffer& out, char32_t character);
inline void appendCharacter(Buffer& out, char32_t character) {
  character < 0x80 ? out.append(static_cast<char>(character)) : appendLongCharacter(out, character);
}

// White space is Unicode's, so no-break spaces count.
bool isWhiteSpace(char32_t character);
std::string_view trimSpace(std::string_view text);

}  // namespace graft::core
