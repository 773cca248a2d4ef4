// What the importers of XSD and JSON Schema share: limits as options, and a record of what a structure cannot say.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "graft/errors.h"
#include "importers/sketch.h"

namespace graft::core {

class Omissions {
 public:
  // Says in a comment that the sketch leaves out `kind`, such as "totalDigits", whose particulars are `detail`.
  void note(Sketch& sketch, const std::string& kind, const std::string& detail = {});
  // One warning that names each kind, or none.
  std::vector<Diagnostic> warnings(const std::string& file) const;

 private:
  std::set<std::string> kinds_;
};

// Each of these gives a sketch that has its type a limit, or notes the limit under `kind` if it cannot be an option.

// `option` is "min" or "max".
void setBound(Sketch& sketch, const std::string& option, const std::string& value, bool exclusive,
              Omissions& omissions);
void setValues(Sketch& sketch, const std::vector<std::string>& values, Omissions& omissions);
// `expression` is for RE2, and `original` is the schema's own.
void setPattern(Sketch& sketch, const std::optional<std::string>& expression, const std::string& original,
                Omissions& omissions);

}  // namespace graft::core
