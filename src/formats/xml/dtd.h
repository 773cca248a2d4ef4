// What a document type declaration says about content.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "graft/errors.h"

namespace graft::core::xml {

struct Dtd {
  struct Entity {
    std::string text;  // its replacement text
    bool external = false;
  };
  // Only for attributes that have a default or are not CDATA.
  struct AttributeRule {
    std::string name;
    std::optional<std::string> fallback;
    bool tokens = false;  // runs of spaces become one, and outer ones go
  };

  std::map<std::string, Entity, std::less<>> entities;
  std::map<std::string, std::vector<AttributeRule>, std::less<>> attributes;  // by element, with its prefix
  std::string passedOver;                                                     // an external DTD that was not read

  bool affectsContent() const { return !entities.empty() || !attributes.empty(); }
};

// Reads `<!DOCTYPE ...>`, which stands at `place`, through Xerces. `file`, unless it is empty, is read in place of the
// external DTD, which the declaration must then name. Nothing else is opened.
Dtd readDtd(std::string_view declaration, const Place& place, const std::string& file);

}  // namespace graft::core::xml
