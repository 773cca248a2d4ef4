// Turns one batch's rows of cells into nodes.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "formats/reading.h"
#include "formats/table/binding.h"

namespace graft::core {

// Where a row is in the file, and in the batch's text.
struct RowPlace {
  std::uint32_t line = 0;
  std::uint32_t column = 1;
  std::uint32_t offset = 0;
  std::uint32_t length = 0;
};

class TreeBuilder {
 public:
  // Resets `parsed`, and gives it its root.
  TreeBuilder(const Projections& projections, const Batch& batch, Document& document, Arena& arena,
              ParsedBatch& parsed);

  // The rows that follow are of this table. `begins` and `ends` say whether its start and its end are in this batch.
  void beginTable(const TableBinding& binding, bool begins, bool ends);
  void addRow(std::span<const Cell> cells, const RowPlace& place);
  void addBrokenRow(const std::string& why, const RowPlace& place);

 private:
  Node* makeContainer(const Element& element, Node* parent, bool begins, bool ends);
  Node* appendRow(const RowPlace& place);
  void addOutsideValues(Node* top);
  bool repeatsOutsideValues(std::span<const Cell> cells, const RowPlace& place);
  void addNested(Node* from, const TableBinding::Nested& column, const Cell& cell);
  void addOthers(Node* row, std::span<const Cell> cells);
  void addOther(Node* row, Node*& last, std::uint32_t column, const Cell& cell);
  void fill(Node* node, const Cell& cell) const;
  void giveName(Node* node, std::string_view name);
  // Adds `child` after `last`, to its parent's slot or ordered list.
  void link(Node* child, Node*& last);

  const Projections& projections_;
  const Batch& batch_;
  Arena& arena_;
  ParsedBatch& parsed_;
  const TableBinding* binding_ = nullptr;
  Node* parent_ = nullptr;  // of the rows; null if they are not read
  Node* lastRow_ = nullptr;
  Node* lastSheet_ = nullptr;
  std::size_t rowSlots_ = 0;
  bool takesOthers_ = false;
  std::vector<bool> reported_;  // by column: it has been named as a stranger
};

}  // namespace graft::core
