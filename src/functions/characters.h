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

// As string_view::find, but in linear time whatever the texts.
std::size_t findText(std::string_view text, std::string_view part, std::size_t from = 0);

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

// This thread's buffer for building a result, emptied. Copy the result to the arena before evaluating anything else.
Buffer& scratchBuffer();
// Throws a data Error if a text of this size is past the limit for one value.
void checkTextSize(std::size_t bytes);

}  // namespace graft::core
