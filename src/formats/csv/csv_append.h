// Adds rows to a CSV file that has some.
#pragma once

#include <memory>
#include <string_view>

#include "formats/csv/dialect.h"
#include "io/streams.h"

namespace graft::core {

// As WritePlan::encodeAfter. `header` is what the writer puts before its rows.
std::unique_ptr<Sink> appendToCsv(Input& existing, Sink& file, const CsvOptions& options, std::string_view header);

}  // namespace graft::core
