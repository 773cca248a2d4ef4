#include "runtime/key_set.h"

#include <algorithm>

#include "runtime/varint.h"

namespace graft::core {
namespace {

constexpr std::size_t kKeyPieceBytes = std::size_t{64} << 10;

// Four bits of one word.
std::uint64_t filterBitsOf(std::uint32_t hash) {
  std::uint64_t mixed = hash * 0xD6E8FEB86659FD93;
  std::uint64_t bits = 0;
  for (int i = 0; i < 4; ++i, mixed <<= 6) bits |= std::uint64_t{1} << (mixed >> 58);
  return bits;
}

}  // namespace

bool KeySet::add(std::string_view key) {
  const std::uint32_t known = recent_->size();
  if (!segments_.empty() && recent_->find(key) != KeyTable::kNone) return false;
  // An old key becomes a recent one too, since it may well come again soon.
  return recent_->add(key) == known && !isOld(key);
}

bool KeySet::isOld(std::string_view key) const {
  if (segments_.empty()) return false;
  const std::uint32_t hash = hashKey(key);
  const std::uint64_t bits = filterBitsOf(hash);
  if ((filter_[filterWordOf(hash)] & bits) != bits) return false;
  std::string stored(key.size(), '\0');
  const auto differs = [&](const HashIndex::Entry& entry) {
    return entry.size != key.size() || (old_.read(entry.offset, stored.data(), stored.size()), stored != key);
  };
  return std::ranges::any_of(segments_, [&](const Segment& segment) { return !segment.index->each(hash, differs); });
}

void KeySet::settle(std::size_t budget) {
  if (recent_->size() == 0 || recent_->bytes() <= budget / 3) return;
  if (filter_.empty()) filter_.resize(budget / 3 / sizeof(std::uint64_t) + 1);
  std::size_t firstPiece = old_.pieceCount();
  std::uint64_t count = recent_->size();
  writeRecent();
  recent_.emplace(memory_);
  for (; !segments_.empty() && segments_.back().index->size() <= 2 * count; segments_.pop_back()) {
    count += segments_.back().index->size();
    firstPiece = segments_.back().firstPiece;
  }
  segments_.push_back({firstPiece, indexFrom(firstPiece, budget / 8)});
}

void KeySet::writeRecent() {
  Buffer piece;
  for (std::uint32_t number = 0; number < recent_->size(); ++number) {
    const std::string_view key = recent_->key(number);
    const std::uint32_t hash = hashKey(key);
    filter_[filterWordOf(hash)] |= filterBitsOf(hash);
    appendBytes(piece, key);
    if (piece.size() < kKeyPieceBytes && number + 1 < recent_->size()) continue;
    old_.addPiece(piece.view());
    piece.clear();
  }
}

std::unique_ptr<HashIndex> KeySet::indexFrom(std::size_t firstPiece, std::size_t budget) const {
  auto index = std::make_unique<HashIndex>(budget);
  Buffer scratch;
  for (std::size_t piece = firstPiece; piece < old_.pieceCount(); ++piece) {
    old_.eachInPiece(piece, scratch, [&](const RecordSpool::Record& key) {
      index->add({hashKey(key.bytes), static_cast<std::uint32_t>(key.bytes.size()), key.offset});
      return true;
    });
  }
  index->finish();
  return index;
}

}  // namespace graft::core
