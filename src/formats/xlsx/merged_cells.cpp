#include "formats/xlsx/merged_cells.h"

#include <algorithm>

#include "formats/xlsx/part_xml.h"

namespace graft::core {

void readMergedRanges(ItemCutter& items, std::uint32_t firstRow, Callback<void(const MergedRange&)> visit) {
  Arena arena;
  pugi::xml_document document;
  for (bool more = items.enter("mergeCells", "mergeCell"); more; arena.reset()) {
    const ItemCutter::Run run = items.peek(64 << 10);
    const pugi::xml_parse_result result = loadItems(run.text, arena, document);
    if (!result) items.failDamaged(result.description());
    for (const pugi::xml_node item : document.children()) {
      const std::string_view range = attributeNamed(item, "ref");
      const std::size_t colon = range.find(':');
      if (colon == std::string_view::npos) continue;
      const std::optional<CellReference> first = parseReference(range.substr(0, colon));
      const std::optional<CellReference> last = parseReference(range.substr(colon + 1));
      if (first && last && first->row >= firstRow) visit({*first, *last});
    }
    items.consume(run.text.size());
    more = !run.last;
  }
}

void fillMergedCells(SheetRow& row, const std::vector<MergedRange>& ranges, std::size_t width) {
  for (const MergedRange& range : ranges) {
    if (range.first.row > row.number) break;
    if (range.last.row < row.number || range.kind == NodeKind::Null) continue;
    for (std::uint32_t column = range.first.column; column <= std::min<std::size_t>(range.last.column, width);
         ++column) {
      Cell& cell = row.at(column);
      if (cell.empty()) cell.set(range.text, range.kind);
    }
  }
}

}  // namespace graft::core
