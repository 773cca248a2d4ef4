#include "runtime/turn_codec.h"

#include <algorithm>

#include "runtime/packed_rows.h"
#include "runtime/packing.h"
#include "runtime/varint.h"

namespace graft::core {
namespace {

enum class Stored : char { AsItIs, Text, Record, PackedNode, FetchedNode };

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
  const bool numbered = std::ranges::any_of(loop_.variables, [&](Slot slot) {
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
    } else if (value.node() != nullptr && value.node()->fetched) {
      out.append(static_cast<char>(Stored::FetchedNode));
      packFetched(out, *value.node());
    } else if (!livesInBatch(value)) {
      out.append(static_cast<char>(Stored::AsItIs));
      out.append(bytesOf(value));
    } else if (value.node() == record) {
      out.append(static_cast<char>(Stored::Record));
    } else {
      out.append(static_cast<char>(Stored::PackedNode));
      appendVarint(out, std::ranges::find(scratch, value.node()) - scratch.begin());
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
    Unpacker unpacker{.at = at, .arena = &arena, .made = head % 2 == 1 ? &scratch : nullptr};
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
        variables[i] = takeRaw<Value>(at);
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
      case Stored::FetchedNode:
        variables[i] = Value::ofNode(unpackFetched(at, arena));
        break;
    }
  }
  return record;
}

}  // namespace graft::core
