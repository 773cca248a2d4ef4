// What comes before the rows of a CSV file: skipped lines, `sep=`, titles and the header. It also tells the delimiter.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "formats/csv/dialect.h"
#include "formats/table/binding.h"

namespace graft::core {

// All that is needed to read one file's rows.
struct CsvTable {
  CsvDialect dialect;
  TableBinding binding;
  std::size_t rowsBegin = 0;  // in the decoded text
  std::uint32_t rowsLine = 1;
  // The cells that a row may have. The range is for empty ones at its end.
  std::size_t leastCells = 0;
  std::size_t mostCells = 0;
  bool hasHeader = true;
};

// `start` is the start of the file, in a Buffer, and `whole` says that there is no more. Gives nothing if it needs
// more.
std::optional<CsvTable> readCsvHead(std::string_view start, bool whole, const CsvOptions& options,
                                    const TableShape& shape, const std::string& file);

}  // namespace graft::core
