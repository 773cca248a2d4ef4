// Where a piece of markup ends, and the parts of a tag. Nothing here judges more than it must to find them.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace graft::core::xml {

constexpr std::string_view kSpaces = " \t\r\n";
constexpr std::string_view kCdataOpening = "<![CDATA[";

inline bool isSpace(char byte) { return byte == ' ' || byte == '\n' || byte == '\t' || byte == '\r'; }
inline bool isBlank(std::string_view text) { return text.find_first_not_of(kSpaces) == std::string_view::npos; }
inline std::string_view textBetween(const char* begin, const char* end) {
  return {begin, static_cast<std::size_t>(end - begin)};
}
inline const char* skipSpaces(const char* from, const char* end) {
  while (from < end && isSpace(*from)) ++from;
  return from;
}

// Something that makes a document malformed. It is thrown inside this folder, and leaves it as an Error with a place.
struct Flaw {
  const char* at = nullptr;
  std::string message;
  std::string hint;
};

struct Markup {
  enum class Kind {
    StartTag,
    EmptyTag,
    EndTag,
    Comment,
    Cdata,
    Instruction,
    Unfinished,  // the text ends first
    Malformed,   // a tag with a `<` inside, which is at `end`, or a `<!` that starts neither a comment nor CDATA
  };
  Kind kind;
  const char* end;

  bool whole() const { return kind < Kind::Unfinished; }
};

// `begin` is at a `<`.
Markup scanMarkup(const char* begin, const char* end);

// The name in a start tag or an end tag, with its prefix.
std::string_view tagName(std::string_view tag);

struct RawAttribute {
  std::string_view name;
  std::string_view value;  // as it stands between the quotes
};

// Takes ` name="value"` off the front of `rest`. False, with `rest` unchanged, if that is not what comes next.
bool takeAttribute(std::string_view& rest, RawAttribute& attribute);

}  // namespace graft::core::xml
