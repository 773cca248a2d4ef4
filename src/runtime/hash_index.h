// Finds where records lie by the hashes of their keys. It is built once, in order, so it works as well on disk.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "runtime/sorter.h"
#include "values/callback.h"

namespace graft::core {

class HashIndex {
 public:
  struct Entry {
    std::uint32_t hash;
    std::uint32_t size;
    std::uint64_t offset;
  };

  // It takes up to `budget` bytes of memory, and as much again until it is finished.
  explicit HashIndex(std::size_t budget);

  void add(const Entry& entry);
  void finish();
  std::uint64_t size() const { return count_; }
  // Gives the entries with this hash in the order in which they were added, until `visit` returns false.
  // Many threads may call it at once.
  bool each(std::uint32_t hash, Callback<bool(const Entry&)> visit) const;

 private:
  std::size_t bucketOf(std::uint32_t hash) const { return std::uint64_t{hash} >> shift_; }
  void read(std::uint64_t first, std::size_t count, Entry* into) const;

  std::size_t budget_;
  std::uint64_t count_ = 0;
  std::unique_ptr<Sorter> sorter_;
  Spool entries_;                      // by hash
  std::vector<std::uint64_t> starts_;  // of each bucket's entries, and then the end
  unsigned shift_ = 32;
};

}  // namespace graft::core
