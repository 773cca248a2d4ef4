#include "formats/json/tokens.h"

#include <format>

#include "diagnostics/fail.h"

namespace graft::core::json {
namespace {

// For what people write by hand, and programs that are lax.
const char* likelyMend(std::string_view found, char before) {
  const char first = found.front();
  const bool closes = first == '}' || first == ']';
  if (closes) return before == ',' ? "JSON allows no comma before a closing bracket" : "";
  if (first == '\'') return "JSON's strings and keys are in double quotes";
  if (first == '/' || first == '#') return "JSON has no comments";
  if (first == '`') return "take away the Markdown fence around the data";
  if (first == '<') return "if this is XML, say --from xml";
  if (first == '\0') return R"(if the text is UTF-16, say so, as in json(encoding = "UTF-16LE"))";
  if (found == "NaN" || found.ends_with("Infinity")) return "JSON has no such number: write null or a string";
  if (found == "True" || found == "False" || found == "None") return "JSON's words are true, false and null";
  if (first == ',' || first == ':') return "";
  if (before != ',' && before != ':' && before != '[' && before != '{')
    return before == '\0' ? "" : "a comma may be missing";
  if (first == '0' || first == '+' || first == '.')
    return "a JSON number looks like 7, -0.5 or 1e3; a code is a string";
  return "";
}

}  // namespace

bool Tokens::start(std::string_view text, const char* cut, Arena& arena) {
  text = index_.build(text);
  text_ = resumedUntil_ = text.data();
  next_ = index_.offsets();
  textEnd_ = text.data() + text.size();
  cut_ = cut;
  arena_ = &arena;
  endAt(textEnd_);
  findBackslash(text_);
  return !index_.fault;
}

void Tokens::findBackslash(const char* from) { backslash_ = findByte(from, textEnd_, '\\'); }

Scalar Tokens::stringWithEscapes(std::string_view content) {
  findBackslash(content.data() + content.size());
  const Unescaped result = unescape(content, arena_->allocate(content.size()));
  if (result.badEscape != nullptr) {
    throw Malformed{result.badEscape, "a string has an escape that JSON does not", R"(write a backslash as \\)"};
  }
  if (!result.halfCharacter) return {NodeKind::Text, result.text};
  return {NodeKind::Broken, R"(the string has half a character: an escape from \uD800 to \uDFFF without its partner)"};
}

void Tokens::skipValue() {
  const char first = peek();
  if (first == '{') {
    for (bool more = enter('}'); more; more = advance('}')) {
      key();
      skipValue();
    }
  } else if (first == '[') {
    for (bool more = enter(']'); more; more = advance(']')) skipValue();
  } else {
    scalar();
  }
}

void Tokens::fail(const char* expected, const char* hint) const {
  if (atEnd() && index_.fault) throw Malformed(*index_.fault);
  const bool first = next_ == first_;
  if (atEnd()) {
    throw Malformed{first ? end_ : takenEnd(), std::format("expected {}, but the text ends", expected),
                    first ? "" : "it may have been cut short", true};
  }
  std::string_view found(at(), std::min(text_ + next_[1], end_) - at());
  while (isSpace(found.back())) found.remove_suffix(1);
  if (at() >= cut_) found = ",";
  // An earlier batch ended at a comma.
  const bool afterCut = !first && text_ + next_[-1] < resumedUntil_;
  const char before = afterCut ? ',' : first ? '\0' : text_[next_[-1]];
  const std::string shown = quotedText(found);
  throw Malformed{at(), std::format("expected {}, but found `{}`", expected, shown.substr(1, shown.rfind('"') - 1)),
                  hint != nullptr && (found == "{" || found == "[") ? hint : likelyMend(found, before)};
}

void Tokens::failTooDeep() const {
  throw Malformed{at(), std::format("objects and arrays are nested more than {} deep", limits::kNesting)};
}

}  // namespace graft::core::json
