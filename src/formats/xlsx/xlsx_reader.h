// Reads workbooks.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "formats/reading.h"
#include "formats/xlsx/xlsx_options.h"

namespace graft::core {

std::unique_ptr<ReadPlan> makeXlsxReadPlan(const XlsxOptions& options, const Projections& projections);

// As Format::outline.
std::string outlineXlsx(const XlsxOptions& options, const std::vector<Input*>& inputs);

}  // namespace graft::core
