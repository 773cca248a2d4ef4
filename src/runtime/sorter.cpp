#include "runtime/sorter.h"

#include <algorithm>
#include <array>
#include <utility>

#include "runtime/varint.h"

namespace graft::core {
namespace {

constexpr std::ptrdiff_t kFew = 48;

std::string_view keyOf(const SortEntry& entry) {
  const char* at = entry.record;
  return takeBytes(at);
}

std::uint64_t prefixOf(std::string_view key, std::size_t offset) {
  std::uint64_t prefix = 0;
  for (std::size_t i = offset; i < offset + 8; ++i) {
    prefix = prefix << 8 | (i < key.size() ? static_cast<unsigned char>(key[i]) : 0);
  }
  return prefix;
}

// A radix sort that passes over the bytes in which all prefixes agree.
void sortByPrefix(SortEntry* begin, SortEntry* end, SortEntry* scratch) {
  const auto count = static_cast<std::size_t>(end - begin);
  std::uint64_t varying = 0;
  for (const SortEntry* entry = begin; entry != end; ++entry) varying |= entry->prefix ^ begin->prefix;
  SortEntry* from = begin;
  SortEntry* to = scratch;
  for (int shift = 0; shift < 64; shift += 8) {
    if ((varying >> shift & 0xFF) == 0) continue;
    std::array<std::size_t, 257> starts{};
    for (std::size_t i = 0; i < count; ++i) ++starts[(from[i].prefix >> shift & 0xFF) + 1];
    for (std::size_t digit = 1; digit < starts.size(); ++digit) starts[digit] += starts[digit - 1];
    for (std::size_t i = 0; i < count; ++i) to[starts[from[i].prefix >> shift & 0xFF]++] = from[i];
    std::swap(from, to);
  }
  if (from != begin) std::copy(from, from + count, begin);
}

void sortFrom(SortEntry* begin, SortEntry* end, std::size_t offset, SortEntry* scratch) {
  constexpr std::size_t kDeepest = 128;
  const auto less = [](const SortEntry& a, const SortEntry& b) {
    return a.prefix != b.prefix ? a.prefix < b.prefix : keyOf(a) < keyOf(b);
  };
  if (offset > kDeepest) return std::stable_sort(begin, end, less);
  if (end - begin < kFew) {
    for (SortEntry* entry = begin; entry != end; ++entry)
      std::rotate(std::upper_bound(begin, entry, *entry, less), entry, entry + 1);
    return;
  }
  sortByPrefix(begin, end, scratch);
  for (SortEntry* run = begin; run != end;) {
    SortEntry* after = std::find_if(run, end, [&](const SortEntry& entry) { return entry.prefix != run->prefix; });
    if (after - run > 1 && keyOf(*run).size() > offset + 8) {
      for (SortEntry* entry = run; entry != after; ++entry) entry->prefix = prefixOf(keyOf(*entry), offset + 8);
      sortFrom(run, after, offset + 8, scratch);
    }
    run = after;
  }
}

}  // namespace

void sortEntries(SortEntry* begin, SortEntry* end) {
  for (SortEntry* entry = begin; entry != end; ++entry) entry->prefix = prefixOf(keyOf(*entry), 0);
  std::vector<SortEntry> scratch(end - begin < kFew ? 0 : end - begin);
  sortFrom(begin, end, 0, scratch.data());
}

// Reads one sorted run back.
class Sorter::Run {
 public:
  Run(const Spool& spool, std::uint64_t begin, std::uint64_t end, std::size_t bufferBytes)
      : start(begin), spool_(spool), next_(begin), end_(end), bufferBytes_(bufferBytes) {}

  bool advance() {
    if (next_ == end_ && used_ == buffer_.size()) return false;
    key = field(0);
    const auto keyEnd = static_cast<std::size_t>(key.data() + key.size() - (buffer_.data() + used_));
    payload = field(keyEnd);
    key = field(0);
    prefix_ = prefixOf(key, 0);
    used_ = static_cast<std::size_t>(payload.data() + payload.size() - buffer_.data());
    return true;
  }

  static bool later(const std::unique_ptr<Run>& a, const std::unique_ptr<Run>& b) {
    if (a->prefix_ != b->prefix_) return a->prefix_ > b->prefix_;
    const int order = a->key.compare(b->key);
    return order != 0 ? order > 0 : a->start > b->start;
  }

  std::uint64_t start;
  std::string_view key;
  std::string_view payload;

