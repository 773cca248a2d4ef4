// Reads one sheet: first its header, then its rows in runs that any thread can parse.
#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "formats/table/binding.h"
#include "formats/xlsx/merged_cells.h"
#include "formats/xlsx/xlsx_options.h"

namespace graft::core {

// Rows, as XML in a batch's text.
struct RowRun {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::uint32_t firstRow = 1;
  std::vector<MergedRange> merged;  // to fill, by first row
  bool last = false;
};

class SheetReader {
 public:
  // Reads the sheet's first rows.
  SheetReader(Workbook& workbook, std::size_t sheet, const XlsxOptions& options);

  bool empty() const { return sample_.empty(); }
  // How many names its header shares with the shape.
  std::size_t knownNames(const TableShape& shape) const;
  // Finds the header and moves past it.
  TableBinding bind(const TableShape& shape);
  // After bind: appends about `target` bytes of rows to `text`.
  RowRun take(Buffer& text, std::size_t target);
  // After the last run: what to say about merged cells that are not filled.
  std::optional<Diagnostic> finish(const TableHead& head);
  // After bind, and in place of take: by column, whether it has a value. The rows past the first are read only if there
  // are, or the sheet declares, columns with neither a name nor a value in those.
  std::vector<bool> findFilledColumns(const std::vector<ColumnName>& names);

 private:
  void readSample();
  void findRangesToFill();
  void captureMergedValues(std::string_view rows, RowRun& run);

  Workbook& workbook_;
  std::size_t index_;
  const SheetEntry& sheet_;
  const XlsxOptions& options_;
  ItemCutter items_;
  std::uint32_t declaredColumns_ = 0;
  Arena arena_;
  SampleRows sample_;
  std::uint32_t nextRow_ = 1;
  std::uint32_t firstDataRow_ = 1;
  std::deque<MergedRange> rangesAhead_;  // by first row
  std::vector<MergedRange> rangesOpen_;
};

}  // namespace graft::core
