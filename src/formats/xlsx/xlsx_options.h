// The options of xlsx(...), and when a structure stands for several sheets.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "structures/structure.h"

namespace graft::core {

struct XlsxOptions {
  std::optional<std::string> sheet;
  bool header = true;
  std::optional<std::uint32_t> skip;
  bool fillMerged = false;
  bool mergedGiven = false;
};

// Whether each child of the root is a sheet. Otherwise the root is one table.
bool childrenAreSheets(const Element& root, const XlsxOptions& options);

}  // namespace graft::core
