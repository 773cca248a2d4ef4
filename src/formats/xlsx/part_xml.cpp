#include "formats/xlsx/part_xml.h"

#include <unicode/unistr.h>

#include <charconv>

#include "diagnostics/limits.h"

namespace graft::core {
namespace {

constexpr unsigned kParseOptions = pugi::parse_default | pugi::parse_ws_pcdata_single | pugi::parse_embed_pcdata;
constexpr std::size_t kEscapeBytes = 7;

}  // namespace

pugi::xml_node childNamed(pugi::xml_node parent, std::string_view name) {
  pugi::xml_node child = parent.first_child();
  while (child && localName(child.name()) != name) child = child.next_sibling();
  return child;
}

std::string_view attributeNamed(pugi::xml_node element, std::string_view name) {
  for (const pugi::xml_attribute attribute : element.attributes()) {
    if (localName(attribute.name()) == name) return attribute.value();
  }
  return {};
}

void loadPart(const ZipArchive& archive, const std::string& part, pugi::xml_document& document) {
  constexpr std::size_t kStep = 16 << 10;
  const std::unique_ptr<Source> source = archive.open(part);
  Buffer text;
  while (const std::size_t count = source->read(text.room(kStep), kStep)) {
    text.truncate(text.size() + count);
    if (text.size() > limits::kValueBytes) archive.failDamaged(part, "it is longer than 1 GB");
  }
  const pugi::xml_parse_result result =
      document.load_buffer(text.data(), text.size(), kParseOptions, pugi::encoding_utf8);
  if (!result) archive.failDamaged(part, result.description());
}

pugi::xml_parse_result loadItems(std::string_view text, Arena& arena, pugi::xml_document& document) {
  // Parsing in place takes the last byte for a terminator.
  char* const copy = arena.allocate(text.size() + 1);
  *Buffer::copyBytes(copy, text) = '\0';
  return document.load_buffer_inplace(copy, text.size() + 1, kParseOptions | pugi::parse_fragment, pugi::encoding_utf8);
}

std::string_view textOf(pugi::xml_node element, Arena& arena) {
  pugi::xml_node piece = element.first_child();
  if (!piece) return element.value();
  std::string text = element.value();
  for (; piece; piece = piece.next_sibling()) text += piece.value();
  return arena.copy(text);
}

std::string_view richTextOf(pugi::xml_node string, Arena& arena) {
  const pugi::xml_node first = string.first_child();
  if (localName(first.name()) == "t" && !first.next_sibling()) return withoutEscapes(textOf(first, arena), arena);
  std::string text;
  for (const pugi::xml_node child : string.children()) {
    const std::string_view name = localName(child.name());
    if (name == "t" || name == "r")
      text += withoutEscapes(textOf(name == "t" ? child : childNamed(child, "t"), arena), arena);
  }
  return arena.copy(text);
}

bool startsWithEscape(std::string_view text) {
  return text.size() >= kEscapeBytes && text.starts_with("_x") && text[6] == '_' &&
         text.substr(2, 4).find_first_not_of("0123456789ABCDEFabcdef") == std::string_view::npos;
}

std::string_view withoutEscapes(std::string_view text, Arena& arena) {
  if (!text.contains("_x")) return text;
  std::string plain;
  while (!text.empty()) {
    // Each escape is a UTF-16 unit, and two may make one character.
    icu::UnicodeString units;
    for (; startsWithEscape(text); text.remove_prefix(kEscapeBytes)) {
      std::uint16_t unit = 0;
      std::from_chars(text.data() + 2, text.data() + 6, unit, 16);
      units.append(static_cast<char16_t>(unit));
    }
    units.toUTF8String(plain);
    const std::string_view run = text.substr(0, text.find('_', 1));
    plain += run;
    text.remove_prefix(run.size());
  }
  return arena.copy(plain);
}

}  // namespace graft::core
