#include "formats/table/outline.h"

#include <algorithm>
#include <unordered_set>

#include "syntax/printing.h"

namespace graft::core {

std::string spellColumnName(const std::string& name) {
  return name.find_first_of("*:") == std::string::npos && name != "@" ? spellName(name) : spellInBackticks(name);
}

void TableOutline::add(const std::vector<ColumnName>& names, const std::vector<bool>& filled) {
  std::unordered_set<std::string> own;
  for (const ColumnName& name : names) own.insert(name.unique);
  for (std::size_t i = 0; i < std::max(names.size(), filled.size()); ++i) {
    const bool named = i < names.size() && !names[i].written.empty();
    if (!named && (i >= filled.size() || !filled[i])) continue;
    const std::string name = i < names.size() ? names[i].unique : positionalName(i);
    // As in binding, the very name wins, and otherwise case does not matter.
    std::vector<std::size_t>& alike = byFoldedName_[foldName(name)];
    auto found = std::ranges::find_if(alike, [&](std::size_t at) { return columns_[at].name == name; });
    if (found == alike.end() && alike.size() == 1 && own.insert(columns_[alike[0]].name).second) found = alike.begin();
    if (found == alike.end()) {
      found = alike.insert(alike.end(), columns_.size());
      columns_.push_back({name});
    }
    ++columns_[*found].tables;
  }
  ++tables_;
}

std::string TableOutline::print(std::string_view type, const std::string& indent) const {
  std::string text = "list {\n" + indent + "  row 0..* {\n";
  for (const Column& column : columns_) {
    text += indent + "    " + spellColumnName(column.name) + (column.tables < tables_ ? " 0..1 " : " ");
    text.append(type) += '\n';
  }
  return text + indent + "  }\n" + indent + "}\n";
}

}  // namespace graft::core
