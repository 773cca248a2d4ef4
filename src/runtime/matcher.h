// Finds the items of a source for which a condition holds, through a hash index where that pays.
// matcher.cpp searches, and matcher_index.cpp makes and keeps the indexes.
#pragma once

#include "runtime/code.h"
#include "runtime/hash_index.h"
#include "runtime/packed_rows.h"

namespace graft::core {

// The candidates with each key are chained in the source's order. Once the table is large, further ones are found
// by their hash instead, and so are packed rows, which come last.
struct Index {
  struct Entry {
    const Node* node;
    std::uint32_t next;
  };

  explicit Index(HeldMemory& memory)
      : memory(memory), keys(&memory), first(&memory), others(&memory), fetched(&memory) {}

  HeldMemory& memory;
  KeyTable keys;
  std::pmr::vector<Entry> first;  // by the key's number
  std::pmr::vector<Entry> others;
  Arena fetched;  // the nodes that the source unpacked, if it is itself a search
  const PackedRows* rows = nullptr;
  std::optional<HashIndex> byHash;  // an entry of size 0 has a node's address for its offset
};

class Matcher {
 public:
  // Gets an item in the slot, and returns false to stop. It clears `kept` if it holds on to nothing in the arena.
  using Visitor = Callback<bool(bool& kept)>;

  // In a join, keys with no value, or empty, match nothing.
  Matcher(const Term& source, Slot slot, const Term* condition, const Equalities& equalities, bool join, Code& code);

  // Calls `found` with each match in the slot, in the source's order, until it returns false.
  bool each(Context& context, Callback<bool()> found) const;
  // The same, or nothing if there is no index to use.
  std::optional<bool> eachIndexed(Context& context, Callback<bool()> found) const;
  // All the source's items, whether they match or not.
  bool scan(Context& context, Visitor visit) const;
  // The values that are looked for, for a message.
  std::string describeProbes(Context& context) const;

 private:
  struct Key {
    const Expression* key;
    const Expression* probe;
    Type type;
  };

  bool appendKey(Context& context, Buffer& out, const Expression* Key::* side) const;
  bool restHolds(Context& context) const { return rest_ == nullptr || rest_->evaluate(context).isTrue(); }
  const PackedRows* packedRows(const Context& context) const;
  bool eachByHash(Context& context, const Index& index, std::string_view wanted, Callback<bool()> found) const;

  const Index* index(Context& context) const;
  std::shared_ptr<const Index> build(Context& context, HeldMemory& memory) const;
  void indexNodes(Context& context, Index& index) const;
  void indexPackedRows(const Context& context, Index& index) const;

  const Code& code_;
  const Expression* source_;
  Slot slot_;
  const Expression* condition_;
  const Expression* rest_;
  std::vector<Key> keys_;
  bool join_;
  bool indexable_;
  bool fixed_ = false;       // the source is the same all through a batch
  bool keysAreOwn_ = false;  // they read nothing but the candidate, and so need no other shared index
  int lookup_ = -1;          // the lookup on which alone the index depends
  int sourceLookup_ = -1;
  Way way_;                // if the source is a whole collection
  std::string signature_;  // the same for searches that can share an index; may be empty
  Inputs inputs_;
  std::size_t site_;
};

}  // namespace graft::core