 private:
  std::string_view field(std::size_t offset) {
    fill(offset + kLongestVarint);
    const char* at = buffer_.data() + used_ + offset;
    fill(offset + kLongestVarint + takeVarint(at));
    at = buffer_.data() + used_ + offset;
    return takeBytes(at);
  }

  void fill(std::size_t wanted) {
    const std::size_t have = buffer_.size() - used_;
    if (have >= wanted || next_ == end_) return;
    if (have > 0) std::memmove(buffer_.data(), buffer_.data() + used_, have);
    buffer_.truncate(have);
    used_ = 0;
    const std::size_t more = std::min<std::uint64_t>(std::max(wanted, bufferBytes_) - have, end_ - next_);
    char* to = buffer_.room(more);
    buffer_.commit(to + spool_.readAt(next_, to, more));
    next_ += more;
  }

  std::uint64_t prefix_ = 0;
  const Spool& spool_;
  std::uint64_t next_;
  std::uint64_t end_;
  std::size_t bufferBytes_;
  Buffer buffer_;
  std::size_t used_ = 0;
};

Sorter::Sorter(std::size_t budget, std::uint64_t wanted)
    : budget_(budget), wanted_(wanted), records_(std::make_unique<Arena>(&unlimited_)) {
  constexpr std::size_t kEnoughForFew = std::size_t{8} << 20;
  if (wanted < 1000) budget_ = std::min(budget_, kEnoughForFew);
}

Sorter::~Sorter() = default;

void Sorter::add(std::string_view key, std::string_view payload) {
  std::array<char, 2 * kLongestVarint> sizes{};
  const auto size =
      static_cast<std::size_t>(putVarint(putVarint(sizes.data(), key.size()), payload.size()) - sizes.data()) +
      key.size() + payload.size();
  char* record = records_->allocate(size);
  putBytes(putBytes(record, key), payload);
  entries_.push_back({prefixOf(key, 0), record});
  longKeys_ = longKeys_ || key.size() > sizeof(std::uint64_t);
  bytes_ += size + 3 * sizeof(SortEntry);
  if (bytes_ > budget_) spill();
}

void Sorter::sort() {
  std::pmr::vector<SortEntry> scratch(entries_.size(), &unlimited_);
  SortEntry* begin = entries_.data();
  if (longKeys_) {
    sortFrom(begin, begin + entries_.size(), 0, scratch.data());
  } else {
    sortByPrefix(begin, begin + entries_.size(), scratch.data());
  }
  if (entries_.size() > wanted_) entries_.resize(wanted_);
}

void Sorter::spill() {
  sort();
  for (const SortEntry& entry : entries_) {
    const char* end = entry.record;
    takeBytes(end);
    takeBytes(end);
    spool_.write({entry.record, static_cast<std::size_t>(end - entry.record)});
  }
  runEnds_.push_back(spool_.size());
  entries_.clear();
  records_->reset();
  bytes_ = 0;
}

void Sorter::startMerge() {
  spill();
  records_.reset();
  entries_.shrink_to_fit();
  const std::size_t bufferBytes = std::clamp<std::size_t>(budget_ / 2 / runEnds_.size(), 4096, std::size_t{1} << 18);
  for (std::size_t i = 0; i < runEnds_.size(); ++i) {
    auto run = std::make_unique<Run>(spool_, i == 0 ? 0 : runEnds_[i - 1], runEnds_[i], bufferBytes);
    if (run->advance()) heap_.push_back(std::move(run));
  }
  std::ranges::make_heap(heap_, Run::later);
}

bool Sorter::next(std::string_view& key, std::string_view& payload) {
  const bool first = !std::exchange(reading_, true);
  if (runEnds_.empty()) {
    constexpr std::size_t kAhead = 16;
    if (first) sort();
    if (position_ == entries_.size()) return false;
    if (position_ + kAhead < entries_.size()) {
      __builtin_prefetch(entries_[position_ + kAhead].record);
      __builtin_prefetch(entries_[position_ + kAhead].record + 64);
    }
    const char* at = entries_[position_++].record;
    key = takeBytes(at);
    payload = takeBytes(at);
    return true;
  }
  if (first) {
    startMerge();
  } else if (!heap_.empty() && heap_.back()->advance()) {  // the run that gave the last record waits at the back
    std::ranges::push_heap(heap_, Run::later);
  } else if (!heap_.empty()) {
    heap_.pop_back();
  }
  if (heap_.empty()) return false;
  std::ranges::pop_heap(heap_, Run::later);
  key = heap_.back()->key;
  payload = heap_.back()->payload;
  return true;
}

}  // namespace graft::core
