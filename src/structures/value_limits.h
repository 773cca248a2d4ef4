// The options `min max minLength maxLength matches values`, ready to apply.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "values/value.h"

namespace re2 {
class RE2;
}

namespace graft::core {

struct ValueLimits {
  Value min;  // absent if there is none
  Value max;
  std::size_t minLength = 0;  // in code points
  std::size_t maxLength = SIZE_MAX;
  std::shared_ptr<const re2::RE2> matches;
  std::vector<std::string> texts;  // `values` of a string, sorted
  std::vector<Value> values;       // `values` of another type
};

}  // namespace graft::core
