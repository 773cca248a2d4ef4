// Writes values so that a parser reads back exactly the same text. A character that XML forbids throws a data Error.
#pragma once

#include <algorithm>
#include <string_view>

#include "formats/xml/lanes.h"
#include "structures/structure.h"
#include "values/buffer.h"

namespace graft::core::xml {

enum class Within { Text, Attribute };

// Appends `text` with references for the characters that need them there.
void appendWithReferences(Buffer& out, std::string_view text, Within within);

// Escapes what `out` already holds from `offset` on.
void escapeFrom(Buffer& out, std::size_t offset, Within within);

inline void appendEscaped(Buffer& out, std::string_view text, Within within) {
  // The copy is looked at rather than the text, since only the buffer may be read past its end.
  char* const begin = out.room(text.size());
  char* const end = Buffer::copyBytes(begin, text);
  for (const char* at = begin; at < end; at += kLaneCount) {
    const Lanes lanes = loadLanes(at);
    const unsigned suspects = bitsOf(controls(lanes) | anyOf<'&', '<', '>', '"', '\xEF'>(lanes));
    if (std::countr_zero(suspects | 1U << kLaneCount) < std::min<std::ptrdiff_t>(end - at, kLaneCount)) {
      return appendWithReferences(out, text, within);
    }
  }
  out.commit(end);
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
