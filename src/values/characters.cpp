#include "values/characters.h"

#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include "values/ascii.h"

namespace graft::core {

char32_t takeLongCharacter(std::string_view& text) {
  std::size_t size = 0;
  UChar32 character = 0;
  U8_NEXT_OR_FFFD(reinterpret_cast<const std::uint8_t*>(text.data()), size, text.size(), character);
  text.remove_prefix(size);
  return character;
}

void appendLongCharacter(Buffer& out, char32_t character) {
  char* to = out.room(U8_MAX_LENGTH);
  std::size_t size = 0;
  U8_APPEND_UNSAFE(to, size, character);
  out.commit(to + size);
}

bool isWhiteSpace(char32_t character) {
  return character < 0x80 ? ascii::isSpace(static_cast<char>(character))
                          : u_isUWhiteSpace(static_cast<UChar32>(character)) != 0;
}

std::string_view trimSpace(std::string_view text) {
  text = ascii::trimmed(text);
  if (text.empty() || (isAscii(text.front()) && isAscii(text.back()))) return text;
  for (std::string_view rest = text; !rest.empty() && isWhiteSpace(takeCharacter(rest));) text = rest;
  while (!text.empty()) {
    std::size_t start = text.size() - 1;
    while (start > 0 && !startsCharacter(text[start])) --start;
    if (std::string_view last = text.substr(start); !isWhiteSpace(takeCharacter(last))) break;
    text = text.substr(0, start);
  }
  return text;
}

}  // namespace graft::core
