// Splits a structure, map or job into words.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "diagnostics/source_text.h"

namespace graft::core {

struct Token {
  // Invalid stands where the lexer has reported a mistake.
  enum class Kind : std::uint8_t { Name, Variable, Number, Text, Symbol, Comment, LineEnd, Invalid, End };

  Kind kind = Kind::End;
  bool quoted = false;  // a Name with backticks, which is never a keyword
  bool spaced = false;  // follows a space, or starts its line
  Span span;
  std::string text;  // without quotes, escapes and a variable's `$`; empty for a Comment

  // Whether this is that symbol or keyword.
  bool is(std::string_view word) const {
    return (kind == Kind::Symbol || kind == Kind::Name) && !quoted && text == word;
  }
};

// The last token is End.
std::vector<Token> tokenize(const SourceText& source, Mistakes& mistakes);

// The bytes of the plain name, without `@` or prefix, that `text` starts with; 0 if there is none.
std::size_t plainNameLength(std::string_view text);
// Whether an element of this name needs backticks in an expression.
bool isReservedWord(std::string_view name);

}  // namespace graft::core
