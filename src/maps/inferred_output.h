// Builds the output structure of a map that says `output NAME as FORMAT`.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "maps/map_syntax.h"
#include "structures/structure.h"

namespace graft::core {

class InferredOutput {
 public:
  explicit InferredOutput(const MapSyntax& map);

  Content* makeContent();
  const Content* leafContent(Type type);
  // A content that holds whatever any of these does.
  const Content* merged(const std::vector<const Content*>& contents);
  // Makes the element a list if the input that was copied into it is one.
  void keepList(const Element& element, const Content& input);
  // Like the input's content, but with everything optional, and values spelled the plain way.
  const Content* contentLike(const Content& input);
  // An optional element.
  Element* addChild(Content& parent, const std::string& name, Span span);
  // An optional element with the input's name and namespace.
  Element* addChildLike(Content& parent, const Element& input);

  // Whether the root's one child gives the rows of a table or the items of an array.
  bool wantsRows() const;
  // Marks the lists, and gives the structure.
  std::shared_ptr<const Structure> finish();

  Element* root = nullptr;

 private:
  Element* add(Content& parent, Element element);

  const OutputSyntax& syntax_;
  std::shared_ptr<Structure> structure_;
  std::map<const Content*, const Content*> like_;
  std::map<std::vector<const Content*>, const Content*> merged_;
};

}  // namespace graft::core
