#include "runtime/hash_index.h"

#include <algorithm>
#include <array>
#include <bit>

#include "runtime/varint.h"

namespace graft::core {

HashIndex::HashIndex(std::size_t budget)
    : budget_(budget), sorter_(std::make_unique<Sorter>(budget, UINT64_MAX)), entries_(budget / 4 * 3) {}

void HashIndex::add(const Entry& entry) {
  const std::uint32_t sortable = std::byteswap(entry.hash);
  std::array<char, 2 * kLongestVarint> place{};
  const char* const end = putVarint(putVarint(place.data(), entry.size), entry.offset);
  sorter_->add(bytesOf(sortable), {place.data(), static_cast<std::size_t>(end - place.data())});
  ++count_;
}

void HashIndex::finish() {
  constexpr std::uint64_t kPerBucket = 4;
  const std::uint64_t wanted = std::min(count_ / kPerBucket, budget_ / 4 / sizeof(std::uint64_t));
  const std::uint64_t buckets = std::bit_floor(std::clamp<std::uint64_t>(wanted, 1, UINT32_MAX));
  shift_ = 32 - std::countr_zero(buckets);
  starts_.reserve(buckets + 1);
  std::string_view key;
  std::string_view place;
  for (std::uint64_t number = 0; sorter_->next(key, place); ++number) {
    const char* at = place.data();
    const char* sortable = key.data();
    const Entry entry{std::byteswap(takeRaw<std::uint32_t>(sortable)), static_cast<std::uint32_t>(takeVarint(at)),
                      takeVarint(at)};
    while (starts_.size() <= bucketOf(entry.hash)) starts_.push_back(number);
    entries_.write(bytesOf(entry));
  }
  starts_.resize(buckets + 1, count_);
  sorter_.reset();
}

void HashIndex::read(std::uint64_t first, std::size_t count, Entry* into) const {
  entries_.readAt(first * sizeof(Entry), reinterpret_cast<char*>(into), count * sizeof(Entry));
}

bool HashIndex::each(std::uint32_t hash, Callback<bool(const Entry&)> visit) const {
  std::array<Entry, 64> block;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  std::uint64_t next = starts_[bucketOf(hash)];
  const std::uint64_t end = starts_[bucketOf(hash) + 1];
  for (std::uint64_t above = end; above - next > block.size();) {
    const std::uint64_t middle = next + (above - next) / 2;
    read(middle, 1, block.data());
    (block[0].hash < hash ? next : above) = middle;
  }
  for (; next < end; next += block.size()) {
    const std::size_t count = std::min<std::uint64_t>(block.size(), end - next);
    read(next, count, block.data());
    for (std::size_t i = 0; i < count; ++i) {
      if (block[i].hash > hash) return true;
      if (block[i].hash == hash && !visit(block[i])) return false;
    }
  }
  return true;
}

}  // namespace graft::core
