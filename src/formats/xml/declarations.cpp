#include "formats/xml/declarations.h"

#include "formats/xml/markup.h"
#include "formats/xml/names.h"
#include "values/ascii.h"
#include "values/lanes.h"

namespace graft::core::xml {
namespace {

constexpr std::size_t kNone = std::string_view::npos;
constexpr std::string_view kDeclarationOpening = "<?xml";
constexpr std::string_view kDoctypeOpening = "<!DOCTYPE";

bool isLetter(char byte) { return ascii::isUpper(byte) || ascii::isLower(byte); }

// Whether the text has only letters, digits and `others`.
bool hasOnly(std::string_view text, std::string_view others) {
  for (const char byte : text) {
    if (!isLetter(byte) && !ascii::isDigit(byte) && !others.contains(byte)) return false;
  }
  return true;
}

std::optional<std::string_view> takeNamed(std::string_view& rest, std::string_view name) {
  std::string_view after = rest;
  RawAttribute attribute;
  if (!takeAttribute(after, attribute) || attribute.name != name) return std::nullopt;
  rest = after;
  return attribute.value;
}

// The end of the DOCTYPE that `text` starts with, or null.
const char* endOfDoctype(std::string_view text) {
  const char* const end = text.end();
  bool inSubset = false;
  for (const char* at = text.begin() + 1; (at = findAny<'"', '\'', '[', ']', '<', '>'>(at, end)) < end;) {
    if (*at == '>' && !inSubset) return at + 1;
    if (*at == '[' || *at == ']') inSubset = *at == '[';
    if (*at == '"' || *at == '\'') {
      const std::size_t close = text.find(*at, at + 1 - text.begin());
      at = close == kNone ? end : text.begin() + close + 1;
    } else if (*at == '<' && (textBetween(at, end).starts_with("<!--") || textBetween(at, end).starts_with("<?"))) {
      at = scanMarkup(at, end).end;
    } else {
      ++at;
    }
  }
  return nullptr;
}

[[noreturn]] void failDoctype(const char* at) {
  throw Flaw{at, "the DOCTYPE is malformed here", R"(it reads <!DOCTYPE root>, or <!DOCTYPE root SYSTEM "file">)"};
}

// Takes spaces and a quoted text.
std::string_view takeLiteral(const char*& at, const char* end) {
  const char* const quote = skipSpaces(at, end);
  if (quote == at || (*quote != '"' && *quote != '\'')) failDoctype(quote);
  const std::string_view rest = textBetween(quote + 1, end);
  const std::string_view literal = rest.substr(0, rest.find(*quote));
  at = literal.end() + 1;
  return literal;
}

}  // namespace

bool startsWithXmlDeclaration(std::string_view text) {
  const std::size_t size = kDeclarationOpening.size();
  return text.starts_with(kDeclarationOpening) && text.size() > size && (isSpace(text[size]) || text[size] == '?');
}

std::string_view readXmlDeclaration(std::string_view declaration) {
  const auto fail = [](const char* at, const char* message) {
    throw Flaw{at, message, R"(a declaration reads <?xml version="1.0" encoding="UTF-8"?>)"};
  };
  std::string_view rest = textBetween(declaration.begin() + kDeclarationOpening.size(), declaration.end() - 2);
  const auto version = takeNamed(rest, "version");
  if (!version) fail(rest.begin(), "the XML declaration must start with the version");
  if (!version->starts_with("1.") || version->size() < 3 || version->find_first_not_of("0123456789", 2) != kNone) {
    fail(version->begin(), "this is not a version of XML");
  }
  const auto encoding = takeNamed(rest, "encoding");
  if (encoding && (encoding->empty() || !isLetter(encoding->front()) || !hasOnly(*encoding, "._-"))) {
    fail(encoding->begin(), "this is not the name of an encoding");
  }
  const auto standalone = takeNamed(rest, "standalone");
  if (standalone && standalone != "yes" && standalone != "no") fail(standalone->begin(), "`standalone` is yes or no");
  if (!isBlank(rest)) fail(skipSpaces(rest.begin(), rest.end()), "the XML declaration is malformed here");
  return encoding.value_or("");
}

std::optional<Doctype> readDoctype(std::string_view text) {
  const char* const end = endOfDoctype(text);
  if (end == nullptr) return std::nullopt;
  const char* const keywordEnd = text.begin() + kDoctypeOpening.size();
  const char* const name = skipSpaces(keywordEnd, end);
  Doctype doctype{textBetween(text.begin(), end), textBetween(name, endOfName(name, end))};
  if (name == keywordEnd || doctype.name.empty()) failDoctype(name);

  const char* at = skipSpaces(doctype.name.end(), end);
  const std::string_view keyword = textBetween(at, endOfName(at, end));
  if (keyword == "PUBLIC" || keyword == "SYSTEM") {
    at = keyword.end();
    if (keyword == "PUBLIC") {
      const std::string_view publicId = takeLiteral(at, end);
      if (!hasOnly(publicId, " \r\n-'()+,./:=?;!*#@$_%")) failDoctype(publicId.begin());
    }
    doctype.systemId = takeLiteral(at, end);
    at = skipSpaces(at, end);
  }
  doctype.hasSubset = *at == '[';
  if (!doctype.hasSubset && *at != '>') failDoctype(at);
  return doctype;
}

}  // namespace graft::core::xml
