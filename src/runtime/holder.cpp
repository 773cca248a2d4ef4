#include "runtime/holder.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "runtime/varint.h"

namespace graft::core {

Holder::Holder(const Loop& loop, std::int64_t limit, std::size_t budget, std::pmr::memory_resource* memory)
    : loop_(loop),
      limit_(limit),
      budget_(budget),
      groups_(std::in_place, memory),
      distinctRows_(memory),
      pending_(memory) {
  if (regroups()) budget_ /= 2;
  sorter_ = std::make_unique<Sorter>(budget_, loop.groupBy.empty() ? limit : INT64_MAX);
}

void Holder::addMember(std::string_view turn, bool startsRow) {
  Rows::Header header;
  if (startsRow) {
    lastRow_ = pending_.size();
    pending_.append(sizeof header, '\0');
    ++pendingRows_;
  }
  std::memcpy(&header, &pending_[lastRow_], sizeof header);
  ++header.members;
  header.bytes += turn.size();
  std::memcpy(&pending_[lastRow_], &header, sizeof header);
  pending_.append(turn);
}

void Holder::addTurns(std::string_view turns) {
  const char* end = turns.data() + turns.size();
  const bool hashed = !loop_.groupBy.empty() && !loop_.adjacent;
  const char* ahead = turns.data();
  for (const char* at = turns.data(); at != end;) {
    for (; hashed && ahead != end && ahead < at + 1024; takeBytes(ahead)) groups_->prefetch(takeBytes(ahead));
    const std::string_view key = takeBytes(at);
    const std::string_view turn = takeBytes(at);
    if (loop_.groupBy.empty()) {
      sorter_->add(key, turn);
      continue;
    }
    const bool startsRun = loop_.adjacent && (runs_ == 0 || key != lastKey_);
    if (startsRun) {
      lastKey_ = key;
      ++runs_;
    }
    if (streams()) {
      addMember(turn, startsRun);
    } else if (hashed) {
      addToGroup(key, turn);
    } else {
      addNumbered(runs_, turn);
    }
  }
}

// Groups are numbered in the order of their first appearance, and turns are sorted by that.
void Holder::addNumbered(std::uint64_t group, std::string_view turn) {
  sorter_->add(bytesOf(std::byteswap(group)), turn);
}

void Holder::addToGroup(std::string_view key, std::string_view turn) {
  ++turns_;
  if (!lateTurns_ && groups_->bytes() <= budget_ / 4) return addNumbered(groups_->add(key), turn);
  if (const std::uint32_t group = groups_->find(key); group != KeyTable::kNone) return addNumbered(group, turn);
  if (!lateTurns_) lateTurns_ = std::make_unique<Sorter>(budget_, UINT64_MAX);
  scratch_.clear();
  appendBytes(scratch_, key);
  const std::size_t keySize = scratch_.size();
  appendVarint(scratch_, turns_);
  scratch_.append(turn);
  lateTurns_->add(scratch_.view().substr(0, keySize), scratch_.view().substr(keySize));
}

// Each takes the number of its first turn, which is above that of any group in the table.
void Holder::numberLateGroups() {
  std::uint64_t group = 0;
  lastKey_.clear();
  for (std::string_view key, payload; lateTurns_->next(key, payload);) {
    const char* at = payload.data();
    const std::uint64_t turn = takeVarint(at);
    if (key != lastKey_) {
      lastKey_ = key;
      group = turn;
    }
    addNumbered(group, payload.substr(at - payload.data()));
  }
  lateTurns_.reset();
}

void Holder::close() {
  groups_.reset();
  if (lateTurns_) numberLateGroups();
  if (!std::exchange(closed_, true)) {
    if (regroups()) rowSorter_ = std::make_unique<Sorter>(budget_, limit_);
    lastKey_.clear();
    return;
  }
  sorter_ = std::move(rowSorter_);
  keyed_ = true;
  taken_ = 0;
}

void Holder::addRows(std::string_view rows) {
  for (const char* at = rows.data(); at != rows.data() + rows.size();) {
    const std::string_view distinctKey = takeBytes(at);
    const std::string_view sortKey = takeBytes(at);
    const std::string_view row = takeBytes(at);
    if (loop_.distinctBy.empty() || distinctRows_.add(distinctKey)) rowSorter_->add(sortKey, row);
  }
  distinctRows_.settle(budget_);
}

bool Holder::take(Rows& rows, std::size_t bytes) {
  bool ended = closed_;
  std::string_view key;
  std::string_view payload;
  while (closed_ && !streams() && (ended = !sorter_->next(key, payload), !ended)) {
    if (keyed_) {
      lastRow_ = pending_.size();
      pending_.append(payload);
      ++pendingRows_;
    } else {
      const bool startsRow = loop_.groupBy.empty() || key != lastKey_;
      if (startsRow) lastKey_ = key;
      addMember(payload, startsRow);
    }
    if (lastRow_ >= bytes) break;
  }
  const std::int64_t ready = std::max<std::int64_t>(pendingRows_ - (ended ? 0 : 1), 0);
  const std::int64_t wanted = regroups() ? ready : std::min(ready, limit_ - taken_);
  if (ready == 0) return false;
  rows.bytes.swap(pending_);
  pending_.assign(std::string_view(rows.bytes).substr(ended ? rows.bytes.size() : lastRow_));
  lastRow_ = 0;
  pendingRows_ -= ready;
  rows.before = taken_;
  rows.count = wanted;
  taken_ += wanted;
  return wanted > 0;
}

}  // namespace graft::core
