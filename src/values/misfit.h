// The error for a value that is not of the type it is needed as: why not, and the likely mend.
#pragma once

#include "values/convert.h"

namespace graft::core {

// With the type Any, the value was needed as a date, a time or a datetime.
[[noreturn]] void failToConvert(const Value& value, Type type, const Spelling& spelling = {});

}  // namespace graft::core
