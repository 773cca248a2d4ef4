// An element that outlasts its batches, put together from its piece in each.
#pragma once

#include <deque>
#include <unordered_map>

#include "runtime/packing.h"

namespace graft::core {

class HeldTree {
 public:
  // `lasting`: it is there for as long as any record of its input is, also one that waits to be sorted.
  HeldTree(std::pmr::memory_resource* memory, std::size_t lanes, bool lasting);

  // Copies what `projection` binds of a batch's node (null: only the node). Each lane can do so on its own thread.
  Node* copy(const Node& piece, const Projection* projection, Node* parent, std::size_t lane = 0);
  // Adds such a copy, in the order of the batches.
  void merge(Node* piece);

  Node* root = nullptr;

 private:
  struct Lane {
    explicit Lane(std::pmr::memory_resource* memory) : arena(memory) {}
    Arena arena;
    Buffer packed;
  };

  void merge(Node& into, Node& piece);

  std::deque<Lane> lanes_;
  bool lasting_;
  std::unordered_map<Node**, Node*> lastInSlot_;
};

// Whether later batches can add nothing that `projection` binds, unless it is an error.
bool isSettled(const Node& node, const Projection& projection, bool attributesComeFirst);

}  // namespace graft::core
