// The later rows of a large collection that is only searched. They are held as bytes, on disk if need be, and each that
// a search finds is unpacked afresh. The first rows stay in their tree, so a small collection has none here.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <vector>

#include "runtime/held_tree.h"
#include "runtime/record_spool.h"
#include "runtime/searches.h"

namespace graft::core {

class PackedRows {
 public:
  // The rows of one batch, on their way in.
  struct Piece {
    Buffer bytes;
    std::vector<Node*> large;  // these stay nodes, since unpacking them for each search would cost too much
    Buffer scratch;
  };

  // `budget` is in bytes of memory, for the rows and their indexes.
  PackedRows(Way way, std::size_t budget) : way(std::move(way)), budget_(budget), records_(budget / 3) {}

  // Takes the rows out of a batch's tree. Each lane can do so on its own thread.
  void takeOut(Node& root, const Projection& projection, Piece& piece, HeldTree& tree, std::size_t lane) const;
  // Adds them, in the order of the batches, once the rest of their batch is in the tree.
  void add(Piece& piece, HeldTree& tree);

  // The rest may be called from many threads.
  const RecordSpool& records() const { return records_; }
  // The nodes are in `arena`, with their text.
  const Node* fetch(const RecordSpool::Record& row, Arena& arena) const;
  const Node* fetch(std::uint64_t offset, std::size_t size, Arena& arena) const;
  // The bytes of memory for one more index: half of those for the one before, so that all keep to the budget.
  std::size_t takeIndexBudget() const { return budget_ / 4 >> std::min(indexes_++, 6U); }

  const Way way;

 private:
  struct Parent {
    std::uint64_t begin;  // of its rows
    Node* node;
  };

  const Node* unpack(const RecordSpool::Record& row, Arena& arena) const;

  std::size_t budget_;
  mutable std::atomic<unsigned> indexes_ = 0;
  RecordSpool records_;
  std::vector<Parent> parents_;
};

// A fetched node as bytes, with the whole of its row, since the map may go up from it.
void packFetched(Buffer& out, const Node& node);
// The nodes' text stays at `at`, which is moved past it.
const Node* unpackFetched(const char*& at, Arena& arena);
// Bytes that are the same only for the same element of the data, however often it is fetched.
void appendIdentity(Buffer& out, const Node& node);

}  // namespace graft::core
