// Splits CSV text into rows of cells.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "formats/csv/dialect.h"
#include "formats/csv/marks.h"
#include "formats/table/cell.h"

namespace graft::core {

enum class RowFault : std::uint8_t { None, TextAfterQuote, UnclosedQuote };

struct CsvRow {
  std::span<const Cell> cells;  // until the next row is read; no more than limits::kColumns + 1
  std::size_t cellCount = 0;
  std::size_t begin = 0;  // its text, without the line end
  std::size_t end = 0;
  std::uint32_t line = 0;
  bool blank = true;  // nothing but delimiters and spaces
  RowFault fault = RowFault::None;
  Cell faultyCell;  // placed at its opening quote
};

class RowSplitter {
 public:
  // `text` begins a row on `line`, and lies in a Buffer, whose padding is read. Cells with doubled quotes are copied to
  // the arena; `cells` is scratch memory.
  RowSplitter(const CsvDialect& dialect, std::string_view text, std::uint32_t line, Arena& arena,
              std::vector<Cell>& cells);

  bool next(CsvRow& row);
  // Where the next row begins.
  std::size_t position() const { return position_; }
  std::uint32_t line() const { return line_; }

 private:
  // The delimiters, quotes and line ends of one block that have not been visited.
  struct Marks {
    std::size_t block = 0;
    std::uint64_t mask = 0;
  };

  // The offset of the next of those, or the text's size.
  std::size_t nextMark(Marks& marks) const;
  // Reads the cell whose quote opens at `open`, and gives the offset of the delimiter or line end after it.
  std::size_t readQuoted(std::size_t open, Cell& cell, CsvRow& row);
  std::string_view withSingleQuotes(std::string_view text);
  std::size_t skipPadding(std::size_t begin, std::size_t end) const;
  std::size_t dropPadding(std::size_t begin, std::size_t end) const;

  CsvDialect dialect_;
  CsvMarks test_;
  std::string_view text_;
  Arena& arena_;
  std::vector<Cell>& cells_;
  Marks marks_;
  std::size_t position_ = 0;
  std::size_t lineBegin_ = 0;
  std::uint32_t line_;
};

// The place of the byte at `offset` in text that begins a line and lies in a Buffer.
Place placeInText(const std::string& file, std::string_view text, std::uint32_t firstLine, std::size_t offset);

[[noreturn]] void failUnclosedQuote(Place place);

constexpr std::string_view kInvalidTextMessage = "the text is not valid in its encoding";
constexpr std::string_view kInvalidTextHint = R"(name the encoding, as in --from 'csv(encoding = "windows-1252")')";

}  // namespace graft::core
