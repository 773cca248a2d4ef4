#include "formats/xlsx/workbook_sink.h"

#include <algorithm>
#include <charconv>
#include <format>

#include "diagnostics/cell_names.h"
#include "diagnostics/fail.h"
#include "formats/xlsx/cell_spelling.h"
#include "formats/xlsx/sheet_rows.h"
#include "formats/xlsx/zip_writer.h"

namespace graft::core {
namespace {

constexpr std::string_view kSchemas = "http://schemas.openxmlformats.org/";
// A sheet states its widths before its rows, so this much of those waits.
constexpr std::size_t kBytesThatSetWidths = 1 << 20;
constexpr std::size_t kFlushBytes = 64 << 10;

std::string startPart(std::string_view root, std::string_view schema = "spreadsheetml/2006/main") {
  return std::format("<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n<{} xmlns=\"{}{}\">", root,
                     kSchemas, schema);
}

std::string relation(std::size_t id, std::string_view type, std::string_view target) {
  return std::format(R"(<Relationship Id="rId{}" Type="{}officeDocument/2006/relationships/{}" Target="{}"/>)", id,
                     kSchemas, type, target);
}

std::string relations(const std::string& list) {
  return startPart("Relationships", "package/2006/relationships") + list + "</Relationships>";
}

std::string contentType(std::string_view part, std::string_view type) {
  return std::format(
      R"(<Override PartName="/xl/{}" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.{}+xml"/>)",
      part, type);
}

std::string sheetPart(std::size_t sheet) { return std::format("worksheets/sheet{}.xml", sheet + 1); }

void writeIndex(ZipWriter& zip, const std::vector<SheetToWrite>& sheets) {
  std::string types =
      R"(<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>)"
      R"(<Default Extension="xml" ContentType="application/xml"/>)" +
      contentType("workbook.xml", "sheet.main") + contentType("styles.xml", "styles");
  std::string list;
  std::string links;
  for (std::size_t i = 0; i < sheets.size(); ++i) {
    Buffer name;
    appendEscaped(name, sheets[i].name);
    types += contentType(sheetPart(i), "worksheet");
    list += std::format(R"(<sheet name="{0}" sheetId="{1}" r:id="rId{1}"/>)", name.view(), i + 1);
    links += relation(i + 1, "worksheet", sheetPart(i));
  }
  const std::string root = std::format(R"(workbook xmlns:r="{}officeDocument/2006/relationships")", kSchemas);
  zip.addPart("[Content_Types].xml", startPart("Types", "package/2006/content-types") + types + "</Types>");
  zip.addPart("_rels/.rels", relations(relation(1, "officeDocument", "xl/workbook.xml")));
  zip.addPart("xl/workbook.xml",
              startPart(root) + "<bookViews><workbookView/></bookViews><sheets>" + list + "</sheets></workbook>");
  zip.addPart("xl/_rels/workbook.xml.rels", relations(links + relation(sheets.size() + 1, "styles", "styles.xml")));
  zip.addPart("xl/styles.xml", startPart("styleSheet") + cellStyles() + "</styleSheet>");
}

class SheetWriter {
 public:
  SheetWriter(ZipWriter& zip, const SheetToWrite& sheet, std::size_t index)
      : zip_(zip), sheet_(sheet), index_(index), widths_(sheet.columns) {
    for (std::size_t i = 0; i < sheet.columns; ++i) cellStarts_.push_back("<c r=\"" + columnLetters(i + 1));
    if (!sheet.header.empty()) addRow(sheet.header);
  }

  std::size_t index() const { return index_; }

  void addRow(std::string_view cells) {
    if (++rows_ > kSheetRows) {
      failData("the sheet " + quotedText(sheet_.name) + " would have more than the 1,048,576 rows that Excel allows",
               "write CSV, or split the rows among branches");
    }
    char digits[40];
    char* const end = std::to_chars(digits, digits + sizeof digits - 1, rows_).ptr;
    *end = '"';
    const std::string_view number(digits, end + 1);
    xml_.append("<row r=\"");
    xml_.append(number);
    xml_.append('>');
    for (std::size_t column = 0; !cells.empty(); ++column) {
      const std::string_view cell = cells.substr(0, cells.find(kCellMark));
      cells.remove_prefix(std::min(cell.size() + 1, cells.size()));
      if (cell.empty()) continue;
      widths_[column] = std::max(widths_[column], cell.front() - kZeroWidth);
      xml_.append(cellStarts_[column]);
      xml_.append(number);
      xml_.append(cell.substr(1));
    }
    xml_.append("</row>");
    if (xml_.size() >= (started_ ? kFlushBytes : kBytesThatSetWidths)) flush(false);
  }

