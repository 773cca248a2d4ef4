#include "formats/xlsx/sheet_rows.h"

#include <algorithm>
#include <charconv>

#include "diagnostics/fail.h"
#include "formats/xlsx/part_xml.h"
#include "io/decoding.h"

namespace graft::core {
namespace {

constexpr std::size_t kLongestTagName = 80;

std::optional<std::uint32_t> parseIndex(std::string_view text) {
  std::uint32_t number = 0;
  const std::from_chars_result result = std::from_chars(text.data(), text.data() + text.size(), number);
  if (result.ec != std::errc() || result.ptr != text.data() + text.size()) return std::nullopt;
  return number;
}

// Takes the letters off the front of a reference. 0 if there are none.
std::uint32_t takeColumn(std::string_view& text) {
  std::uint32_t column = 0;
  for (; !text.empty() && column <= kSheetColumns; text.remove_prefix(1)) {
    const unsigned letter = (static_cast<unsigned char>(text.front()) | 0x20U) - 'a';
    if (letter >= 26) break;
    column = column * 26 + letter + 1;
  }
  return column;
}

std::optional<std::uint32_t> statedRow(std::string_view tag) { return parseIndex(attributeInTag(tag, "r")); }

bool hasSection(std::string_view text) {
  for (std::size_t at = text.find('!', 1); at != std::string_view::npos; at = text.find('!', at + 1)) {
    if (text[at - 1] == '<') return true;
  }
  return false;
}

class CellReader {
 public:
  CellReader(Workbook& workbook, const SheetEntry& sheet, Arena& arena)
      : workbook_(workbook), sheet_(sheet), arena_(arena) {}

  void readRow(pugi::xml_node element, SheetRow& row) {
    row.cells.clear();
    std::uint32_t column = 0;
    for (pugi::xml_node child = element.first_child(); child; child = child.next_sibling()) {
      if (localName(child.name()) != "c") continue;
      Cell cell{.line = row.number, .column = column + 1};
      readCell(child, cell);
      column = cell.column;
      if (column == 0 || column > kSheetColumns)
        failDamaged("a cell of row " + std::to_string(row.number) + " is in no column");
      if (!cell.empty()) row.at(column) = cell;
    }
  }

  [[noreturn]] void failDamaged(const std::string& why) const { workbook_.archive().failDamaged(sheet_.part, why); }

 private:
  void readCell(pugi::xml_node element, Cell& cell) {
    std::string_view type;
    std::uint32_t style = 0;
    for (pugi::xml_attribute attribute = element.first_attribute(); attribute; attribute = attribute.next_attribute()) {
      const char* const name = attribute.name();
      if (name[1] != '\0') continue;
      std::string_view value = attribute.value();
      if (name[0] == 'r') cell.column = takeColumn(value);
      if (name[0] == 't') type = value;
      if (name[0] == 's') style = parseIndex(value).value_or(0);
    }
    bool formula = false;
    for (pugi::xml_node child = element.first_child(); child; child = child.next_sibling()) {
      const std::string_view name = localName(child.name());
      if (name == "is") return setText(cell, richTextOf(child, arena_));
      formula = formula || name == "f";
      if (name != "v" || (type == "inlineStr" && childNamed(element, "is"))) continue;
      const std::string_view stored = textOf(child, arena_);
      if (!stored.empty()) return readStored(cell, stored, type, workbook_.formatOfStyle(style));
      formula = formula && type != "str";
    }
    if (formula) {
      cell.set("the cell has a formula that was never calculated; open the workbook in Excel and save it",
               NodeKind::Broken);
    }
  }

  void readStored(Cell& cell, std::string_view stored, std::string_view type, NumberFormat format) {
    if (type.empty() || type == "n") {
      if (setNumber(cell, stored, format, workbook_.epoch1904(), arena_, scratch_)) return;
    } else if (type == "s") {
      const std::optional<std::string_view> text = workbook_.sharedString(parseIndex(stored).value_or(UINT32_MAX));
      if (!text) failDamaged("row " + std::to_string(cell.line) + " refers to a string that is not there");
      if (!text->empty()) cell.set(*text, NodeKind::Text);
      return;
    } else if (type == "b") {
      const bool truth = stored == "1" || stored == "true";
      if (truth || stored == "0" || stored == "false") return cell.set(truth ? "true" : "false", NodeKind::Boolean);
    } else if (type == "d") {
      if (setIsoMoment(cell, stored, format, arena_, scratch_)) return;
    } else if (type == "e") {
      setText(cell, stored);
      return cell.set(arena_.copy("the cell holds the error " + std::string(stored) +
                                  "; mend its formula, or read it with Try(x, fallback)"),
                      NodeKind::Broken);
    }
    // So is a value that is not what its type says.
    setText(cell, withoutEscapes(stored, arena_));
  }

  void setText(Cell& cell, std::string_view text) const {
    if (findInvalidUtf8(text) != std::string_view::npos)
      failDamaged("row " + std::to_string(cell.line) + " is not valid UTF-8");
    if (!text.empty()) cell.set(text, NodeKind::Text);
  }

  Workbook& workbook_;
  const SheetEntry& sheet_;
  Arena& arena_;
  Buffer scratch_;
};

}  // namespace

std::optional<CellReference> parseReference(std::string_view text) {
  const std::uint32_t column = takeColumn(text);
  const std::uint32_t row = parseIndex(text).value_or(0);
  if (column == 0 || column > kSheetColumns || row == 0) return std::nullopt;
  return CellReference{row, column};
}

bool SheetRow::blank() const {
  return std::ranges::all_of(cells,
                             [](const Cell& cell) { return cell.text().find_first_not_of(' ') == std::string::npos; });
}

void readSheetRows(std::string_view run, std::uint32_t firstRow, Workbook& workbook, const SheetEntry& sheet,
                   Arena& arena, Callback<bool(SheetRow&)> visit) {
  CellReader reader(workbook, sheet, arena);
  pugi::xml_document document;
  const pugi::xml_parse_result result = loadItems(run, arena, document);
  if (!result) reader.failDamaged(result.description());
  const auto nextRow = [](pugi::xml_node node) {
    while (node && localName(node.name()) != "row") node = node.next_sibling();
    return node;
  };
  // An element's offset is that of its name.
  const auto offsetOf = [&](pugi::xml_node node) -> std::size_t { return node ? node.offset_debug() - 1 : run.size(); };
  SheetRow row{.number = firstRow - 1};
  for (pugi::xml_node element = nextRow(document.first_child()); element;) {
    row.number = parseIndex(element.attribute("r").value()).value_or(row.number + 1);
    reader.readRow(element, row);
    row.begin = offsetOf(element);
    element = nextRow(element.next_sibling());
    row.end = offsetOf(element);
    if (!visit(row)) return;
  }
}

std::uint32_t rowAfter(std::string_view run, std::uint32_t firstRow) {
  // Rows nearly always state their numbers, so the last is enough, unless a comment or CDATA may be mimicking it.
  std::size_t last = run.size();
  do {
    last = run.substr(0, last).rfind('<');
  } while (last != std::string_view::npos && findTag(run.substr(last, kLongestTagName), "row", false) != 0);
  if (last == std::string_view::npos) return firstRow;
  if (statedRow(run.substr(last)) && !hasSection(run)) run.remove_prefix(last);

  std::uint32_t next = firstRow;
  for (std::size_t tag = findTag(run, "row", false); tag != std::string_view::npos;
       tag = findTag(run, "row", false, 1)) {
    run.remove_prefix(tag);
    next = statedRow(run).value_or(next) + 1;
  }
  return next;
}

}  // namespace graft::core
