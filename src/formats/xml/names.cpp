#include "formats/xml/names.h"

#include <algorithm>
#include <charconv>
#include <format>
#include <map>

#include "formats/xml/characters.h"

namespace graft::core::xml {
namespace {

constexpr std::string_view kEscapedEmpty = "_x_";

bool startsName(char32_t c) {
  if (c < 0x80) return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_' || c == ':';
  return (c >= 0xC0 && c <= 0x2FF && c != 0xD7 && c != 0xF7) || (c >= 0x370 && c <= 0x1FFF && c != 0x37E) ||
         c == 0x200C || c == 0x200D || (c >= 0x2070 && c <= 0x218F) || (c >= 0x2C00 && c <= 0x2FEF) ||
         (c >= 0x3001 && c <= 0xD7FF) || (c >= 0xF900 && c <= 0xFDCF) || (c >= 0xFDF0 && c <= 0xFFFD) ||
         (c >= 0x10000 && c <= 0xEFFFF);
}

bool continuesName(char32_t c) {
  return startsName(c) || (c >= '0' && c <= '9') || c == '-' || c == '.' || c == 0xB7 || (c >= 0x300 && c <= 0x36F) ||
         c == 0x203F || c == 0x2040;
}

// As an attribute, `xmlns` would declare a namespace.
bool isUsable(std::string_view name) { return isLocalName(name) && name != "xmlns"; }

std::string escapeCharacters(std::string_view name) {
  if (name.empty()) return std::string(kEscapedEmpty);
  std::string escaped;
  for (const char* at = name.begin(); at < name.end();) {
    const char* const begin = at;
    const char32_t c = takeCharacter(at, name.end());
    const bool fits = begin == name.begin() ? startsName(c) && name != "xmlns" : continuesName(c);
    if (fits && c != ':' && !(c == '_' && at < name.end() && *at == 'x')) {
      escaped.append(begin, at);
    } else {
      escaped += std::format("_x{:04X}_", static_cast<std::uint32_t>(c));
    }
  }
  return escaped;
}

std::string unescapeCharacters(std::string_view name) {
  if (name == kEscapedEmpty) return {};
  std::string plain;
  while (!name.empty()) {
    std::uint32_t c = 0;
    const char* end = name.starts_with("_x") ? std::from_chars(name.begin() + 2, name.end(), c, 16).ptr : name.end();
    if (end < name.end() && *end == '_' && c <= 0x10FFFF && (c < 0xD800 || c > 0xDFFF)) {
      char bytes[4];
      plain.append(bytes, putCharacter(bytes, c));
      name.remove_prefix(end + 1 - name.begin());
    } else {
      plain += name.front();
      name.remove_prefix(1);
    }
  }
  return plain;
}

// Whether escapeName gives this name for another.
bool isEscaped(std::string_view name) {
  if (!name.contains("_x")) return false;
  const std::string plain = unescapeCharacters(name);
  return plain != name && escapeCharacters(plain) == name && needsEscaping(plain);
}

std::string readableName(std::string_view name) {
  std::string readable;
  for (const char* at = name.begin(); at < name.end();) {
    const char* const begin = at;
    const char32_t c = takeCharacter(at, name.end());
    readable += continuesName(c) && c != ':' ? std::string(begin, at) : "_";
  }
  return isUsable(readable) ? readable : '_' + readable;
}

}  // namespace

const char* endOfName(const char* begin, const char* end) {
  const char* at = begin;
  while (at < end) {
    const char* next = at;
    const char32_t c = takeCharacter(next, end);
    if (!(at == begin ? startsName(c) : continuesName(c))) break;
    at = next;
  }
  return at;
}

bool isLocalName(std::string_view text) {
  return !text.empty() && endOfName(text.begin(), text.end()) == text.end() && !text.contains(':');
}

bool needsEscaping(std::string_view name) { return !isUsable(name) || isEscaped(name); }

std::string escapeName(std::string_view name) {
  return needsEscaping(name) ? escapeCharacters(name) : std::string(name);
}

std::string unescapeName(std::string_view name) {
  return isEscaped(name) ? unescapeCharacters(name) : std::string(name);
}

std::string_view writtenUri(const Element& element) {
  if (!element.uris.empty()) return element.uris.front();
  return element.prefix == "xml" ? kXmlUri : std::string_view();
}

std::string ownName(const Element& element) {
  return element.prefix.empty() || !writtenUri(element).empty() ? element.local : element.prefix + ':' + element.local;
}

std::vector<std::string> xmlNames(const std::vector<const Element*>& siblings) {
  std::vector<std::string> names;
  std::vector<std::size_t> unfit;
  for (const Element* sibling : siblings) {
    names.push_back(ownName(*sibling));
    const bool fits = sibling->attribute ? isUsable(names.back()) : isLocalName(names.back());
    if (fits || sibling->wildcard) continue;
    unfit.push_back(names.size() - 1);
    names.back() = readableName(names.back());
  }
  if (unfit.empty()) return names;
  std::map<std::string, int> uses;
  for (const std::string& name : names) ++uses[name];
  for (const std::size_t i : unfit) {
    if (uses[names[i]] == 1) continue;
    names[i] = escapeCharacters(ownName(*siblings[i]));
    while (uses[names[i]]++ > 0) names[i] += '_';
  }
  return names;
}

}  // namespace graft::core::xml
