#include "formats/xlsx/xlsx_writer.h"

#include <algorithm>
#include <set>

#include "diagnostics/fail.h"
#include "formats/table/names.h"
#include "formats/xlsx/cell_spelling.h"
#include "formats/xlsx/sheet_rows.h"
#include "formats/xlsx/workbook_sink.h"

namespace graft::core {
namespace {

constexpr std::size_t kMostSheets = 65'000;  // a zip without extensions lists 65,535 parts

// Excel calls a workbook damaged if a sheet's name breaks one of these rules.
std::string_view faultOfSheetName(const std::string& name) {
  if (name.empty() || lengthInUtf16(name) > 31) return "has 1 to 31 characters";
  const bool hasControl = std::ranges::any_of(name, [](unsigned char byte) { return byte < ' '; });
  if (hasControl || name.find_first_of("[]:*?/\\") != std::string::npos)
    return R"(has none of [ ] : * ? / \ and no control character)";
  if (name.front() == '\'' || name.back() == '\'') return "does not begin or end with an apostrophe";
  return {};
}

class XlsxWritePlan final : public WritePlan {
 public:
  XlsxWritePlan(const XlsxOptions& options, const Element& root) {
    const std::vector<const Element*>& children = root.content->children;
    // The sheets must be known before any row, so elements with names of their own make one table.
    if (!childrenAreSheets(root, options) || (children.size() == 1 && children.front()->wildcard)) {
      root_ = &addSheet(options.sheet.value_or("Sheet1"), root, options);
      return;
    }
    if (children.size() > kMostSheets) failUsage("a workbook can have 65,000 sheets");
    workbook_.element = &root;
    for (const Element* child : children) {
      if (workbook_.children.size() <= child->index) workbook_.children.resize(child->index + 1);
      workbook_.children[child->index] =
          &addSheet(child->attribute ? '@' + child->local : child->local, *child, options);
    }
  }

  std::unique_ptr<Writer> writer() const override { return makeTableWriter(*root_, spelling_); }
  ChildOrder childOrder() const override { return ChildOrder::LoopsLast; }
  bool fragmentsNeedPosition() const override {
    return std::ranges::any_of(tables_, [](const TableColumns& table) { return table.hasOutsideColumns; });
  }
  std::unique_ptr<Sink> encode(Sink& file) const override { return makeWorkbookSink(file, sheets_); }

 private:
  const ColumnSlot& addSheet(const std::string& name, const Element& top, const XlsxOptions& options) {
    std::string_view fault = faultOfSheetName(name);
    if (fault.empty() && !foldedNames_.insert(foldName(name)).second)
      fault = "differs from the others by more than case";
    if (!fault.empty())
      failUsage(quotedText(name) + " cannot be a sheet: in Excel, a sheet's name " + std::string(fault), "rename it");
    TableColumns& table = tables_.emplace_back(top);
    if (table.names.size() > kSheetColumns) {
      failUsage("the sheet " + quotedText(name) + " would have more than the 16,384 columns that Excel allows",
                "write CSV");
    }
    table.rowStart = std::to_string(sheets_.size()) + kSheetMark;
    Buffer header;
    for (std::size_t i = 0; options.header && i < table.names.size(); ++i) {
      appendHeaderCell(header, table.names[i]);
      header.append(kCellMark);
    }
    sheets_.push_back({name, table.names.size(), std::string(header.view())});
    return table.top();
  }

  std::deque<TableColumns> tables_;
  std::vector<SheetToWrite> sheets_;
  std::set<std::string> foldedNames_;
  ColumnSlot workbook_;
  const ColumnSlot* root_ = &workbook_;
  CellSpelling spelling_;
};

}  // namespace

std::unique_ptr<WritePlan> makeXlsxWritePlan(const XlsxOptions& options, const Element& root) {
  return std::make_unique<XlsxWritePlan>(options, root);
}

}  // namespace graft::core
