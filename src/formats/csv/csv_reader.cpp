#include "formats/csv/csv_reader.h"

#include <algorithm>

#include "formats/csv/csv_cutter.h"
#include "formats/csv/row_splitter.h"
#include "formats/table/outline.h"
#include "formats/table/tree_builder.h"
#include "io/decoding.h"

namespace graft::core {
namespace {

std::string raggedMessage(const CsvTable& table, std::size_t cells) {
  const std::size_t wanted = table.binding.head.names.size();
  std::string message =
      "the row has " + std::to_string(cells) + (cells == 1 ? " cell" : " cells") + ", but " +
      (table.hasHeader ? "the header on line " + std::to_string(table.binding.head.line) : "the table") + " has " +
      std::to_string(wanted);
  if (cells > wanted) message += "; a cell with a delimiter in it needs quotes";
  return message;
}

class CsvParser final : public BatchParser {
 public:
  explicit CsvParser(const Projections& projections) : projections_(projections) {}

  void parse(const Batch& batch, Document& document, Arena& arena, ParsedBatch& parsed) override {
    const CsvTable& table = *static_cast<const CsvTable*>(batch.context.get());
    const std::string_view text = batch.text.view();
    const std::size_t width = table.binding.head.names.size();
    const bool valid = findInvalidUtf8(text) == std::string_view::npos;
    TreeBuilder builder(projections_, batch, document, arena, parsed);
    builder.beginTable(table.binding, batch.first, batch.last);
    RowSplitter splitter(table.dialect, text, batch.line, arena, cells_);
    for (CsvRow row; splitter.next(row);) {
      if (row.blank) continue;
      RowPlace place{row.line, 1, static_cast<std::uint32_t>(row.begin),
                     static_cast<std::uint32_t>(row.end - row.begin)};
      if (!valid || row.fault != RowFault::None || row.cellCount != width) [[unlikely]] {
        const std::string why = faultOf(row, table, text.substr(row.begin, place.length), place);
        if (!why.empty()) {
          builder.addBrokenRow(why, place);
          continue;
        }
        row.cells = row.cells.first(std::min(width, row.cells.size()));
      }
      builder.addRow(row.cells, place);
    }
  }

 private:
  // What is wrong with the row, if anything; `place` is moved there.
  static std::string faultOf(const CsvRow& row, const CsvTable& table, std::string_view source, RowPlace& place) {
    if (const std::size_t invalid = findInvalidUtf8(source); invalid != std::string_view::npos) {
      const Place at = placeInText({}, source, row.line, invalid);
      place.line = at.line;
      place.column = at.column;
      return std::string(kInvalidTextMessage).append("; ").append(kInvalidTextHint);
    }
    if (row.fault != RowFault::None) {
      place.line = row.faultyCell.line;
      place.column = row.faultyCell.column;
      return "the quote that opens this cell is not closed at the cell's end; close it, and double each quote inside "
             "the cell";
    }
    bool fits = row.cellCount >= table.leastCells && row.cellCount <= table.mostCells;
    for (std::size_t i = table.binding.head.names.size(); fits && i < row.cells.size(); ++i)
      fits = row.cells[i].empty();
    return fits ? std::string() : raggedMessage(table, row.cellCount);
  }

  const Projections& projections_;
  std::vector<Cell> cells_;
};

class CsvReadPlan final : public ReadPlan {
 public:
  CsvReadPlan(CsvOptions options, const Projections& projections)
      : options_(std::move(options)),
        projections_(projections),
        shape_(shapeOf({{projections.root().element, &projections.root()}})) {}

  std::unique_ptr<Cutter> open(Input& input, Document& document, std::size_t batchBytes) const override {
    document.tabular = true;
    return std::make_unique<CsvCutter>(input, options_, shape_, batchBytes);
  }
  std::unique_ptr<BatchParser> parser() const override { return std::make_unique<CsvParser>(projections_); }

 private:
  CsvOptions options_;
  const Projections& projections_;
  TableShape shape_;
};

// By column: whether it has a value. Reading stops once all the nameless ones have.
std::vector<bool> findFilledColumns(CsvCutter& cutter) {
  const std::vector<ColumnName>& names = cutter.table().binding.head.names;
  std::vector<bool> filled;
  filled.reserve(names.size());
  for (const ColumnName& name : names) filled.push_back(!name.written.empty());
  Batch batch;
  Arena arena;
  std::vector<Cell> cells;
  while (std::ranges::contains(filled, false) && cutter.next(batch)) {
    RowSplitter splitter(cutter.table().dialect, batch.text.view(), batch.line, arena, cells);
    for (CsvRow row; splitter.next(row); arena.reset()) {
      for (std::size_t i = 0; i < std::min(row.cells.size(), filled.size()); ++i) {
        if (row.cells[i].size != 0) filled[i] = true;
      }
    }
  }
  return filled;
}

}  // namespace

std::unique_ptr<ReadPlan> makeCsvReadPlan(const CsvOptions& options, const Projections& projections) {
  return std::make_unique<CsvReadPlan>(options, projections);
}

std::string outlineCsv(const CsvOptions& options, const std::vector<Input*>& inputs) {
  const TableShape shape = shapeOf({{&anyElement(), nullptr}});
  TableOutline outline;
  for (Input* input : inputs) {
    CsvCutter cutter(*input, options, shape, kOutlineBatchBytes);
    outline.add(cutter.table().binding.head.names, findFilledColumns(cutter));
  }
  return "rows " + outline.print("string(nullable = true)", "");
}

}  // namespace graft::core
