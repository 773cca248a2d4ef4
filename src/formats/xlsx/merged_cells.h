// Ranges of merged cells. A sheet lists them after its rows, and stores the value of each in its first cell alone.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "formats/xlsx/item_cutter.h"
#include "formats/xlsx/sheet_rows.h"

namespace graft::core {

struct MergedRange {
  CellReference first;
  CellReference last;
  std::string text;  // of the first cell, once its row has been read
  NodeKind kind = NodeKind::Null;
};

// Visits the ranges that begin on `firstRow` or below. The cutter stands after the sheet's rows.
void readMergedRanges(ItemCutter& items, std::uint32_t firstRow, Callback<void(const MergedRange&)> visit);

// Gives the empty cells among the row's first `width` the values of the ranges that they lie in.
void fillMergedCells(SheetRow& row, const std::vector<MergedRange>& ranges, std::size_t width);

}  // namespace graft::core
