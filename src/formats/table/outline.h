// The structure that carries every cell of some tables, as text.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "formats/table/names.h"

namespace graft::core {

constexpr std::size_t kOutlineBatchBytes = 64 << 10;

// The name as a structure spells it. In a header, `*` is no wildcard and `a:b` has no prefix.
std::string spellColumnName(const std::string& name);

// Merges the columns of tables that are read as one.
class TableOutline {
 public:
  // `filled` says, by column, which of the nameless ones have a value somewhere. It may be longer than `names`.
  void add(const std::vector<ColumnName>& names, const std::vector<bool>& filled);
  // `list { row 0..* { ... } }`, with `type` for each column. A column that some table lacks is optional.
  std::string print(std::string_view type, const std::string& indent) const;
  std::size_t tables() const { return tables_; }

 private:
  struct Column {
    std::string name;
    std::size_t tables = 0;
  };

  std::vector<Column> columns_;
  std::unordered_map<std::string, std::vector<std::size_t>> byFoldedName_;
  std::size_t tables_ = 0;
};

}  // namespace graft::core
