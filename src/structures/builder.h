// Makes a Structure of what was written: resolves names, namespaces and inheritance.
#pragma once

#include <memory>

#include "structures/library.h"

namespace graft::core {

// Other structures that it names come from `library`. Null if there are mistakes; `mistakes` must start empty.
std::shared_ptr<const Structure> buildStructure(const std::shared_ptr<const SourceText>& source, Library& library,
                                                Mistakes& mistakes);

}  // namespace graft::core
