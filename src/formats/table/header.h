// Which of a table's first rows is its header.
#pragma once

#include <cstddef>
#include <string>

#include "formats/table/cell.h"
#include "formats/table/shape.h"

namespace graft::core {

struct HeaderMatch {
  std::size_t row = 0;
  std::size_t known = 0;  // how many of its cells name different columns of the structure
};

// The first row with the most known names.
HeaderMatch matchHeader(const SampleRows& sample, ColumnFinder& finder);

struct HeaderGuess {
  std::size_t row = 0;
  bool ambiguous = false;  // the row above it may be the header as well
};

// With no names known: the first row, unless it and those after it look like titles. `counted` says that each row of
// the table has the same number of cells, empty ones included.
HeaderGuess guessHeader(const SampleRows& sample, bool counted);

[[noreturn]] void failAmbiguousHeader(const SampleRows& sample, std::size_t row, Place place,
                                      const std::string& format);

}  // namespace graft::core
