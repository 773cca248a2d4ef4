// Flattens element events into rows: one for each item of the deepest loop, with its parents' values repeated.
#pragma once

#include <memory>
#include <string>

#include "formats/table/columns.h"
#include "formats/writing.h"

namespace graft::core {

// How a format spells rows. An empty cell is no bytes.
class RowSpelling {
 public:
  virtual ~RowSpelling() = default;
  virtual void appendCell(Buffer& out, const Value& value, const Content& content) const = 0;

  char separator = ',';
  std::string header;  // before all rows
  std::string rowEnd;
  std::string loneEmptyCell;
};

// `root` is the top of a table, or a slot with no table whose children are. Both arguments outlive the writer, which
// needs ChildOrder::LoopsLast.
std::unique_ptr<Writer> makeTableWriter(const ColumnSlot& root, const RowSpelling& spelling);

}  // namespace graft::core
