#include "formats/xlsx/xlsx_reader.h"

#include <algorithm>

#include "diagnostics/fail.h"
#include "diagnostics/limits.h"
#include "formats/csv/csv_writer.h"
#include "formats/table/outline.h"
#include "formats/table/tree_builder.h"
#include "formats/xlsx/sheet_choice.h"
#include "formats/xlsx/sheet_reader.h"

namespace graft::core {
namespace {

// A batch that must be larger is still parsed in runs of this size, whose XML trees stay in the cache.
constexpr std::size_t kRunBytes = 128 << 10;

// One sheet's share of a batch.
struct SheetPiece {
  std::shared_ptr<const TableBinding> binding;
  bool begins = false;
  std::vector<RowRun> runs;
};

struct WorkbookBatch {
  std::shared_ptr<Workbook> workbook;
  std::vector<SheetPiece> pieces;
  std::vector<std::string> strangers;
  std::vector<Diagnostic> warnings;
};

class XlsxCutter final : public Cutter {
 public:
  XlsxCutter(std::shared_ptr<Workbook> workbook, const WorkbookShapes& shapes, const XlsxOptions& options,
             std::size_t batchBytes)
      : workbook_(std::move(workbook)),
        options_(options),
        choice_(chooseSheets(*workbook_, shapes, options)),
        rootDivisible_(shapes.root.divisible),
        batchBytes_(std::min(batchBytes, limits::kValueBytes / 4)) {
    workbook_->readAllStrings();
  }

  bool next(Batch& batch) override {
    if (!first_ && allRead()) return false;
    auto context = std::make_shared<WorkbookBatch>();
    context->workbook = workbook_;
    context->strangers = std::exchange(choice_.strangers, {});
    context->warnings = std::exchange(choice_.warnings, {});
    batch.text.clear();
    batch.opensElement = false;
    while (!allRead() && !takePiece(batch, *context)) {
    }
    batch.opening.clear();
    batch.closing.clear();
    batch.line = context->pieces.empty() ? 1 : context->pieces.front().runs.front().firstRow;
    batch.column = 1;
    batch.offset.reset();
    batch.first = std::exchange(first_, false);
    batch.last = allRead();
    batch.context = std::move(context);
    return true;
  }

 private:
  bool allRead() const { return current_ == choice_.sheets.size(); }

  // Says whether the batch may end after it.
  bool takePiece(Batch& batch, WorkbookBatch& context) {
    const TableShape& shape = *choice_.sheets[current_].shape;
    const bool begins = reader_ == nullptr;
    if (begins) {
      reader_ = std::make_unique<SheetReader>(*workbook_, choice_.sheets[current_].sheet, options_);
      binding_ = std::make_shared<TableBinding>(reader_->bind(shape));
    }
    const bool opens = shape.containers.size() > 1 && (shape.top == 0 ? first_ : begins);
    const std::size_t target = batch.text.size() + (opens ? 4 : 1) * batchBytes_;
    SheetPiece& piece = context.pieces.emplace_back(SheetPiece{binding_, begins});
    do {
      if (batch.text.size() > 2 * limits::kValueBytes) {
        failDataAt({workbook_->archive().file()},
                   "the map holds these sheets in memory, and their XML is larger than 2 GB",
                   "loop over their rows once, so that they can be streamed");
      }
      piece.runs.push_back(
          reader_->take(batch.text, shape.divisible ? std::min(target - batch.text.size(), kRunBytes) : kRunBytes));
    } while (!piece.runs.back().last && (!shape.divisible || batch.text.size() < target));

    if (!piece.runs.back().last) {
      batch.opensElement = opens;
      return true;
    }
    if (std::optional<Diagnostic> warning = reader_->finish(binding_->head))
      context.warnings.push_back(std::move(*warning));
    reader_.reset();
    ++current_;
    batch.opensElement = opens && shape.top == 0 && !allRead() && shape.divisible;
    return shape.top == 0 ? shape.divisible : rootDivisible_;
  }

  std::shared_ptr<Workbook> workbook_;
  const XlsxOptions& options_;
  SheetChoice choice_;
  bool rootDivisible_;
  std::size_t batchBytes_;
  std::size_t current_ = 0;  // in the choice
  std::unique_ptr<SheetReader> reader_;
  std::shared_ptr<const TableBinding> binding_;
  bool first_ = true;
};

class XlsxParser final : public BatchParser {
 public:
  explicit XlsxParser(const Projections& projections) : projections_(projections) {}

