// Numbers byte strings in the order in which they first appear: the hash table of joins, groups and `distinct`.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <memory_resource>
#include <string_view>
#include <vector>

#include "values/arena.h"

namespace graft::core {

std::uint32_t hashKey(std::string_view key);

class KeyTable {
 public:
  static constexpr std::uint32_t kNone = UINT32_MAX;

  explicit KeyTable(std::pmr::memory_resource* memory = std::pmr::new_delete_resource())
      : cells_(memory), keys_(memory), longKeys_(memory) {}

  std::uint32_t size() const { return static_cast<std::uint32_t>(keys_.size()); }
  std::string_view key(std::uint32_t number) const { return keys_[number].text(); }
  // About the memory that it has filled.
  std::size_t bytes() const { return cells_.size() * sizeof(Cell) + keys_.size() * sizeof(Key) + longKeyBytes_; }
  // The key's number, which is the former size if it is new.
  std::uint32_t add(std::string_view key);
  std::uint32_t find(std::string_view key) const;
  // Starts to fetch the key's cell, for an add or find that comes soon.
  void prefetch(std::string_view key) const;
  // Forgets the keys from number `size` on.
  void truncate(std::uint32_t size);

 private:
  struct Cell {
    std::uint32_t hash = 0;
    std::uint32_t number = kNone;
  };
  // Short keys stand here themselves, which saves a cache miss; for others the bytes hold a pointer.
  struct Key {
    std::uint32_t size;
    std::array<char, 12> bytes;

    std::string_view text() const;
  };

  std::size_t cellOf(std::string_view key, std::uint32_t hash) const;
  void grow();

  std::pmr::vector<Cell> cells_;
  std::pmr::vector<Key> keys_;
  Arena longKeys_;
  std::size_t longKeyBytes_ = 0;
};

}  // namespace graft::core
