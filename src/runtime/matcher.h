// Finds the items of a source for which a condition holds, through a hash index where that pays.
#pragma once

#include "runtime/code.h"

namespace graft::core {

class Matcher {
 public:
  // In a join, keys with no value, or empty, match nothing.
  Matcher(const Term& source, Slot slot, const Term* condition, const Equalities& equalities, bool join, Code& code);

  // Calls `found` with each match in the slot, in the source's order, until it returns false.
  bool each(Context& context, Callback<bool()> found) const;
  // The same, or nothing if there is no index to use.
  std::optional<bool> eachIndexed(Context& context, Callback<bool()> found) const;
  // The values that are looked for, for a message.
  std::string describeProbes(Context& context) const;

 private:
  struct Key {
    const Expression* key;
    const Expression* probe;
    Type type;
  };

  bool appendKey(Context& context, Buffer& out, const Expression* Key::*side) const;
  const Index* index(Context& context) const;
  std::shared_ptr<const Index> build(Context& context, std::pmr::memory_resource* memory) const;

  const Expression* source_;
  Slot slot_;
  const Expression* condition_;
  const Expression* rest_;
  std::vector<Key> keys_;
  bool join_;
  bool indexable_;
  bool fixed_ = false;  // the source is the same all through a batch
  int lookup_ = -1;     // the lookup on which alone the index depends
  Inputs inputs_;
  std::size_t site_;
};

}  // namespace graft::core
