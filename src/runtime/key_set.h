// The keys that `distinct` has seen, or a full join has matched. Beyond a budget the older ones move to disk, behind a
// Bloom filter that spares most new keys the trip there.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "runtime/hash_index.h"
#include "runtime/key_table.h"
#include "runtime/record_spool.h"

namespace graft::core {

class KeySet {
 public:
  explicit KeySet(std::pmr::memory_resource* memory) : memory_(memory), recent_(std::in_place, memory) {}

  // False if it was there already.
  bool add(std::string_view key);
  bool contains(std::string_view key) const { return recent_->find(key) != KeyTable::kNone || isOld(key); }

  // `rewind` takes back what was added after `mark`, if there was no `settle` between the two.
  std::uint32_t mark() const { return recent_->size(); }
  void rewind(std::uint32_t mark) { recent_->truncate(mark); }
  // Brings the memory that it takes below `budget`. Call it every few thousand keys.
  void settle(std::size_t budget);

 private:
  // The old keys from one piece on, up to the next segment's. Each is over twice as large as the next.
  struct Segment {
    std::size_t firstPiece;
    std::unique_ptr<HashIndex> index;
  };

  std::size_t filterWordOf(std::uint32_t hash) const { return std::uint64_t{hash} * filter_.size() >> 32; }
  bool isOld(std::string_view key) const;
  void writeRecent();
  std::unique_ptr<HashIndex> indexFrom(std::size_t firstPiece, std::size_t budget) const;

  std::pmr::memory_resource* memory_;
  std::optional<KeyTable> recent_;
  RecordSpool old_{0};
  std::vector<Segment> segments_;
  std::vector<std::uint64_t> filter_;
};

}  // namespace graft::core
