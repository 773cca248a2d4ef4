#include "formats/json/strings.h"

#include <unicode/utf16.h>
#include <unicode/utf8.h>

#include <charconv>
#include <cstring>

namespace graft::core::json {
namespace {

constexpr std::string_view kEscapeLetters = "\"\\nrtbf/";
constexpr std::string_view kEscapedBytes = "\"\\\n\r\t\b\f/";
constexpr std::size_t kUnitEscapeSize = 6;  // \u0000

bool needsEscape(char byte) { return static_cast<unsigned char>(byte) < ' ' || byte == '"' || byte == '\\'; }

template <class Word>
bool anyNeedsEscape(const char* bytes) {
  constexpr Word kOnes = ~Word{0} / 0xFF;
  Word word = 0;
  std::memcpy(&word, bytes, sizeof word);
  // Taking a number from each byte sets the top bit of those below it. The byte ^ 2 is below '!' if the byte is a
  // control character or a quote.
  const Word below = ((word ^ kOnes * 2) - kOnes * '!') | ((word ^ kOnes * '\\') - kOnes);
  return (below & ~word & kOnes * 0x80) != 0;
}

// How many bytes at the front can be written as they are.
std::size_t plainPrefix(std::string_view text) {
  const char* bytes = text.data();
  const std::size_t size = text.size();
  std::size_t plain = 0;
  if (size >= 8) {
    while (plain + 8 < size && !anyNeedsEscape<std::uint64_t>(bytes + plain)) plain += 8;
    if (plain + 8 >= size && !anyNeedsEscape<std::uint64_t>(bytes + size - 8)) return size;
  } else if (size >= 4 && !anyNeedsEscape<std::uint32_t>(bytes) && !anyNeedsEscape<std::uint32_t>(bytes + size - 4)) {
    return size;
  }
  while (plain < size && !needsEscape(bytes[plain])) ++plain;
  return plain;
}

void appendEscape(Buffer& out, char byte) {
  constexpr std::string_view kHex = "0123456789abcdef";
  out.append('\\');
  if (const std::size_t known = kEscapedBytes.find(byte); known != std::string_view::npos) {
    return out.append(kEscapeLetters[known]);
  }
  out.append("u00");
  out.append(kHex[byte >> 4]);
  out.append(kHex[byte & 0xF]);
}

// The UTF-16 unit of the escape that `text` starts with, or -1.
int escapedUnit(std::string_view text) {
  if (text.size() < kUnitEscapeSize || !text.starts_with("\\u")) return -1;
  std::uint16_t unit = 0;
  const char* end = text.data() + kUnitEscapeSize;
  return std::from_chars(text.data() + 2, end, unit, 16).ptr == end ? unit : -1;
}

}  // namespace

void appendString(Buffer& out, std::string_view text) {
  std::size_t plain = plainPrefix(text);
  char* next = out.room(text.size() + 2);
  *next++ = '"';
  out.commit(Buffer::copyBytes(next, {text.data(), plain}));
  while (plain < text.size()) {
    appendEscape(out, text[plain]);
    text.remove_prefix(plain + 1);
    plain = plainPrefix(text);
    out.append(text.substr(0, plain));
  }
  out.append('"');
}

std::string quoted(std::string_view text) {
  Buffer out;
  appendString(out, text);
  return std::string(out.view());
}

Unescaped unescape(std::string_view content, char* into) {
  Unescaped result;
  std::size_t size = 0;
  while (!content.empty()) {
    if (content.front() != '\\') {
      const std::string_view plain = content.substr(0, content.find('\\'));
      size = Buffer::copyBytes(into + size, plain) - into;
      content.remove_prefix(plain.size());
    } else if (int character = escapedUnit(content); character >= 0) {
      content.remove_prefix(kUnitEscapeSize);
      if (const int trail = U16_IS_LEAD(character) ? escapedUnit(content) : -1; U16_IS_TRAIL(trail)) {
        character = U16_GET_SUPPLEMENTARY(character, trail);
        content.remove_prefix(kUnitEscapeSize);
      }
      result.halfCharacter |= U_IS_SURROGATE(character);
      U8_APPEND_UNSAFE(into, size, character);
    } else if (const std::size_t known = kEscapeLetters.find(content.size() > 1 ? content[1] : '\0');
               known != std::string_view::npos) {
      into[size++] = kEscapedBytes[known];
      content.remove_prefix(2);
    } else {
      result.badEscape = content.data();
      break;
    }
  }
  result.text = {into, size};
  return result;
}

}  // namespace graft::core::json
