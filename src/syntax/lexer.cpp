#include "syntax/lexer.h"

#include <unicode/uchar.h>
#include <unicode/utf16.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <format>

#include "diagnostics/fail.h"
#include "diagnostics/limits.h"
#include "values/ascii.h"

namespace graft::core {
namespace {

using Kind = Token::Kind;
using ascii::isDigit;

struct Character {
  UChar32 code;  // negative if the bytes are not UTF-8
  std::size_t size;
};

Character firstCharacter(std::string_view text) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  const int available = static_cast<int>(std::min<std::size_t>(text.size(), U8_MAX_LENGTH));
  int size = 0;
  UChar32 code = 0;
  U8_NEXT(bytes, size, available, code);  // NOLINT(bugprone-*): the macro is ICU's
  return {code, static_cast<std::size_t>(size)};
}

void appendCharacter(std::string& out, UChar32 code) {
  std::array<char, U8_MAX_LENGTH> bytes{};
  std::size_t size = 0;
  U8_APPEND_UNSAFE(bytes, size, code);
  out.append(bytes.data(), size);
}

bool isLineEnd(char letter) { return letter == '\n' || letter == '\r'; }

std::string hintForCharacter(UChar32 code) {
  if (code == '!') return "write `not`, or `!=`";
  if (code == '|') return "write `or`; to join text, `&`";
  if (code == '?') return "write IfThenElse(test, a, b); an optional element is `0..1`";
  if (code == ':') return "a colon stands only after a namespace's prefix; other names go in backticks";
  if (code == '$') return "a variable is `$` and a name";
  if (code == '@') return "an attribute is `@` and a name";
  if (u_hasBinaryProperty(code, UCHAR_QUOTATION_MARK) != 0) return "text goes in straight quotes: \"...\"";
  return "a name with such a character goes in backticks";
}

class Lexer {
 public:
  Lexer(const SourceText& source, Mistakes& mistakes) : source_(source), text_(source.text), mistakes_(mistakes) {}

  std::vector<Token> run() {
    std::vector<Token> tokens;
    if (text_.starts_with("\xEF\xBB\xBF")) at_ = 3;
    bool startsLine = true;
    const bool readable = checkEncoding();
    while (readable && mistakeCount_ < limits::kMistakes) {
      const bool spaced = skipSpaces();
      if (at_ == text_.size()) break;
      Token& token = tokens.emplace_back();
      const std::size_t begin = at_;
      token.spaced = spaced || startsLine;
      token.kind = read(token);
      token.span = spanFrom(begin);
      startsLine = token.kind == Kind::LineEnd;
    }
    if (!readable) tokens.push_back({.kind = Kind::Invalid, .span = spanFrom(at_)});
    tokens.push_back({.spaced = true, .span = spanFrom(at_)});
    return tokens;
  }

