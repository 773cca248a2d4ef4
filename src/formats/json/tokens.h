// JSON's grammar, over an index of tokens. Whatever is taken or skipped is checked, and throws Malformed.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "diagnostics/limits.h"
#include "formats/json/strings.h"
#include "formats/json/token_index.h"
#include "structures/node.h"

namespace graft::core::json {

struct Scalar {
  NodeKind kind;  // Text, Number, Boolean or Null; Broken for a string with half a character
  std::string_view text;
};

class Tokens {
 public:
  // The text must be followed by a Buffer's padding. From `cut` on it is the brackets that stand in for a comma and the
  // rest of the document. False if the text has a fault that no token can pass.
  bool start(std::string_view text, const char* cut, Arena& arena);
  // Makes the tokens end at `end` for now, as they do at the end of a line.
  void endAt(const char* end) {
    first_ = next_;
    end_ = end;
    depth_ = 0;
  }
  void skipToEnd() {
    while (!atEnd()) ++next_;
  }

  // Where the next token starts, or the end.
  const char* at() const { return std::min(text_ + *next_, end_); }
  bool atEnd() const { return text_ + *next_ >= end_; }
  // The next token's first byte.
  char peek() const { return atEnd() ? '\0' : text_[*next_]; }
  // Just past the latest token that was taken.
  const char* takenEnd() const {
    const char* end = at();
    while (isSpace(end[-1])) --end;
    return end;
  }
  void expectEnd(const char* hint) const {
    if (!atEnd() || index_.fault) fail("nothing more after the value", hint);
  }

  // At an opening bracket: takes it, and is true if an item follows. If not, it takes the closing one too.
  bool enter(char closer) {
    if (++depth_ > limits::kNesting) failTooDeep();
    const char* opener = at();
    ++next_;
    if (peek() != closer) return true;
    if (opener < resumedUntil_ || at() >= cut_) fail(closer == '}' ? kKey : kValue);
    leave();
    return false;
  }
  // After an item: takes the comma and is true, or takes the closing bracket.
  bool advance(char closer) {
    const char next = peek();
    if (next == ',') {
      ++next_;
      return true;
    }
    if (next != closer) fail(closer == '}' ? "`,` or `}`" : "`,` or `]`");
    leave();
    return false;
  }
  // Brackets before `end` were opened in an earlier batch, so a comma stood after them and an item must follow.
  void resumeUntil(const char* end) { resumedUntil_ = end; }

  // Takes a key and its colon.
  std::string_view key() {
    if (peek() != '"') fail(kKey);
    const char* begin = at();
    const Scalar key = string();
    if (key.kind == NodeKind::Broken) throw Malformed{begin, std::string(key.text)};
    colon();
    return key.text;
  }
  // The same if the key is spelled exactly so, quotes included; else it takes nothing. Both are padded.
  bool takeKey(const char* spelled, std::size_t size) {
    const char* begin = at();
    if (end_ - begin < static_cast<std::ptrdiff_t>(size) || !sameBytes(begin, spelled, size)) return false;
    ++next_;
    colon();
    return true;
  }

  [[gnu::always_inline]] Scalar scalar() {
    const char first = peek();
    if (first == '"') return string();
    if (atEnd()) fail(kValue);
    const char* begin = at();
    ++next_;
    const std::string_view word(begin, takenEnd() - begin);
    if (isNumber(word)) return {NodeKind::Number, word};
    if (word == "true" || word == "false") return {NodeKind::Boolean, word};
    if (word == "null") return {NodeKind::Null, {}};
    --next_;
    fail(kValue);
  }
  void skipValue();

 private:
  static constexpr const char* kKey = "a key in double quotes";
  static constexpr const char* kValue = "a value";

  static bool sameBytes(const char* left, const char* right, std::size_t size) {
    for (;; left += 8, right += 8, size -= 8) {
      std::uint64_t words[2];
      std::memcpy(&words[0], left, 8);
      std::memcpy(&words[1], right, 8);
      const std::uint64_t difference = littleEndian(words[0] ^ words[1]);
      if (size <= 8) return difference << (64 - 8 * size) == 0;
      if (difference != 0) return false;
    }
  }
  static std::uint64_t littleEndian(std::uint64_t word) {
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? word : std::byteswap(word);
  }

  static bool isNumber(std::string_view word) {
    const char* next = word.data();
    const char* end = next + word.size();
    const auto takeDigits = [&] {
      const char* first = next;
      while (next < end && *next >= '0' && *next <= '9') ++next;
      return next != first;
    };
    if (*next == '-') ++next;
    if (next < end && *next == '0') {
      ++next;
    } else if (!takeDigits()) {
      return false;
    }
    if (next < end && *next == '.') {
      ++next;
      if (!takeDigits()) return false;
    }
    if (next == end) return true;
    if (*next != 'e' && *next != 'E') return false;
    if (++next < end && (*next == '+' || *next == '-')) ++next;
    return takeDigits() && next == end;
  }

  // Whatever follows a closing quote starts a token, so the quote is the last byte before that which is no space.
  Scalar string() {
    const char* begin = at() + 1;
    ++next_;
    const std::string_view content(begin, takenEnd() - 1 - begin);
    if (backslash_ < begin + content.size()) return stringWithEscapes(content);
    return {NodeKind::Text, content};
  }
  Scalar stringWithEscapes(std::string_view content);
  void findBackslash(const char* from);

  void colon() {
    if (peek() != ':') fail("`:` after the key");
    ++next_;
  }
  void leave() {
    ++next_;
    --depth_;
  }
  [[noreturn]] void fail(const char* expected, const char* hint = nullptr) const;
  [[noreturn]] void failTooDeep() const;

  const char* text_ = nullptr;
  const std::uint32_t* first_ = nullptr;
  const std::uint32_t* next_ = nullptr;
  const char* end_ = nullptr;
  const char* textEnd_ = nullptr;
  const char* resumedUntil_ = nullptr;
  const char* cut_ = nullptr;
  const char* backslash_ = nullptr;  // no string that is yet to be taken has one before this
  std::size_t depth_ = 0;
  Arena* arena_ = nullptr;
  TokenIndex index_;
};

}  // namespace graft::core::json
