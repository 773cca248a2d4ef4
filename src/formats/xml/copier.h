// Writes a subtree that was kept in order: verbatim XML, or `any` content from whichever format.
#pragma once

#include "formats/xml/pen.h"
#include "values/arena.h"

namespace graft::core::xml {

class Copier {
 public:
  explicit Copier(Pen& pen) : pen_(pen) {}

  // Writes `node` as the `element` that `tag` spells, from its `<` on, inside `depth` elements.
  void copy(const Element& element, const Tag& tag, const Node& node, std::size_t depth, bool flat);
  // Checked and padded by the node's element. It lasts until the next call.
  Value valueOf(const Node& node);

 private:
  struct Level {
    std::size_t depth;
    bool flat;
    bool top;
  };

  void writeElement(const Node& node, const Name& name, Level level);
  void writeDeclarations(const Node& node, const Name& name, bool inherited);
  void writeAttributes(const Node& node);
  void writeChildren(const Node& node, Level level);
  void writeValue(const Node& node, const Value& value, Within within);
  Name nameOfChild(const Node& child);

  Pen& pen_;
  Arena arena_;
  Namespaces inherited_;
};

}  // namespace graft::core::xml
