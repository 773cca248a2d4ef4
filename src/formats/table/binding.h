// Which column of one table is which element. Made from the header, then shared by the threads that read its rows.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "formats/table/cell.h"
#include "formats/table/names.h"
#include "formats/table/shape.h"

namespace graft::core {

// A table's header, or what stands for it.
struct TableHead {
  std::vector<ColumnName> names;
  std::string file;
  std::string sheet;
  std::uint16_t part = 0;  // as in Node
  std::uint32_t line = 1;
  const SampleRow* firstRow = nullptr;  // needed only while binding

  Place place(std::uint32_t atLine, std::uint32_t column) const;
};

struct TableBinding {
  // A child of the row with no children of its own, which is nearly every column.
  struct Leaf {
    std::uint32_t column = 0;
    std::uint32_t slot = 0;
    const Element* element = nullptr;
  };
  struct Nested {
    std::uint32_t column = 0;
    std::vector<TableStep> path;
  };
  // A value outside the loop, which every row repeats.
  struct Outside : Nested {
    std::string text;
    Cell first;
  };

  const TableShape* shape = nullptr;
  TableHead head;
  std::uint32_t firstRowLine = 0;
  std::vector<Leaf> leaves;
  std::vector<Nested> nested;
  std::vector<Outside> outside;
  TableStep wildcard;                 // takes the `others`, if it has an element
  std::vector<std::uint32_t> others;  // columns that the structure does not name
  std::vector<std::uint32_t> seen;    // projections
};

// Throws a data Error if a required column that is read is missing, or if one that is read is there twice.
TableBinding bindColumns(const TableShape& shape, TableHead head, ColumnFinder& finder);

// For a table with no header: the structure's columns in order, or, if it names none, `width` numbered ones.
std::vector<ColumnName> namesByPosition(const TableShape& shape, std::size_t width);

}  // namespace graft::core
