#include "formats/csv/row_splitter.h"

#include <algorithm>
#include <bit>

#include "diagnostics/fail.h"
#include "diagnostics/limits.h"
#include "values/line_ends.h"

namespace graft::core {

RowSplitter::RowSplitter(const CsvDialect& dialect, std::string_view text, std::uint32_t line, Arena& arena,
                         std::vector<Cell>& cells)
    : dialect_(dialect),
      test_(dialect.delimiter, dialect.quote.value_or(dialect.delimiter)),
      text_(text),
      arena_(arena),
      cells_(cells),
      line_(line) {
  if (!text.empty()) marks_.mask = blockBits(text.data(), test_) & firstBits(text.size());
  if (cells.empty()) cells.resize(16);
}

inline std::size_t RowSplitter::nextMark(Marks& marks) const {
  while (marks.mask == 0) {
    if (marks.block + kBlockBytes >= text_.size()) return text_.size();
    marks.block += kBlockBytes;
    marks.mask = blockBits(text_.data() + marks.block, test_) & firstBits(text_.size() - marks.block);
  }
  const std::size_t at = marks.block + std::countr_zero(marks.mask);
  marks.mask &= marks.mask - 1;
  return at;
}

bool RowSplitter::next(CsvRow& row) {
  const char* const text = text_.data();
  const std::size_t size = text_.size();
  if (position_ >= size) return false;
  row.begin = lineBegin_ = position_;
  row.line = line_;
  row.fault = RowFault::None;

  // Locals, so that they stay in registers while cells are stored.
  const char delimiter = dialect_.delimiter;
  Marks marks = marks_;
  Cell* cell = cells_.data();
  Cell* lastCell = cell + cells_.size() - 1;
  std::size_t begin = position_;
  std::size_t uncounted = 0;
  std::size_t at = 0;
  bool filled = false;
  while (true) {
    at = nextMark(marks);
    char mark = at < size ? text[at] : '\n';
    if (mark == delimiter || mark == '\n' || mark == '\r') [[likely]] {
      std::size_t end = at;
      if (end > begin &&
          (static_cast<unsigned char>(text[begin]) <= ' ' || static_cast<unsigned char>(text[end - 1]) <= ' ')) {
        begin = skipPadding(begin, end);
        end = dropPadding(begin, end);
      }
      *cell = {text + begin, static_cast<std::uint32_t>(end - begin), line_,
               static_cast<std::uint32_t>(begin - lineBegin_ + 1), end > begin ? NodeKind::Text : NodeKind::Null};
      filled |= end > begin;
    } else if (dropPadding(begin, at) == begin) {
      marks_ = marks;
      at = readQuoted(at, *cell, row);
      marks = marks_;
      mark = at < size ? text[at] : '\n';
      filled = true;
    } else {
      continue;  // a quote inside an unquoted cell is text
    }
    if (mark != delimiter) break;
    begin = at + 1;
    if (cell != lastCell) [[likely]] {
      ++cell;
    } else if (cells_.size() > limits::kColumns) {
      ++uncounted;
    } else {
      const std::size_t count = cells_.size();
      cells_.resize(std::min(2 * count, limits::kColumns + 1));
      cell = cells_.data() + count;
      lastCell = &cells_.back();
    }
  }
  row.cells = {cells_.data(), cell + 1};
  row.cellCount = row.cells.size() + uncounted;
  row.blank = !filled;
  row.end = at;
  if (at + 1 < size && text[at] == '\r' && text[at + 1] == '\n') at = nextMark(marks);
  marks_ = marks;
  position_ = std::min(at + 1, size);
  ++line_;
  return true;
}

std::size_t RowSplitter::readQuoted(std::size_t open, Cell& cell, CsvRow& row) {
  const char quote = text_[open];
  const std::size_t size = text_.size();
  cell = {.line = line_, .column = static_cast<std::uint32_t>(open - lineBegin_ + 1)};
  const auto fail = [&](RowFault fault) {
    if (fault <= row.fault) return;
    row.fault = fault;
    row.faultyCell = cell;
  };

  bool doubled = false;
  std::size_t close = nextMark(marks_);
  for (; close < size; close = nextMark(marks_)) {
    const char mark = text_[close];
    const char following = close + 1 < size ? text_[close + 1] : '\n';
    if (mark == quote) {
      if (following != quote) break;
      doubled = true;
      nextMark(marks_);
    } else if (mark == '\n' || (mark == '\r' && following != '\n')) {
      ++line_;
      lineBegin_ = close + 1;
    }
  }
  const std::string_view inside(text_.data() + open + 1, close - open - 1);
  cell.set(doubled ? withSingleQuotes(inside) : inside, NodeKind::Text);
  if (close == size) {
    fail(RowFault::UnclosedQuote);
    return size;
  }
  std::size_t end = nextMark(marks_);
  while (end < size && text_[end] == quote) end = nextMark(marks_);
  if (end != close + 1 && skipPadding(close + 1, end) != end) fail(RowFault::TextAfterQuote);
  return end;
}

std::string_view RowSplitter::withSingleQuotes(std::string_view text) {
  char* const copy = arena_.allocate(text.size());
  std::size_t size = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    copy[size++] = text[i];
    if (text[i] == dialect_.quote) ++i;
  }
  return {copy, size};
}

std::size_t RowSplitter::skipPadding(std::size_t begin, std::size_t end) const {
  while (begin < end && dialect_.isPadding(text_[begin])) ++begin;
  return begin;
}

std::size_t RowSplitter::dropPadding(std::size_t begin, std::size_t end) const {
  while (end > begin && dialect_.isPadding(text_[end - 1])) --end;
  return end;
}

Place placeInText(const std::string& file, std::string_view text, std::uint32_t firstLine, std::size_t offset) {
  const std::string_view before = text.substr(0, offset);
  const std::size_t lineBegin = before.find_last_of("\r\n") + 1;
  return {file, firstLine + countLineEnds(before), static_cast<std::uint32_t>(offset - lineBegin + 1)};
}

void failUnclosedQuote(Place place) {
  failDataAt(std::move(place), "the quote that opens this cell is never closed",
             R"(close it, and double each quote inside the cell; if quotes are plain text here, say csv(quote = ""))");
}

}  // namespace graft::core
