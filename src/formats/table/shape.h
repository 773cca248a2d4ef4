// Where a table's rows and columns belong in a structure that is read from it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "structures/projection.h"

namespace graft::core {

struct TableStep {
  const Element* element = nullptr;
  const Projection* projection = nullptr;  // null if it is not read

  TableStep child(const Element& child) const {
    return {&child, projection != nullptr ? projection->children[child.index] : nullptr};
  }
};

struct TableShape {
  std::vector<TableStep> containers;  // from the root to the rows' parent
  std::size_t top = 0;                // the container that is the table: 1 for a sheet of a workbook
  TableStep row;                      // has no element if nothing repeats: the table is then one row
  bool divisible = true;              // a batch may end between two rows

  // The rows are `any` content, and so take every column.
  bool open() const { return row.element != nullptr && row.element->content->type == Type::Any; }
};

// `path` leads from the root to the table's element, which is the row itself if it repeats and is not a wildcard.
// Throws a definition Error if two sibling loops are read.
TableShape shapeOf(std::vector<TableStep> path);

// The element that a column stands for.
struct ColumnTarget {
  std::vector<TableStep> path;  // below the row, or below the table's top if it is `outside`
  bool outside = false;
  int distance = 0;  // 0 for the very name; more the looser the match
};

// Finds columns by the names that the writer gives them. It follows the name down the tree, which may have no end.
class ColumnFinder {
 public:
  explicit ColumnFinder(const TableShape& shape) : shape_(shape) {}

  std::optional<ColumnTarget> find(std::string_view name);

 private:
  struct Spelled {
    std::string folded;
    const Element* element = nullptr;
  };

  bool descend(TableStep from, std::string_view name, ColumnTarget& target);
  const Element* childNamed(const Content& content, std::string_view name, int& distance);

  const TableShape& shape_;
  std::unordered_map<const Content*, std::vector<Spelled>> children_;  // sorted
};

}  // namespace graft::core
