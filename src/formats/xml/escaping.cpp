#include "formats/xml/escaping.h"

#include <format>
#include <string>

#include "diagnostics/fail.h"
#include "formats/xml/characters.h"
#include "formats/xml/markup.h"

namespace graft::core::xml {
namespace {

// A parser turns CR into LF, and in an attribute each of CR, LF and tab into a space.
std::string_view referenceFor(char byte, Within within) {
  const bool attribute = within == Within::Attribute;
  switch (byte) {
    case '&':
      return "&amp;";
    case '<':
      return "&lt;";
    case '>':
      return "&gt;";
    case '\r':
      return "&#13;";
    case '"':
      return attribute ? "&quot;" : "";
    case '\n':
      return attribute ? "&#10;" : "";
    case '\t':
      return attribute ? "&#9;" : "";
    default:
      return "";
  }
}

}  // namespace

void appendWithReferences(Buffer& out, std::string_view text, Within within) {
  for (const char* at = text.begin();;) {
    const char* stop = at;
    while (stop < text.end() && isOrdinary(*stop)) ++stop;
    out.append(textBetween(at, stop));
    if (stop == text.end()) return;
    at = stop;
    const char32_t c = takeCharacter(at, text.end());
    if (!isXmlCharacter(c)) {
      failValue(std::format("XML cannot hold the character U+{:04X}", static_cast<std::uint32_t>(c)), text,
                std::format(R"(take it out with Replace(..., "\u{:04X}", ""))", static_cast<std::uint32_t>(c)));
    }
    const std::string_view reference = referenceFor(*stop, within);
    out.append(reference.empty() ? textBetween(stop, at) : reference);
  }
}

void escapeFrom(Buffer& out, std::size_t offset, Within within) {
  const std::string_view written = out.view().substr(offset);
  if (isOrdinary(written)) return;
  const std::string text(written);
  out.truncate(offset);
  appendWithReferences(out, text, within);
}

}  // namespace graft::core::xml
