// Finds and loads definitions. Each file is read once, so a structure named twice is one object.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "structures/structure.h"

namespace graft::core {

// Gives a definition's text, or nothing if there is no such file. Texts in memory, unsaved edits and confinement to a
// folder all come in here.
using DefinitionReader = std::function<std::optional<std::string>(const std::string& path)>;
std::optional<std::string> readDefinitionFile(const std::string& path);

// Not for use by two threads at once.
class Library {
 public:
  explicit Library(DefinitionReader reader = readDefinitionFile) : reader_(std::move(reader)) {}

  // Null if there is no such file.
  std::shared_ptr<const SourceText> source(const std::string& path);
  // The file that `reference` names. `kind` is "structure" or "map": NAME.kind beside the naming file, then in the
  // folder "kinds/" of the nearest folder above that has it. Null, with a mistake, if there is none.
  std::shared_ptr<const SourceText> find(const Reference& reference, std::string_view kind, Mistakes& mistakes);
  // Null if the structure has mistakes, which are added on every call.
  std::shared_ptr<const Structure> structure(const std::shared_ptr<const SourceText>& source, Mistakes& mistakes);
  // Whether the structure is waiting for one that it inherits from.
  bool isLoading(const std::shared_ptr<const SourceText>& source) const;
  // Takes on what `other` has loaded, for a caller who knows that those files are unchanged.
  void adopt(const Library& other);
  // Every file read so far, by path.
  const std::map<std::string, std::shared_ptr<const SourceText>>& sources() const { return sources_; }

 private:
  struct Loaded {
    std::shared_ptr<const Structure> structure;
    Mistakes mistakes;
    bool loading = true;
  };

  DefinitionReader reader_;
  std::map<std::string, std::shared_ptr<const SourceText>> sources_;
  std::map<std::shared_ptr<const SourceText>, Loaded> structures_;
};

// `path` as seen from the folder of `file`, made normal.
std::string pathFrom(const std::string& file, const std::string& path);
// The structure as text that loads to the same tree, with shared and recursive contents as named types.
std::string printStructure(const Structure& structure);

}  // namespace graft::core
