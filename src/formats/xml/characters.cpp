#include "formats/xml/characters.h"

#include <unicode/utf8.h>

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <utility>

#include "formats/xml/markup.h"
#include "formats/xml/names.h"
#include "values/buffer.h"
#include "values/lanes.h"

namespace graft::core::xml {
namespace {

Reference scanNumber(const char* digits, const char* end) {
  const bool hexadecimal = digits < end && *digits == 'x';
  std::uint32_t number = UINT32_MAX;
  const auto read = std::from_chars(digits + (hexadecimal ? 1 : 0), end, number, hexadecimal ? 16 : 10);
  if (read.ec == std::errc::invalid_argument || read.ptr == end || *read.ptr != ';') return {};
  return {Reference::Kind::Character, read.ptr + 1, number};
}

// Writes the character that the reference at `at` stands for, and gives the reference's end.
const char* decodeReference(char*& to, const char* at, const char* end) {
  const Reference reference = scanReference(at, end);
  const bool known = reference.kind == Reference::Kind::Character && isXmlCharacter(reference.character);
  to = putCharacter(to, known ? reference.character : '&');
  return known ? reference.end : at + 1;
}

const char* skipLineEnd(const char* at, const char* end) {
  return at + (*at == '\r' && at + 1 < end && at[1] == '\n' ? 2 : 1);
}

char* decodeCdata(char* to, const char* at, const char* end) {
  while (true) {
    const char* const stop = findAny<'\r'>(at, end);
    to = Buffer::copyBytes(to, textBetween(at, stop));
    if (stop == end) return to;
    *to++ = '\n';
    at = skipLineEnd(stop, end);
  }
}

}  // namespace

char32_t takeCharacter(const char*& at, const char* end) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(at);
  const auto available = static_cast<std::int32_t>(std::min<std::ptrdiff_t>(end - at, U8_MAX_LENGTH));
  std::int32_t size = 0;
  UChar32 c = 0;
  U8_NEXT(bytes, size, available, c);
  at += size;
  return c;
}

char* putCharacter(char* to, char32_t c) {
  std::int32_t size = 0;
  U8_APPEND_UNSAFE(to, size, c);
  return to + size;
}

Reference scanReference(const char* begin, const char* end) {
  static constexpr std::pair<std::string_view, char32_t> kPredefined[] = {
      {"&amp;", '&'}, {"&lt;", '<'}, {"&gt;", '>'}, {"&quot;", '"'}, {"&apos;", '\''}};
  const std::string_view text = textBetween(begin, end);
  if (text.starts_with("&#")) return scanNumber(begin + 2, end);
  for (const auto& [spelling, character] : kPredefined) {
    if (text.starts_with(spelling)) return {Reference::Kind::Character, begin + spelling.size(), character};
  }
  const char* const nameEnd = endOfName(begin + 1, end);
  if (nameEnd == begin + 1 || nameEnd == end || *nameEnd != ';') return {};
  return {Reference::Kind::Entity, nameEnd + 1, 0, textBetween(begin + 1, nameEnd)};
}

char* decodeContent(char* to, std::string_view source) {
  const char* const end = source.end();
  for (const char* at = source.begin();;) {
    const char* const stop = findAny<'&', '\r', '<'>(at, end);
    to = Buffer::copyBytes(to, textBetween(at, stop));
    if (stop == end) return to;
    if (*stop == '&') {
      at = decodeReference(to, stop, end);
    } else if (*stop == '\r') {
      *to++ = '\n';
      at = skipLineEnd(stop, end);
    } else {
      const Markup markup = scanMarkup(stop, end);
      if (markup.kind == Markup::Kind::Cdata) to = decodeCdata(to, stop + kCdataOpening.size(), markup.end - 3);
      at = markup.end;
    }
  }
}

char* decodeAttribute(char* to, std::string_view source) {
  const char* const end = source.end();
  for (const char* at = source.begin();;) {
    const char* const stop = findAny<'&', '\r', '\n', '\t'>(at, end);
    to = Buffer::copyBytes(to, textBetween(at, stop));
    if (stop == end) return to;
    if (*stop == '&') {
      at = decodeReference(to, stop, end);
    } else {
      *to++ = ' ';
      at = skipLineEnd(stop, end);
    }
  }
}

}  // namespace graft::core::xml
