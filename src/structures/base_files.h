// The other structure files that one inherits from.
#pragma once

#include <string>
#include <unordered_map>

#include "structures/library.h"
#include "structures/structure_syntax.h"

namespace graft::core {

class BaseFiles {
 public:
  // `heir`, which is being built from `syntax`, keeps the bases alive.
  BaseFiles(Structure& heir, const StructureSyntax& syntax, Library& library, Mistakes& mistakes)
      : heir_(heir), syntax_(syntax), library_(library), mistakes_(mistakes) {}

  // Null, with a mistake at `reference`, if there is no such structure or it cannot be loaded.
  const Structure* load(const Reference& reference);
  // What `load` has given for that name, or null.
  const Structure* loaded(const std::string& name) const;

 private:
  const Structure* loadAnew(const Reference& reference);

  Structure& heir_;
  const StructureSyntax& syntax_;
  Library& library_;
  Mistakes& mistakes_;
  std::unordered_map<std::string, const Structure*> byName_;
};

}  // namespace graft::core
