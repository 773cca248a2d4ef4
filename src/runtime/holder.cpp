#include "runtime/holder.h"

#include <algorithm>
#include <cstring>

#include "runtime/packing.h"
#include "runtime/varint.h"

namespace graft::core {
namespace {

enum class Stored : char { AsItIs, Text, Record, PackedNode };

bool livesInBatch(const Value& value) { return value.node() != nullptr && !value.node()->held; }

}  // namespace

TurnCodec::TurnCodec(const Feed& feed, const RecordTree& records, const std::vector<Document*>& documents)
    : loop_(*feed.loop), way_{&records}, documents_(documents) {
  for (std::size_t i = 1; i < feed.way.size(); ++i) way_.push_back(way_.back()->child(feed.way[i]->element));
  while (bare_ + 1 < way_.size() && !way_[bare_]->element->repeats() && way_[bare_]->contextRoot() == nullptr) ++bare_;
}

void TurnCodec::packAround(Buffer& out, const Node& node, std::size_t step, const Context& context,
                           std::vector<const Node*>* packed) const {
  if (step > bare_) packAround(out, *node.parent, step - 1, context, packed);
  const Node& all = node.partial() ? *context.whole(&node) : node;
  if (step + 1 == way_.size()) {
    packTree(out, node, nullptr, packed);
  } else if (way_[step]->contextRoot() != nullptr) {
    packTree(out, all, way_[step]->contextRoot(), packed);
  } else {
    packAlone(out, all, packed);
  }
}

void TurnCodec::pack(Buffer& out, const Node* record, const Context& context, std::vector<const Node*>& scratch) const {
  const bool numbered = std::any_of(loop_.variables.begin(), loop_.variables.end(), [&](Slot slot) {
    return livesInBatch(context.locals[slot]) && context.locals[slot].node() != record;
  });
  scratch.clear();
  appendVarint(out, record == nullptr ? 0 : (documentOf(*record).number + 1) * 2 + (numbered ? 1 : 0));
  if (record != nullptr) packAround(out, *record, way_.size() - 1, context, numbered ? &scratch : nullptr);
  for (const Slot slot : loop_.variables) {
    const Value& value = context.locals[slot];
    if (value.isText()) {
      out.append(static_cast<char>(Stored::Text));
      appendBytes(out, value.text());
    } else if (!livesInBatch(value)) {
      out.append(static_cast<char>(Stored::AsItIs));
      out.append({reinterpret_cast<const char*>(&value), sizeof value});
    } else if (value.node() == record) {
      out.append(static_cast<char>(Stored::Record));
    } else {
      out.append(static_cast<char>(Stored::PackedNode));
      appendVarint(out,
                   static_cast<std::size_t>(std::find(scratch.begin(), scratch.end(), value.node()) - scratch.begin()));
    }
  }
}

const Node* TurnCodec::unpack(const char*& at, Value* variables, Arena& arena,
                              std::vector<const Node*>& scratch) const {
  const std::uint64_t head = takeVarint(at);
  Node* record = nullptr;
  scratch.clear();
  if (head != 0) {
    record = &documents_[head / 2 - 1]->node;
    Unpacker unpacker{at, &arena, false, head % 2 == 1 ? &scratch : nullptr};
    for (std::size_t step = 0; step < way_.size(); ++step) {
      const Element& element = *way_[step]->element;
      record = step < bare_ ? makeNode(arena, element, record) : unpacker.tree(element, record);
      record->resumed = record->unfinished = false;
    }
    at = unpacker.at;
  }
  for (std::size_t i = 0; i < loop_.variables.size(); ++i) {
    switch (static_cast<Stored>(*at++)) {
      case Stored::AsItIs:
        std::memcpy(&variables[i], at, sizeof(Value));
        at += sizeof(Value);
        break;
      case Stored::Text:
        variables[i] = Value::ofText(takeBytes(at));
        break;
      case Stored::Record:
        variables[i] = Value::ofNode(record);
        break;
      case Stored::PackedNode:
        variables[i] = Value::ofNode(scratch.at(takeVarint(at)));
        break;
    }
  }
  return record;
}

Holder::Holder(const Loop& loop, std::int64_t limit, std::size_t budget, std::pmr::memory_resource* memory)
    : loop_(loop),
      limit_(limit),
      budget_(budget),
      keys_(std::make_unique<KeyTable>(memory)),
      memory_(memory),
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
    for (; hashed && ahead != end && ahead < at + 1024; takeBytes(ahead)) keys_->prefetch(takeBytes(ahead));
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
    } else {  // sorted by the number of its group, which is the order of first appearance
      const std::uint64_t number = __builtin_bswap64(hashed ? keys_->add(key) : runs_);
      sorter_->add({reinterpret_cast<const char*>(&number), sizeof number}, turn);
    }
  }
}

void Holder::close() {
  keys_ = std::make_unique<KeyTable>(memory_);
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
    const std::uint32_t known = keys_->size();
    if (loop_.distinctBy.empty() || keys_->add(distinctKey) == known) rowSorter_->add(sortKey, row);
  }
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
