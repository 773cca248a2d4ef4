// Which sheets of a workbook are read, and as which part of the structure.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/table/shape.h"
#include "formats/xlsx/workbook.h"
#include "formats/xlsx/xlsx_options.h"

namespace graft::core {

// The ways in which a projection can be read from a workbook.
struct WorkbookShapes {
  WorkbookShapes(const Projection& root, const XlsxOptions& options);

  const Projection& root;
  std::optional<TableShape> table;  // the root as one table
  std::vector<TableShape> sheets;   // each child of the root as a sheet
};

struct ChosenSheet {
  std::size_t sheet = 0;
  const TableShape* shape = nullptr;
};

struct SheetChoice {
  std::vector<ChosenSheet> sheets;     // in the workbook's order
  std::vector<std::string> strangers;  // sheets that the structure lacks
  std::vector<Diagnostic> warnings;
};

// Throws a data Error if a sheet that is needed is missing.
SheetChoice chooseSheets(Workbook& workbook, const WorkbookShapes& shapes, const XlsxOptions& options);

// Those that have a cell and match the option `sheet`, if it is given. If all are empty, the first.
std::vector<std::size_t> filledSheets(Workbook& workbook, const XlsxOptions& options);

}  // namespace graft::core
