#include "formats/table/header.h"

#include <algorithm>

#include "diagnostics/fail.h"
#include "formats/table/names.h"

namespace graft::core {
namespace {

std::size_t filledCells(const SampleRow& row) {
  return std::count_if(row.cells.begin(), row.cells.end(), [](const Cell& cell) { return cell.size != 0; });
}

bool isYear(std::string_view text) { return text.size() == 4 && text >= "1900" && text <= "2100"; }

// Words, or years after a word as in a pivot table; not amounts or dates.
bool looksLikeHeader(const SampleRow& row) {
  bool hasWord = false;
  for (const Cell& cell : row.cells) {
    if (cell.size == 0) continue;
    const bool numeric = cell.text().find_first_not_of("0123456789+-.,:/ ") == std::string_view::npos;
    if (cell.kind == NodeKind::Text && !numeric) {
      hasWord = true;
    } else if (!hasWord || !isYear(cell.text())) {
      return false;
    }
  }
  return true;
}

}  // namespace

HeaderMatch matchHeader(const SampleRows& sample, ColumnFinder& finder) {
  HeaderMatch best;
  std::vector<std::string> known;
  for (std::size_t row = 0; row < sample.size(); ++row) {
    if (sample[row].cells.size() <= best.known) continue;
    known.clear();
    for (const Cell& cell : sample[row].cells) {
      std::string name = tidyName(cell.text());
      if (!name.empty() && finder.find(name)) known.push_back(std::move(name));
    }
    std::ranges::sort(known);
    const std::size_t count = std::ranges::unique(known).begin() - known.begin();
    if (count > best.known) best = {row, count};
  }
  return best;
}

HeaderGuess guessHeader(const SampleRows& sample, bool counted) {
  std::size_t fullest = 0;
  for (const SampleRow& row : sample) fullest = std::max(fullest, filledCells(row));
  const auto isWide = [&](const SampleRow& row) { return filledCells(row) * 2 > fullest; };

  // A block of notes, however wide, ends at a blank row that a fuller row of words follows.
  std::size_t fullestAbove = 0;
  for (std::size_t i = 0; i < sample.size(); ++i) {
    const SampleRow& row = sample[i];
    if (i > 0 && row.afterBlank && filledCells(row) > fullestAbove && isWide(row) && looksLikeHeader(row)) return {i};
    fullestAbove = std::max(fullestAbove, filledCells(row));
  }

  const std::size_t first = std::ranges::find_if(sample, isWide) - sample.begin();
  if (first == 0 || first == sample.size()) return {};
  const SampleRow& row = sample[first];
  const SampleRow& above = sample[first - 1];
  if (row.afterBlank) return {first};
  if (!looksLikeHeader(row)) return {};
  if (counted && above.cells.size() != row.cells.size()) return {first};
  // An index column has no name.
  if (fullest == 2 && above.cells[0].size == 0 && row.cells[0].size != 0) return {first - 1};
  return {first, filledCells(above) > 1};
}

void failAmbiguousHeader(const SampleRows& sample, std::size_t row, Place place, const std::string& format) {
  const std::uint32_t upper = sample[row - 1].line;
  const std::uint32_t lower = sample[row].line;
  const auto option = [&](std::uint32_t line) { return format + "(skip = " + std::to_string(line - 1) + ")"; };
  failDataAt(std::move(place), "the header may be row " + std::to_string(upper) + " or row " + std::to_string(lower),
             "say which, with --from '" + option(upper) + "' or --from '" + option(lower) + "'");
}

}  // namespace graft::core
