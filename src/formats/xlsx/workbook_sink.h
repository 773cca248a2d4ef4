// Packs rows, as CellSpelling makes them, into a workbook.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "io/streams.h"

namespace graft::core {

struct SheetToWrite {
  std::string name;
  std::size_t columns = 0;
  std::string header;  // its cells, or nothing if it has none
};

// The rows of one sheet must come together. The sheets outlive the sink.
std::unique_ptr<Sink> makeWorkbookSink(Sink& file, const std::vector<SheetToWrite>& sheets);

}  // namespace graft::core
