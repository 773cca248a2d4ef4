#include "runtime/key_table.h"

#include "diagnostics/fail.h"

namespace graft::core {
namespace {

std::uint64_t fold(std::uint64_t word) {
  __extension__ const auto product = static_cast<unsigned __int128>(word) * 0x9E3779B97F4A7C15ULL;
  return static_cast<std::uint64_t>(product >> 64) ^ static_cast<std::uint64_t>(product);
}

}  // namespace

std::uint32_t hashKey(std::string_view key) {
  std::uint64_t state = 0x243F6A8885A308D3ULL + key.size();
  std::uint64_t word = 0;
  for (; key.size() >= sizeof word; key.remove_prefix(sizeof word)) {
    std::memcpy(&word, key.data(), sizeof word);
    state = fold(state ^ word);
  }
  word = 0;
  for (const char byte : key) word = word << 8 | static_cast<unsigned char>(byte);
  return static_cast<std::uint32_t>(fold(fold(state ^ word)));
}

std::string_view KeyTable::Key::text() const {
  const char* data = bytes.data();
  if (size > bytes.size()) std::memcpy(static_cast<void*>(&data), bytes.data(), sizeof data);
  return {data, size};
}

std::size_t KeyTable::cellOf(std::string_view key, std::uint32_t hash) const {
  const std::size_t mask = cells_.size() - 1;
  std::size_t at = hash & mask;
  while (cells_[at].number != kNone && (cells_[at].hash != hash || keys_[cells_[at].number].text() != key)) {
    at = (at + 1) & mask;
  }
  return at;
}

std::uint32_t KeyTable::find(std::string_view key) const {
  return cells_.empty() ? kNone : cells_[cellOf(key, hashKey(key))].number;
}

void KeyTable::prefetch(std::string_view key) const {
  if (!cells_.empty()) __builtin_prefetch(&cells_[hashKey(key) & (cells_.size() - 1)]);
}

std::uint32_t KeyTable::add(std::string_view key) {
  if (2 * keys_.size() >= cells_.size()) grow();
  const std::uint32_t hash = hashKey(key);
  Cell& cell = cells_[cellOf(key, hash)];
  if (cell.number != kNone) return cell.number;
  cell = {hash, size()};
  Key& stored = keys_.emplace_back();
  stored.size = static_cast<std::uint32_t>(key.size());
  if (key.size() <= stored.bytes.size()) {
    Buffer::copyBytes(stored.bytes.data(), key);
  } else {
    const char* data = longKeys_.copy(key).data();
    longKeyBytes_ += key.size();
    std::memcpy(stored.bytes.data(), static_cast<const void*>(&data), sizeof data);
  }
  return cell.number;
}

void KeyTable::grow() {
  if (cells_.size() > kNone) failData("there are more than 2,147,483,648 different keys");
  std::pmr::vector<Cell> larger(cells_.empty() ? 16 : 2 * cells_.size(), cells_.get_allocator());
  const std::size_t mask = larger.size() - 1;
  for (const Cell& cell : cells_) {
    if (cell.number == kNone) continue;
    std::size_t at = cell.hash & mask;
    while (larger[at].number != kNone) at = (at + 1) & mask;
    larger[at] = cell;
  }
  cells_.swap(larger);
}

void KeyTable::truncate(std::uint32_t size) {
  const std::size_t mask = cells_.size() - 1;
  for (; keys_.size() > size; keys_.pop_back()) {
    const std::string_view key = keys_.back().text();
    std::size_t hole = cellOf(key, hashKey(key));
    // Later cells of the same run move up, if the hole is on their way from their own place.
    for (std::size_t at = (hole + 1) & mask; cells_[at].number != kNone; at = (at + 1) & mask) {
      if (((at - cells_[at].hash) & mask) < ((at - hole) & mask)) continue;
      cells_[hole] = cells_[at];
      hole = at;
    }
    cells_[hole] = {};
  }
}

}  // namespace graft::core
