// How a workbook names its columns and cells.
#pragma once

#include <cstdint>
#include <string>

namespace graft::core {

// "A" for 1, "AA" for 27.
inline std::string columnLetters(std::uint32_t column) {
  std::string letters;
  for (; column > 0; column = (column - 1) / 26) letters.insert(0, 1, static_cast<char>('A' + (column - 1) % 26));
  return letters;
}

// "Sheet1!B3"
inline std::string cellName(const std::string& sheet, std::uint32_t row, std::uint32_t column) {
  return sheet + '!' + columnLetters(column) + std::to_string(row);
}

}  // namespace graft::core
