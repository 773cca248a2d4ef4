// One cell as a reader found it. Its text is a view into a batch, an arena or a workbook's shared strings.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "structures/node.h"

namespace graft::core {

struct Cell {
  const char* data = nullptr;
  std::uint32_t size = 0;
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  NodeKind kind = NodeKind::Null;  // Null: the cell is empty

  bool empty() const { return kind == NodeKind::Null; }
  std::string_view text() const { return {data, size}; }
  void set(std::string_view text, NodeKind textKind) {
    data = text.data();
    size = static_cast<std::uint32_t>(text.size());
    kind = textKind;
  }
};

// One of the first rows of a table that are not blank, among which its header is sought.
struct SampleRow {
  std::vector<Cell> cells;
  std::uint32_t line = 0;
  bool afterBlank = false;
  bool faulty = false;
  std::size_t begin = 0;  // its source text, with the line end
  std::size_t end = 0;
};
using SampleRows = std::vector<SampleRow>;

constexpr std::size_t kSampleRows = 100;

}  // namespace graft::core
