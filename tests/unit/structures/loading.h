// Structures from texts in memory.
#pragma once

#include <map>
#include <memory>
#include <string>

#include "structures/library.h"

namespace graft::core {

using Files = std::map<std::string, std::string>;

// Throws the mistakes.
inline std::shared_ptr<const Structure> load(const std::string& text, Files files = {},
                                             const std::string& path = "a.structure") {
  files[path] = text;
  Library library([&](const std::string& wanted) {
    const auto found = files.find(wanted);
    return found == files.end() ? std::nullopt : std::optional(found->second);
  });
  Mistakes mistakes;
  std::shared_ptr<const Structure> structure = library.structure(library.source(path), mistakes);
  mistakes.raise();
  return structure;
}

}  // namespace graft::core
