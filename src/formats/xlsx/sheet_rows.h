// Turns a run of a sheet's <row> elements into cells.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "formats/table/cell.h"
#include "formats/xlsx/workbook.h"
#include "values/callback.h"

namespace graft::core {

// Excel's limits.
constexpr std::uint32_t kSheetRows = 1'048'576;
constexpr std::uint32_t kSheetColumns = 16'384;

struct CellReference {
  std::uint32_t row = 0;  // from 1
  std::uint32_t column = 0;
};

// "B3"; nothing if it is not one.
std::optional<CellReference> parseReference(std::string_view text);

struct SheetRow {
  std::vector<Cell> cells;  // by column, up to the last with a value
  std::uint32_t number = 0;
  std::size_t begin = 0;  // its text in the run
  std::size_t end = 0;

  bool blank() const;
  // The cell in `column`, from 1, to which the row grows.
  Cell& at(std::uint32_t column) {
    while (cells.size() < column)
      cells.push_back({.line = number, .column = static_cast<std::uint32_t>(cells.size() + 1)});
    return cells[column - 1];
  }
};

// Visits rows until `visit` gives false. `firstRow` is the number of the first if it does not state one. The cells'
// text is in the arena or the workbook. A cell with no usable value is Broken; damaged XML throws.
void readSheetRows(std::string_view run, std::uint32_t firstRow, Workbook& workbook, const SheetEntry& sheet,
                   Arena& arena, Callback<bool(SheetRow&)> visit);

// The number that a row after the run has, if it does not state one.
std::uint32_t rowAfter(std::string_view run, std::uint32_t firstRow);

}  // namespace graft::core
