#include "formats/table/names.h"

#include <unicode/unistr.h>

#include <algorithm>
#include <unordered_map>

#include "values/ascii.h"

namespace graft::core {
namespace {

constexpr std::string_view kSpaces[] = {" ", "\t", "\r", "\n", "\u00A0", "\u200B", "\uFEFF"};

std::string_view withoutOuterSpaces(std::string_view text) {
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    for (const std::string_view space : kSpaces) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

}  // namespace

std::string tidyName(std::string_view text) {
  std::string name;
  bool inBreak = false;
  for (const char byte : withoutOuterSpaces(text)) {
    if (static_cast<unsigned char>(byte) < ' ') {
      if (name.empty() || name.back() != ' ') name += ' ';
      inBreak = true;
    } else if (byte != ' ' || !inBreak) {
      name += byte;
      inBreak = false;
    }
  }
  return name;
}

std::string foldName(std::string_view text) {
  std::string name = tidyName(text);
  if (std::ranges::any_of(name, [](char byte) { return (byte & 0x80) != 0; })) {
    std::string folded;
    return icu::UnicodeString::fromUTF8(name).foldCase().toUTF8String(folded);
  }
  for (char& byte : name) byte = ascii::toLower(byte);
  return name;
}

std::string positionalName(std::size_t index) { return "column" + std::to_string(index + 1); }

std::vector<ColumnName> nameColumns(const std::vector<Cell>& header) {
  struct Use {
    bool given = false;
    std::size_t lastSuffix = 1;
  };
  std::vector<ColumnName> names;
  std::unordered_map<std::string, Use> uses;
  names.reserve(header.size());
  for (const Cell& cell : header) {
    names.push_back({.written = tidyName(cell.text()), .column = cell.column});
    uses[names.back().written];
  }
  for (std::size_t i = 0; i < names.size(); ++i) {
    ColumnName& name = names[i];
    const std::string base = name.written.empty() ? positionalName(i) : name.written;
    const bool free = name.written.empty() ? !uses.contains(base) : !uses[base].given;
    name.unique = base;
    while (!free && uses.contains(name.unique)) name.unique = base + '_' + std::to_string(++uses[base].lastSuffix);
    uses[name.unique].given = true;
  }
  return names;
}

}  // namespace graft::core