  void parse(const Batch& batch, Document& document, Arena& arena, ParsedBatch& parsed) override {
    const WorkbookBatch& context = *static_cast<const WorkbookBatch*>(batch.context.get());
    TreeBuilder builder(projections_, batch, document, arena, parsed);
    parsed.warnings = context.warnings;
    for (const std::string& name : context.strangers)
      parsed.strangers.push_back({&projections_.root(), parsed.root, name});
    for (const SheetPiece& piece : context.pieces) {
      const TableHead& head = piece.binding->head;
      builder.beginTable(*piece.binding, piece.begins, piece.runs.back().last);
      for (const RowRun& run : piece.runs) {
        const auto addRow = [&](SheetRow& row) {
          fillMergedCells(row, run.merged, head.names.size());
          if (row.blank()) return true;
          builder.addRow(row.cells, {row.number, 1, static_cast<std::uint32_t>(run.begin + row.begin),
                                     static_cast<std::uint32_t>(row.end - row.begin)});
          return true;
        };
        readSheetRows(batch.text.view().substr(run.begin, run.end - run.begin), run.firstRow, *context.workbook,
                      context.workbook->sheets()[head.part - 1], arena, addRow);
      }
    }
  }

 private:
  const Projections& projections_;
};

// A row's XML refers to strings and styles elsewhere, so a rejected one is shown as a line of CSV.
std::string spellRow(const Batch& batch, const Node& record) {
  if (record.part == 0) return {};
  Workbook& workbook = *static_cast<const WorkbookBatch*>(batch.context.get())->workbook;
  Arena arena;
  Buffer line;
  const auto spell = [&line](const SheetRow& row) {
    for (const Cell& cell : row.cells) {
      if (cell.column > 1) line.append(',');
      appendCsvCell(line, cell.text());
    }
    return false;
  };
  readSheetRows(batch.text.view().substr(record.offset, record.length), record.line, workbook,
                workbook.sheets()[record.part - 1], arena, spell);
  return std::string(line.view());
}

class XlsxReadPlan final : public ReadPlan {
 public:
  XlsxReadPlan(const XlsxOptions& options, const Projections& projections)
      : options_(options), projections_(projections), shapes_(projections.root(), options) {}

  std::unique_ptr<Cutter> open(Input& input, Document& document, std::size_t batchBytes) const override {
    auto workbook = std::make_shared<Workbook>(input);
    document.tabular = true;
    document.spellRecord = spellRow;
    if (document.parts.empty()) {
      for (const SheetEntry& sheet : workbook->sheets()) document.parts.push_back(sheet.name);
    }
    return std::make_unique<XlsxCutter>(std::move(workbook), shapes_, options_, batchBytes);
  }
  std::unique_ptr<BatchParser> parser() const override { return std::make_unique<XlsxParser>(projections_); }

 private:
  XlsxOptions options_;
  const Projections& projections_;
  WorkbookShapes shapes_;
};

struct SheetOutline {
  std::string name;
  TableOutline table;
};

}  // namespace

std::unique_ptr<ReadPlan> makeXlsxReadPlan(const XlsxOptions& options, const Projections& projections) {
  return std::make_unique<XlsxReadPlan>(options, projections);
}

std::string outlineXlsx(const XlsxOptions& options, const std::vector<Input*>& inputs) {
  constexpr std::string_view kCellType = "any(nullable = true)";
  const TableShape shape = shapeOf({{&anyElement(), nullptr}});
  TableOutline all;
  std::vector<SheetOutline> sheets;
  bool several = false;
  for (Input* input : inputs) {
    Workbook workbook(*input);
    const std::vector<std::size_t> filled = filledSheets(workbook, options);
    several = several || (filled.size() > 1 && !options.sheet);
    for (const std::size_t index : filled) {
      SheetReader reader(workbook, index, options);
      const TableHead head = reader.bind(shape).head;
      const std::vector<bool> columns = reader.findFilledColumns(head.names);
      const std::string folded = foldName(head.sheet);
      const auto earlier = sheets.end() - (input == inputs.front() ? sheets.size() : 0);
      auto sheet = std::find_if(sheets.begin(), earlier,
                                [&](const SheetOutline& other) { return foldName(other.name) == folded; });
      if (sheet == earlier) sheet = sheets.insert(sheets.end(), {head.sheet});
      sheet->table.add(head.names, columns);
      all.add(head.names, columns);
    }
  }
  if (!several) return "rows " + all.print(kCellType, "");
  std::string text = "workbook {\n";
  for (const SheetOutline& sheet : sheets) {
    text += "  " + spellColumnName(sheet.name) + (sheet.table.tables() < inputs.size() ? " 0..1 " : " ");
    text += sheet.table.print(kCellType, "  ");
  }
  return text + "}\n";
}

}  // namespace graft::core
