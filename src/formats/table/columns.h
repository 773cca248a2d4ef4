// The columns that an element's tree becomes when it is written as a table.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "structures/structure.h"

namespace graft::core {

constexpr std::uint32_t kNoColumn = UINT32_MAX;

struct TableColumns;

// One place in the tree. An element that is inherited twice has two.
struct ColumnSlot {
  const Element* element = nullptr;
  const TableColumns* table = nullptr;
  std::vector<const ColumnSlot*> children;  // by Element::index
  std::uint32_t column = kNoColumn;         // of its own value
  std::uint32_t nameColumn = kNoColumn;     // of a wildcard's name
  bool loop = false;                        // each occurrence gives at least one row
  bool row = false;                         // each occurrence is exactly one row
  bool inRow = false;                       // below the slot that is the row
};

struct TableColumns {
  // Throws a definition Error for sibling loops, a recursive tree or too many columns.
  explicit TableColumns(const Element& top);
  TableColumns(const TableColumns&) = delete;
  TableColumns& operator=(const TableColumns&) = delete;

  const ColumnSlot& top() const { return slots.front(); }

  std::deque<ColumnSlot> slots;
  std::vector<std::string> names;
  // The row's own columns. The others belong to its parents, and are repeated.
  std::uint32_t rowBegin = 0;
  std::uint32_t rowEnd = 0;
  bool hasOutsideColumns = false;  // outside the outermost loop
  std::string rowStart;            // bytes that the format puts before each row
};

[[noreturn]] void failSiblingLoops(const std::string& first, const std::string& second, std::string hint);

}  // namespace graft::core
