// Values as cells of a sheet. Writers on any thread make rows that lack only their numbers, which the one sink adds:
//   SHEET kSheetMark CELL kCellMark CELL ... kRowMark
// A cell is empty, or a byte for its width and then its XML from after the reference. No XML has those marks.
#pragma once

#include <string>
#include <string_view>

#include "formats/table/table_writer.h"

namespace graft::core {

constexpr char kSheetMark = '\x1D';
constexpr char kRowMark = '\x1E';
constexpr char kCellMark = '\x1F';
constexpr char kZeroWidth = ' ';  // the byte for a width is this plus the number of characters

class CellSpelling final : public RowSpelling {
 public:
  CellSpelling();
  void appendCell(Buffer& out, const Value& value, const Content& content) const override;
};

void appendHeaderCell(Buffer& out, std::string_view name);
// For an element's text or an attribute's value.
void appendEscaped(Buffer& out, std::string_view text);
// How long Excel takes the text to be.
std::size_t lengthInUtf16(std::string_view text);
// The children of <styleSheet>, to which the cells refer.
std::string cellStyles();

}  // namespace graft::core
