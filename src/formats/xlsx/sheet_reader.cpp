#include "formats/xlsx/sheet_reader.h"

#include <algorithm>

#include "diagnostics/cell_names.h"
#include "formats/table/header.h"
#include "formats/table/outline.h"

namespace graft::core {
namespace {

constexpr std::size_t kFirstSampleBytes = 32 << 10;
constexpr std::size_t kMostSampleBytes = 8 << 20;

void enterRows(ItemCutter& items) {
  if (!items.enter("sheetData", "row")) items.failDamaged("it is not a sheet");
}

// The last column of <dimension ref="A1:F90"/>, which is only a hint.
std::uint32_t declaredColumns(std::string_view start) {
  const std::size_t tag = findTag(start, "dimension", false);
  if (tag == std::string_view::npos) return 0;
  const std::string_view range = attributeInTag(start.substr(tag), "ref");
  return parseReference(range.substr(range.find(':') + 1)).value_or(CellReference{}).column;
}

}  // namespace

SheetReader::SheetReader(Workbook& workbook, std::size_t sheet, const XlsxOptions& options)
    : workbook_(workbook),
      index_(sheet),
      sheet_(workbook.sheets()[sheet]),
      options_(options),
      items_(workbook.archive(), sheet_.part) {
  enterRows(items_);
  declaredColumns_ = declaredColumns(items_.passed());
  readSample();
}

void SheetReader::readSample() {
  for (std::size_t target = kFirstSampleBytes;;) {
    const ItemCutter::Run run = items_.peek(target);
    sample_.clear();
    arena_.reset();
    readSheetRows(run.text, nextRow_, workbook_, sheet_, arena_, [&](SheetRow& row) {
      if (row.number <= options_.skip.value_or(0) || row.blank()) return true;
      const bool afterBlank = !sample_.empty() && row.number > sample_.back().line + 1;
      sample_.push_back({row.cells, row.number, afterBlank, false, row.begin, row.end});
      return sample_.size() < kSampleRows;
    });
    if (sample_.empty()) {
      nextRow_ = rowAfter(run.text, nextRow_);
      items_.consume(run.text.size());
    } else {
      target *= 4;
    }
    if (run.last || sample_.size() == kSampleRows || target > kMostSampleBytes) return;
  }
}

std::size_t SheetReader::knownNames(const TableShape& shape) const {
  ColumnFinder finder(shape);
  return options_.header ? matchHeader(sample_, finder).known : 0;
}

TableBinding SheetReader::bind(const TableShape& shape) {
  ColumnFinder finder(shape);
  TableHead head{
      .file = workbook_.archive().file(), .sheet = sheet_.name, .part = static_cast<std::uint16_t>(index_ + 1)};
  std::size_t body = 0;
  if (!options_.header) {
    std::size_t width = 0;
    for (const SampleRow& row : sample_) width = std::max(width, row.cells.size());
    head.names = namesByPosition(shape, width);
    if (!empty()) {
      nextRow_ = sample_.front().line;
      items_.consume(sample_.front().begin);
    }
  } else if (!empty()) {
    const HeaderMatch match = matchHeader(sample_, finder);
    const HeaderGuess found = match.known > 0 || options_.skip ? HeaderGuess{match.row} : guessHeader(sample_, false);
    SampleRow& header = sample_[found.row];
    if (found.ambiguous) failAmbiguousHeader(sample_, found.row, head.place(header.line, 1), "xlsx");
    for (Cell& cell : header.cells) {
      if (cell.kind == NodeKind::Broken) cell.set({}, NodeKind::Null);
    }
    head.names = nameColumns(header.cells);
    head.line = header.line;
    nextRow_ = header.line + 1;
    items_.consume(header.end);
    body = found.row + 1;
  }
  firstDataRow_ = nextRow_;
  if (body < sample_.size()) head.firstRow = &sample_[body];
  if (options_.fillMerged) findRangesToFill();
  return bindColumns(shape, std::move(head), finder);
}

// They are listed after the rows, so this takes a reading of its own.
void SheetReader::findRangesToFill() {
  ItemCutter items(workbook_.archive(), sheet_.part);
  enterRows(items);
  for (bool more = true; more;) {
    const ItemCutter::Run run = items.peek(kOutlineBatchBytes);
    items.consume(run.text.size());
    more = !run.last;
  }
  readMergedRanges(items, firstDataRow_, [&](const MergedRange& range) { rangesAhead_.push_back(range); });
  std::ranges::stable_sort(
      rangesAhead_, [](const MergedRange& left, const MergedRange& right) { return left.first.row < right.first.row; });
}

RowRun SheetReader::take(Buffer& text, std::size_t target) {
  const ItemCutter::Run rows = items_.peek(target);
  RowRun run{.begin = text.size(), .end = text.size() + rows.text.size(), .firstRow = nextRow_, .last = rows.last};
  text.append(rows.text);
  nextRow_ = rowAfter(rows.text, nextRow_);
  if (options_.fillMerged) captureMergedValues(rows.text, run);
  items_.consume(rows.text.size());
  return run;
}

// A range's value may be needed in a later batch than its own, so it is read here, in order.
void SheetReader::captureMergedValues(std::string_view rows, RowRun& run) {
  std::erase_if(rangesOpen_, [&](const MergedRange& range) { return range.last.row < run.firstRow; });
  if (!rangesAhead_.empty() && rangesAhead_.front().first.row < nextRow_) {
    arena_.reset();
    readSheetRows(rows, run.firstRow, workbook_, sheet_, arena_, [&](SheetRow& row) {
      for (; !rangesAhead_.empty() && rangesAhead_.front().first.row <= row.number; rangesAhead_.pop_front()) {
        MergedRange& range = rangesAhead_.front();
        if (range.first.row != row.number) continue;
        const Cell& cell = row.at(range.first.column);
        range.text = cell.text();
        range.kind = cell.kind;
        rangesOpen_.push_back(std::move(range));
      }
      return true;
    });
  }
  run.merged = rangesOpen_;
}

std::optional<Diagnostic> SheetReader::finish(const TableHead& head) {
  std::size_t count = 0;
  MergedRange first;
  if (!options_.mergedGiven) {
    readMergedRanges(items_, firstDataRow_, [&](const MergedRange& range) {
      if (count++ == 0 || range.first.row < first.first.row) first = range;
    });
  }
  items_.finish();
  if (count == 0) return std::nullopt;
  const std::string others = count > 1 ? " (and so are " + std::to_string(count - 1) + " more ranges)" : "";
  return Diagnostic{.place = head.place(first.first.row, first.first.column),
                    .message = "the cells from here to " + columnLetters(first.last.column) +
                               std::to_string(first.last.row) + " are merged" + others +
                               ", and only the first holds the value",
                    .hint = R"(xlsx(merged = "fill") gives it to each of them; merged = "once" keeps it as it is)",
                    .warning = true};
}

std::vector<bool> SheetReader::findFilledColumns(const std::vector<ColumnName>& names) {
  std::vector<bool> filled(std::max<std::size_t>(names.size(), declaredColumns_));
  const auto note = [&](const std::vector<Cell>& cells) {
    if (filled.size() < cells.size()) filled.resize(cells.size());
    for (std::size_t i = 0; i < cells.size(); ++i) filled[i] = filled[i] || !cells[i].empty();
  };
  for (std::size_t i = 0; i < names.size(); ++i) filled[i] = !names[i].written.empty();
  for (const SampleRow& row : sample_) {
    if (row.line >= firstDataRow_) note(row.cells);
  }
  Buffer text;
  for (bool more = true; more && std::ranges::contains(filled, false); text.clear()) {
    const RowRun run = take(text, kOutlineBatchBytes);
    arena_.reset();
    readSheetRows(text.view(), run.firstRow, workbook_, sheet_, arena_, [&](SheetRow& row) {
      if (!row.blank()) note(row.cells);
      return true;
    });
    more = !run.last;
  }
  return filled;
}

}  // namespace graft::core
