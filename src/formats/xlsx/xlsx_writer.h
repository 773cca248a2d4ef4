// Writes workbooks.
#pragma once

#include <memory>

#include "formats/writing.h"
#include "formats/xlsx/xlsx_options.h"

namespace graft::core {

std::unique_ptr<WritePlan> makeXlsxWritePlan(const XlsxOptions& options, const Element& root);

}  // namespace graft::core
