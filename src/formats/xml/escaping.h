// Writes values so that a parser reads back exactly the same text. A character that XML forbids throws a data Error.
#pragma once

#include <string_view>

#include "structures/structure.h"
#include "values/buffer.h"
#include "values/lanes.h"

namespace graft::core::xml {

enum class Within { Text, Attribute };

// Appends `text` with references for the characters that need them there.
void appendWithReferences(Buffer& out, std::string_view text, Within within);

// Escapes what `out` already holds from `offset` on.
void escapeFrom(Buffer& out, std::size_t offset, Within within);

// False also for the first byte of U+FFFE and U+FFFF, which XML forbids.
inline bool isOrdinary(char byte) {
  return static_cast<unsigned char>(byte) >= ' ' && byte != '&' && byte != '<' && byte != '>' && byte != '"' &&
         byte != '\xEF';
}

// Whether the text can be written as it is. It reads nothing past the text, which need not be padded.
inline bool isOrdinary(std::string_view text) {
  const auto suspects = [](Lanes lanes) { return controls(lanes) | anyOf<'&', '<', '>', '"', '\xEF'>(lanes); };
  const std::size_t size = text.size();
  if (size < 4) return size == 0 || (isOrdinary(text[0]) && isOrdinary(text[size / 2]) && isOrdinary(text[size - 1]));
  if (size < kLaneCount) {
    // Four overlapping words cover any length from 4 to 15.
    using Words = std::uint32_t __attribute__((vector_size(16)));
    const auto word = [text](std::size_t at) {
      std::uint32_t bytes = 0;
      std::memcpy(&bytes, text.data() + at, sizeof bytes);
      return bytes;
    };
    const std::size_t step = size / 8 * 4;
    return bitsOf(suspects(std::bit_cast<Lanes>(Words{word(0), word(step), word(size - 4 - step), word(size - 4)}))) ==
           0;
  }
  Lanes found = suspects(loadLanes(text.end() - kLaneCount));
  for (std::size_t at = 0; at + kLaneCount < size; at += kLaneCount) found |= suspects(loadLanes(text.data() + at));
  return bitsOf(found) == 0;
}

inline void appendEscaped(Buffer& out, std::string_view text, Within within) {
  isOrdinary(text) ? out.append(text) : appendWithReferences(out, text, within);
}

inline bool isNil(const Value& value, const Content& content) {
  return value.kind() == Value::Kind::Null && !content.nullText;
}

// Appends a value as the content spells it. A null is the content's spelling of null, or nothing.
inline void appendSpelled(Buffer& out, const Value& value, const Content& content, Within within) {
  if (value.isText()) return appendEscaped(out, value.text(), within);
  if (value.kind() == Value::Kind::Null && content.nullText) return appendEscaped(out, *content.nullText, within);
  const std::size_t before = out.size();
  appendValue(out, value, content.spelling);
  if (!content.spelling.plain()) escapeFrom(out, before, within);
}

}  // namespace graft::core::xml