 private:
  char peek(std::size_t ahead = 0) const { return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0'; }
  std::string_view rest(std::size_t ahead = 0) const { return text_.substr(at_ + ahead); }
  Span spanFrom(std::size_t begin) const {
    return {&source_, static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(at_)};
  }
  Kind refuse(std::size_t begin, std::string message, std::string hint = {}) {
    ++mistakeCount_;
    mistakes_.add(spanFrom(begin), std::move(message), std::move(hint));
    return Kind::Invalid;
  }

  bool checkEncoding() {
    for (std::size_t i = 0; i < text_.size(); ++i) {
      if (static_cast<signed char>(text_[i]) > 0) continue;
      const Character character = firstCharacter(text_.substr(i));
      if (character.code <= 0) {
        const auto offset = static_cast<std::uint32_t>(i);
        mistakes_.add({.place = Span{&source_, offset, offset}.place(),
                       .message = "this is not UTF-8 text",
                       .hint = "save the file as UTF-8"});
        return false;
      }
      i += character.size - 1;
    }
    return true;
  }

  // Text pasted from a web page has no-break spaces.
  bool skipSpaces() {
    const std::size_t begin = at_;
    while (true) {
      if (peek() == ' ' || peek() == '\t') {
        ++at_;
      } else if (peek() == '\xC2' && peek(1) == '\xA0') {
        at_ += 2;
      } else {
        return at_ != begin;
      }
    }
  }

  Kind read(Token& token) {
    const char first = peek();
    if (isLineEnd(first)) {
      at_ += first == '\r' && peek(1) == '\n' ? 2 : 1;
      return Kind::LineEnd;
    }
    if (first == '#') {
      while (at_ < text_.size() && !isLineEnd(peek())) ++at_;
      return Kind::Comment;
    }
    if (first == '"' || first == '\'') return readQuoted(token.text) ? Kind::Text : Kind::Invalid;
    if (isDigit(first)) return readNumber(token);
    if (first == '$' && startsName(1)) {
      ++at_;
      return readNamePart(token) ? Kind::Variable : Kind::Invalid;
    }
    if (startsName(first == '@' ? 1 : 0)) return readName(token);
    return readSymbol(token);
  }

  bool startsName(std::size_t ahead) const { return peek(ahead) == '`' || plainNameLength(rest(ahead)) > 0; }

  Kind readName(Token& token) {
    if (peek() == '@') token.text += text_[at_++];
    if (!readNamePart(token)) return Kind::Invalid;
    if (peek() != ':' || !startsName(1)) return Kind::Name;
    token.text += text_[at_++];
    return readNamePart(token) ? Kind::Name : Kind::Invalid;
  }

  bool readNamePart(Token& token) {
    if (peek() == '`') {
      token.quoted = true;
      return readQuoted(token.text);
    }
    const std::size_t length = plainNameLength(rest());
    token.text += text_.substr(at_, length);
    at_ += length;
    return true;
  }

  void skipDigits() {
    while (isDigit(peek())) ++at_;
  }

  Kind readNumber(Token& token) {
    const std::size_t begin = at_;
    skipDigits();
    if (peek() == '.' && isDigit(peek(1))) {
      ++at_;
      skipDigits();
    }
    const std::size_t sign = peek(1) == '+' || peek(1) == '-' ? 1 : 0;
    if ((peek() == 'e' || peek() == 'E') && isDigit(peek(1 + sign))) {
      at_ += 1 + sign;
      skipDigits();
    }
    const std::size_t letters = plainNameLength(rest());
    at_ += letters;
    token.text = text_.substr(begin, at_ - begin);
    if (letters == 0) return Kind::Number;
    return refuse(begin, "this is neither a number nor a name",
                  std::format("a name that starts with a digit goes in backticks: `{}`", token.text));
  }

  bool readQuoted(std::string& out) {
    const std::size_t begin = at_;
    const char quote = text_[at_++];
    const std::size_t mistakesBefore = mistakeCount_;
    while (peek() != quote) {
      if (at_ == text_.size() || isLineEnd(peek())) {
        refuse(begin, std::format("this {} is not closed on its line", quote == '`' ? "name" : "text"),
               std::format("end it with {}", quote));
        return false;
      }
      if (peek() == '\\' && quote != '\'' && mistakeCount_ == mistakesBefore) {
        readEscape(out);
      } else {
        out += text_[at_++];
      }
    }
    ++at_;
    return mistakeCount_ == mistakesBefore;
  }

  void readEscape(std::string& out) {
    constexpr std::string_view kLetters = "\"\\/`bfnrt";
    constexpr std::string_view kMeanings = "\"\\/`\b\f\n\r\t";
    const std::size_t begin = at_;
    if (const std::size_t found = kLetters.find(peek(1)); found != std::string_view::npos) {
      out += kMeanings[found];
      at_ += 2;
      return;
    }
    UChar32 code = readCodeUnit();
    if (U16_IS_LEAD(code)) {
      const UChar32 trail = readCodeUnit();
      if (U16_IS_TRAIL(trail)) code = U16_GET_SUPPLEMENTARY(code, trail);
    }
    if (code < 0) {
      ++at_;
      refuse(begin, "this backslash starts no escape", R"(write \\, or use 'single quotes', which have no escapes)");
    } else if (U_IS_SURROGATE(code)) {
      refuse(begin, "this escape is half of a surrogate pair");
    } else {
      appendCharacter(out, code);
    }
  }

  // `\uXXXX`, or -1.
  UChar32 readCodeUnit() {
    if (!rest().starts_with("\\u") || rest().size() < 6) return -1;
    const char* digits = text_.data() + at_ + 2;
    std::uint16_t unit = 0;
    if (std::from_chars(digits, digits + 4, unit, 16).ptr != digits + 4) return -1;
    at_ += 6;
    return unit;
  }

  Kind readSymbol(Token& token) {
    static constexpr std::array<std::string_view, 7> kPairs = {"..", "//", "==", "!=", "<=", ">=", "@*"};
    const std::size_t begin = at_;
    const std::string_view pair = text_.substr(at_, 2);
    if (pair == "&&" || pair == "||" || pair == "<>") {
      at_ += 2;
      const std::string_view meant = pair == "&&" ? "and" : pair == "||" ? "or" : "!=";
      return refuse(begin, std::format("there is no operator `{}`", pair), std::format("write `{}`", meant));
    }
    if (std::ranges::contains(kPairs, pair)) {
      token.text = pair;
    } else if (std::string_view("{}()[],;=<>&+-*/%.").contains(peek())) {
      token.text = peek();
    } else {
      const Character character = firstCharacter(rest());
      at_ += character.size;
      return refuse(
          begin, std::format("unexpected character {} (U+{:04X})", quotedText(spanFrom(begin).text()), character.code),
          hintForCharacter(character.code));
    }
    at_ += token.text.size();
    return Kind::Symbol;
  }

  const SourceText& source_;
  std::string_view text_;
  Mistakes& mistakes_;
  std::size_t at_ = 0;
  std::size_t mistakeCount_ = 0;
};

}  // namespace

std::vector<Token> tokenize(const SourceText& source, Mistakes& mistakes) { return Lexer(source, mistakes).run(); }

std::size_t plainNameLength(std::string_view text) {
  std::size_t length = 0;
  while (length < text.size()) {
    const char letter = text[length];
    if (ascii::isLower(letter) || ascii::isUpper(letter) || letter == '_' ||
        (length > 0 && (isDigit(letter) || letter == '-' || letter == '.'))) {
      ++length;
      continue;
    }
    const Character character = firstCharacter(text.substr(length));
    const UProperty property = length == 0 ? UCHAR_XID_START : UCHAR_XID_CONTINUE;
    if (character.code < 0x80 || u_hasBinaryProperty(character.code, property) == 0) break;
    length += character.size;
  }
  return length;
}

bool isReservedWord(std::string_view name) {
  static constexpr std::array<std::string_view, 7> kWords = {"true", "false", "null", "and", "or", "not", "for"};
  return std::ranges::contains(kWords, name);
}

}  // namespace graft::core
