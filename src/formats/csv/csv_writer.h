// Writes CSV.
#pragma once

#include <memory>

#include "formats/csv/dialect.h"
#include "formats/writing.h"

namespace graft::core {

std::unique_ptr<WritePlan> makeCsvWritePlan(const CsvOptions& options, const Element& root);

// One cell, as the default options write it.
void appendCsvCell(Buffer& out, std::string_view text);

}  // namespace graft::core
