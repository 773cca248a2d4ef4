// The options of csv(...) and tsv(...).
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace graft::core {

// What it takes to split text into cells.
struct CsvDialect {
  char delimiter = ',';
  std::optional<char> quote = '"';
  bool trim = true;

  // Space that is not part of the cell that it surrounds.
  bool isPadding(char byte) const { return trim && (byte == ' ' || byte == '\t') && byte != delimiter; }
};

struct CsvOptions {
  CsvDialect dialect;
  bool delimiterGiven = false;
  bool header = true;
  std::optional<std::uint32_t> skip;
  std::string encoding;
  std::string newline = "\n";
  bool excel = false;
};

}  // namespace graft::core
