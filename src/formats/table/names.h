// Column names: as a header gives them, and as they are compared.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "formats/table/cell.h"

namespace graft::core {

struct ColumnName {
  std::string written;  // without outer spaces or line breaks; empty if the cell is
  std::string unique;   // "column3" for a nameless third column, "price_2" for the second "price"
  std::uint32_t column = 0;
};

// Without the spaces around it, and with a space for each line break.
std::string tidyName(std::string_view text);
// The same for names that differ only in what tidyName removes, and in case.
std::string foldName(std::string_view text);
// The name of the nameless column at `index`, from 0.
std::string positionalName(std::size_t index);
std::vector<ColumnName> nameColumns(const std::vector<Cell>& header);

}  // namespace graft::core
