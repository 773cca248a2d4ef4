// A path with fields, such as "out/{customer/country}/{@id}.xml", which names a file for each occurrence of a branch.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "structures/structure.h"

namespace graft::core {

struct NamePattern {
  struct Field {
    std::string before;                // the literal text that leads up to it
    std::string text;                  // as written between the braces
    std::vector<const Element*> path;  // from the branch, exclusive; none of them repeats
  };

  std::vector<Field> fields;
  std::string end;

  // `values` has one for each field. Throws a data Error if one is empty or could lead out of its folder.
  std::string fill(const std::vector<std::string>& values) const;
};

// Braces around a GUID are part of a name, as Windows programs write it, and no field.
bool hasFields(std::string_view path);

// Throws a definition Error for a field that is not a single value in `branch`.
NamePattern parseNamePattern(std::string_view path, const Element& branch);

}  // namespace graft::core
