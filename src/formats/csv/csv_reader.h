// Reads CSV.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "formats/csv/dialect.h"
#include "formats/reading.h"

namespace graft::core {

std::unique_ptr<ReadPlan> makeCsvReadPlan(const CsvOptions& options, const Projections& projections);

// As Format::outline. It reads past the header only if a column has no name, to see whether it has values.
std::string outlineCsv(const CsvOptions& options, const std::vector<Input*>& inputs);

}  // namespace graft::core
