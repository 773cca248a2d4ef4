// The options of `xml(...)`.
#pragma once

#include <string>

namespace graft::core::xml {

struct Options {
  bool indent = true;
  std::string encoding;  // empty if it is not given
  std::string dtd;       // a path; likewise
};

}  // namespace graft::core::xml
