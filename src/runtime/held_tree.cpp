#include "runtime/held_tree.h"

#include <algorithm>

namespace graft::core {

HeldTree::HeldTree(std::pmr::memory_resource* memory, std::size_t lanes, bool lasting) : lasting_(lasting) {
  for (std::size_t i = 0; i < lanes; ++i) lanes_.emplace_back(memory);
}

Node* HeldTree::copy(const Node& piece, const Projection* projection, Node* parent, std::size_t lane) {
  Lane& own = lanes_[lane];
  own.packed.clear();
  if (projection == nullptr) {
    packAlone(own.packed, piece, nullptr);
  } else {
    packTree(own.packed, piece, projection, nullptr);
  }
  return Unpacker{own.arena.copy(own.packed.view()).data(), &own.arena, lasting_}.tree(*piece.element, parent);
}

void HeldTree::merge(Node* piece) {
  if (root == nullptr) {
    root = piece;
  } else {
    merge(*root, *piece);
  }
}

void HeldTree::merge(Node& into, Node& piece) {
  into.unfinished = piece.unfinished;
  for (std::size_t index = 0; index < into.element->content->children.size(); ++index) {
    Node* added = piece.slots()[index];
    if (added == nullptr) continue;
    Node** slot = &into.slots()[index];
    Node*& last = lastInSlot_[slot];
    if (last == nullptr) last = *slot;
    while (last != nullptr && last->next != nullptr) last = last->next;
    if (added->resumed && last != nullptr) {
      merge(*last, *added);
      added = added->next;
    }
    (last == nullptr ? *slot : last->next) = added;
    for (; added != nullptr; added = added->next) {
      added->parent = &into;
      last = added;
    }
  }
}

bool isSettled(const Node& node, const Projection& projection, bool attributesComeFirst) {
  return !node.unfinished || std::ranges::all_of(projection.children, [&](const Projection* below) {
    if (below == nullptr || (below->element->attribute && attributesComeFirst)) return true;
    const Node* child = node.child(below->element->index);
    return !below->element->repeats() && child != nullptr && isSettled(*child, *below, attributesComeFirst);
  });
}

}  // namespace graft::core
