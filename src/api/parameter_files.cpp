// Parameters from `name=value` lines, as people write them and as Java's Properties.store does.
#include <unicode/unistr.h>

#include <algorithm>

#include "graft/tools.h"
#include "io/decoding.h"
#include "values/ascii.h"

namespace graft {
namespace {

using core::ascii::trimmed;

// The length of the run of `\uXXXX` at the start of the text. A run is decoded as one, since two make a surrogate pair.
std::size_t unicodeEscapes(std::string_view text) {
  constexpr std::size_t kLength = 6;
  std::size_t end = 0;
  while (text.substr(end).starts_with("\\u") &&
         std::min(text.find_first_not_of("0123456789abcdefABCDEF", end + 2), text.size()) >= end + kLength) {
    end += kLength;
  }
  return end;
}

// A backslash before anything but punctuation or `uXXXX` stays, so that `in\new` and `\d+` mean what they say.
std::string unescaped(std::string_view text) {
  std::string value;
  while (!text.empty()) {
    if (const std::size_t length = unicodeEscapes(text)) {
      icu::UnicodeString::fromUTF8(text.substr(0, length)).unescape().toUTF8String(value);
      text.remove_prefix(length);
      continue;
    }
    if (text.starts_with('\\') && text.find_first_of("\\:=#! ", 1) == 1) text.remove_prefix(1);
    value += text.front();
    text.remove_prefix(1);
  }
  return value;
}

}  // namespace

Parameters readParameters(const std::string& path) {
  const std::string bytes = readText(path);
  const std::string text = core::readAll(*core::decodeText(core::memoryInput(path, bytes)->open(), {}));
  Parameters parameters;
  Place place{path};
  const auto refuse = [&place](const char* message, const char* hint) {
    throw Error(Fault::Definition, Diagnostic{.place = place, .message = message, .hint = hint});
  };
  for (std::size_t begin = 0; begin < text.size();) {
    const std::size_t end = std::min(text.find_first_of("\r\n", begin), text.size());
    const std::string_view line = trimmed(std::string_view(text).substr(begin, end - begin));
    begin = end + (text.compare(end, 2, "\r\n") == 0 ? 2 : 1);
    ++place.line;
    if (line.empty() || line.front() == '#' || line.front() == '!') continue;
    if (core::findInvalidUtf8(line) != std::string_view::npos)
      refuse("the line is not UTF-8", "save the file as UTF-8");
    const std::size_t equals = line.find('=');
    if (equals == std::string_view::npos || equals == 0) refuse("the line sets no parameter", "write name=value");
    parameters[std::string(trimmed(line.substr(0, equals)))] = unescaped(trimmed(line.substr(equals + 1)));
  }
  return parameters;
}

}  // namespace graft
