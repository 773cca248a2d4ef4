#include "functions/characters.h"

#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <cstring>

#include "diagnostics/fail.h"
#include "diagnostics/limits.h"
#include "values/ascii.h"

namespace graft::core {

std::size_t findText(std::string_view text, std::string_view part, std::size_t from) {
  constexpr std::size_t kShortPart = 32;
  if (part.size() <= kShortPart || text.size() - from < part.size()) return text.find(part, from);
  const void* found = memmem(text.data() + from, text.size() - from, part.data(), part.size());
  return found == nullptr ? std::string_view::npos : static_cast<const char*>(found) - text.data();
}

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

Buffer& scratchBuffer() {
  constexpr std::size_t kWorthKeeping = std::size_t{1} << 20;
  thread_local Buffer scratch;
  if (scratch.size() > kWorthKeeping) scratch = Buffer();
  scratch.clear();
  return scratch;
}

void checkTextSize(std::size_t bytes) {
  if (bytes > limits::kValueBytes) failData("the text would be longer than the limit of 1 GB for one value");
}

}  // namespace graft::core