  void finish() {
    xml_.append("</sheetData></worksheet>");
    flush(true);
    zip_.endPart();
  }

 private:
  void flush(bool whole) {
    if (!std::exchange(started_, true)) {
      zip_.beginPart("xl/" + sheetPart(index_));
      zip_.write(opening(whole));
    }
    zip_.write(xml_.view());
    xml_.clear();
  }

  std::string opening(bool whole) const {
    std::string text = startPart("worksheet");
    if (whole && rows_ > 0 && !widths_.empty())
      text += std::format(R"(<dimension ref="A1:{}{}"/>)", columnLetters(widths_.size()), rows_);
    text += R"(<sheetViews><sheetView workbookViewId="0">)";
    if (!sheet_.header.empty()) text += R"(<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>)";
    text += "</sheetView></sheetViews>";
    // A number that does not fit shows as ###, so leave room for the rows that are still to come.
    const int margin = whole ? 2 : 4;
    std::string columns;
    for (std::size_t i = 0; i < widths_.size(); ++i) {
      columns += std::format(R"(<col min="{0}" max="{0}" width="{1}" customWidth="1"/>)", i + 1,
                             std::max(widths_[i] + margin, 9));
    }
    return text + (columns.empty() ? "" : "<cols>" + columns + "</cols>") + "<sheetData>";
  }

  ZipWriter& zip_;
  const SheetToWrite& sheet_;
  std::size_t index_;
  std::vector<std::string> cellStarts_;
  std::vector<int> widths_;
  std::uint32_t rows_ = 0;
  Buffer xml_;
  bool started_ = false;
};

class WorkbookSink final : public Sink {
 public:
  WorkbookSink(Sink& file, const std::vector<SheetToWrite>& sheets)
      : zip_(file), sheets_(sheets), begun_(sheets.size()) {}

  void write(std::string_view bytes) override {
    for (std::size_t end = bytes.find(kRowMark); end != std::string_view::npos; end = bytes.find(kRowMark)) {
      if (partialRow_.empty()) {
        addRow(bytes.substr(0, end));
      } else {
        addRow(partialRow_.append(bytes.substr(0, end)));
        partialRow_.clear();
      }
      bytes.remove_prefix(end + 1);
    }
    partialRow_.append(bytes);
  }

  void finish() override {
    for (std::size_t sheet = 0; sheet < sheets_.size(); ++sheet) {
      if (!begun_[sheet]) beginSheet(sheet);
    }
    sheet_->finish();
    zip_.finish();
  }

 private:
  void addRow(std::string_view row) {
    const std::size_t mark = row.find(kSheetMark);
    std::size_t sheet = 0;
    std::from_chars(row.data(), row.data() + mark, sheet);
    if (sheet_ == nullptr || sheet_->index() != sheet) beginSheet(sheet);
    sheet_->addRow(row.substr(mark + 1));
  }

  void beginSheet(std::size_t sheet) {
    if (begun_[sheet]) throw std::logic_error("the rows of a sheet did not come together");
    if (sheet_ == nullptr) {
      writeIndex(zip_, sheets_);
    } else {
      sheet_->finish();
    }
    begun_[sheet] = true;
    sheet_ = std::make_unique<SheetWriter>(zip_, sheets_[sheet], sheet);
  }

  ZipWriter zip_;
  const std::vector<SheetToWrite>& sheets_;
  std::vector<bool> begun_;
  std::unique_ptr<SheetWriter> sheet_;
  std::string partialRow_;
};

}  // namespace

std::unique_ptr<Sink> makeWorkbookSink(Sink& file, const std::vector<SheetToWrite>& sheets) {
  return std::make_unique<WorkbookSink>(file, sheets);
}

}  // namespace graft::core
