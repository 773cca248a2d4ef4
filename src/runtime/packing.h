// Nodes as compact bytes, so that they can outlast their batch or go to disk.
#pragma once

#include <vector>

#include "structures/node.h"
#include "structures/projection.h"

namespace graft::core {

// Appends the node and, of what is below it, what `projection` binds (null: all). Each node is added to `packed`, if
// that is given, in the order in which unpacking makes them.
void packTree(Buffer& out, const Node& node, const Projection* projection, std::vector<const Node*>* packed);
// The same for a node without anything below it.
void packAlone(Buffer& out, const Node& node, std::vector<const Node*>* packed);

struct Unpacker {
  const char* at = nullptr;  // the nodes' text stays here
  Arena* arena = nullptr;
  bool held = false;
  bool fetched = false;
  std::vector<const Node*>* made = nullptr;

  Node* tree(const Element& element, Node* parent);
};

}  // namespace graft::core
