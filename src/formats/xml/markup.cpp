#include "formats/xml/markup.h"

#include "values/lanes.h"

namespace graft::core::xml {
namespace {

using Kind = Markup::Kind;

Markup scanUntil(Kind kind, std::string_view text, std::size_t from, std::string_view closer) {
  const std::size_t found = text.find(closer, from);
  if (found == std::string_view::npos) return {Kind::Unfinished, text.end()};
  return {kind, text.data() + found + closer.size()};
}

Markup scanTag(const char* begin, const char* end) {
  const bool closes = begin[1] == '/';
  for (const char* at = begin + 1;; ++at) {
    at = closes ? findAny<'>', '<'>(at, end) : findAny<'>', '<', '"', '\''>(at, end);
    if (at < end && *at == '>')
      return {closes ? Kind::EndTag : at[-1] == '/' ? Kind::EmptyTag : Kind::StartTag, at + 1};
    if (at < end && *at != '<') at = *at == '"' ? findAny<'"', '<'>(at + 1, end) : findAny<'\'', '<'>(at + 1, end);
    if (at == end) return {Kind::Unfinished, end};
    if (*at == '<') return {Kind::Malformed, at};
  }
}

const char* skipName(const char* from, const char* end) {
  return findAny<' ', '\t', '\r', '\n', '/', '>', '='>(from, end);
}

}  // namespace

Markup scanMarkup(const char* begin, const char* end) {
  const std::string_view text = textBetween(begin, end);
  if (text.size() < 2) return {Kind::Unfinished, end};
  if (text[1] == '?') return scanUntil(Kind::Instruction, text, 2, "?>");
  if (text[1] != '!') return scanTag(begin, end);
  if (text.starts_with("<!--")) return scanUntil(Kind::Comment, text, 4, "-->");
  if (text.starts_with(kCdataOpening)) return scanUntil(Kind::Cdata, text, kCdataOpening.size(), "]]>");
  if (text == "<!-" || kCdataOpening.starts_with(text)) return {Kind::Unfinished, end};
  return {Kind::Malformed, begin + 2};
}

std::string_view tagName(std::string_view tag) {
  tag.remove_prefix(tag.starts_with("</") ? 2 : 1);
  return textBetween(tag.begin(), skipName(tag.begin(), tag.end()));
}

bool takeAttribute(std::string_view& rest, RawAttribute& attribute) {
  const char* const end = rest.end();
  const char* const name = skipSpaces(rest.begin(), end);
  const char* const nameEnd = skipName(name, end);
  const char* const equals = skipSpaces(nameEnd, end);
  if (name == rest.begin() || name == nameEnd || equals == end || *equals != '=') return false;
  const char* const quote = skipSpaces(equals + 1, end);
  if (quote == end || (*quote != '"' && *quote != '\'')) return false;
  const char* const close = *quote == '"' ? findAny<'"'>(quote + 1, end) : findAny<'\''>(quote + 1, end);
  if (close == end) return false;
  attribute = {textBetween(name, nameEnd), textBetween(quote + 1, close)};
  rest = textBetween(close + 1, end);
  return true;
}

}  // namespace graft::core::xml
