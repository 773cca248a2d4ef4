#include "runtime/matcher.h"

#include <algorithm>

#include "diagnostics/fail.h"
#include "values/compare.h"

namespace graft::core {
namespace {

// The map may keep it for longer than the index lasts.
const Node* lasting(const Node& node, Context& context) {
  if (!node.fetched) return &node;
  const KeyScratch packed(context);
  packFetched(packed.buffer, node);
  const char* at = context.arena->copy(packed.view()).data();
  return unpackFetched(at, *context.arena);
}

}  // namespace

Matcher::Matcher(const Term& source, Slot slot, const Term* condition, const Equalities& equalities, bool join,
                 Code& code)
    : code_(code),
      source_(code.compile(&source)),
      slot_(slot),
      condition_(code.compile(condition)),
      rest_(code.compile(equalities.rest)),
      join_(join),
      indexable_(isIndexable(source, equalities, code.dependencies)),
      site_(code.makeSite()) {
  Dependence ofKeys;
  for (std::size_t i = 0; i < equalities.keys.size(); ++i) {
    keys_.push_back({code.compile(equalities.keys[i]), code.compile(equalities.probes[i]),
                     keyType(equalities.keys[i]->shape.type, equalities.probes[i]->shape.type)});
    ofKeys.add(code.dependencies.of(*equalities.keys[i]));
  }
  if (!indexable_) return;
  inputs_ = code.inputsOf(source);
  fixed_ = inputs_.parts.empty();
  keysAreOwn_ = !ofKeys.onRun && ofKeys.lookups.empty();
  const Dependence needs = needsOfIndex(source, equalities, code.dependencies);
  if (fixed_ && !needs.onRun && needs.lookups.size() == 1) lookup_ = needs.lookups[0];
  sourceLookup_ = source.shape.reaches[0]->lookup;
  way_ = wayOfCollection(source);
  signature_ = signatureOfIndex(way_, slot, equalities, join);
}

bool Matcher::appendKey(Context& context, Buffer& out, const Expression* Key::* side) const {
  bool whole = true;
  for (const Key& key : keys_) whole = appendEqualityKey(out, (key.*side)->evaluate(context), key.type) && whole;
  return whole || !join_;
}

std::string Matcher::describeProbes(Context& context) const {
  std::string text;
  for (const Key& key : keys_) text += (text.empty() ? "" : ", ") + toText(key.probe->evaluate(context));
  return text;
}

const PackedRows* Matcher::packedRows(const Context& context) const {
  if (way_.empty() || context.streamed != nullptr) return nullptr;
  const HeldRoots& held = sourceLookup_ < 0 ? context.run.input : *context.run.lookups[sourceLookup_];
  const auto found = std::ranges::find_if(held.packed, [&](const PackedRows* rows) { return rows->way == way_; });
  return found == held.packed.end() ? nullptr : *found;
}

bool Matcher::eachByHash(Context& context, const Index& index, std::string_view wanted, Callback<bool()> found) const {
  return index.byHash->each(hashKey(wanted), [&](const HashIndex::Entry& entry) {
    constexpr std::uint32_t kNodesBetweenTrims = 32;
    if (entry.size == 0 && ++context.strayReads % kNodesBetweenTrims == 0) index.memory.trim();
    const Arena::Mark mark = context.arena->mark();
    const Node* const place = context.lastRead;
    context.locals[slot_] =
        Value::ofNode(entry.size == 0 ? lasting(*std::bit_cast<const Node*>(entry.offset), context)
                                      : index.rows->fetch(entry.offset, entry.size, *context.arena));
    KeyScratch own(context);
    const bool equal = appendKey(context, own.buffer, &Key::key) && own.view() == wanted;
    own.clear();
    context.lastRead = place;
    if (equal && restHolds(context)) return found();
    context.rewind(mark, place);
    return true;
  });
}

std::optional<bool> Matcher::eachIndexed(Context& context, Callback<bool()> found) const {
  if (!indexable_ || context.streamed != nullptr || index(context) == nullptr) return std::nullopt;
  // A recursive call may put another index at this site before the matches are used up.
  const std::shared_ptr<const Index> keep = fixed_ ? nullptr : context.sites[site_].index;
  const Index& table = *context.sites[site_].index;
  std::uint32_t number = KeyTable::kNone;
  std::string_view wanted;
  try {
    const KeyScratch key(context);
    if (!appendKey(context, key.buffer, &Key::probe)) return true;
    number = table.keys.find(key.view());
    if (table.byHash) wanted = context.arena->copy(key.view());
  } catch (const Error& error) {
    if (error.fault != Fault::Data) throw;
    return std::nullopt;
  }
  for (const Index::Entry* entry = number == KeyTable::kNone ? nullptr : &table.first[number]; entry != nullptr;
       entry = entry->next == KeyTable::kNone ? nullptr : &table.others[entry->next]) {
    context.locals[slot_] = Value::ofNode(lasting(*entry->node, context));
    if (restHolds(context) && !found()) return false;
  }
  return !table.byHash || eachByHash(context, table, wanted, found);
}

bool Matcher::scan(Context& context, Visitor visit) const {
  const PackedRows* const rows = packedRows(context);
  bool kept = true;
  const auto take = [&](const Value& item) {
    context.tick();
    context.locals[slot_] = item;
    kept = true;
    return visit(kept);
  };
  if (!source_->each(context, take)) return false;
  Buffer scratch;
  const auto takeRow = [&](const RecordSpool::Record& row) {
    const Arena::Mark mark = context.arena->mark();
    const Node* const place = context.lastRead;
    if (!take(Value::ofNode(rows->fetch(row, *context.arena)))) return false;
    if (!kept) context.rewind(mark, place);
    return true;
  };
  for (std::size_t piece = 0; rows != nullptr && piece < rows->records().pieceCount(); ++piece) {
    if (!rows->records().eachInPiece(piece, scratch, takeRow)) return false;
  }
  return true;
}

bool Matcher::each(Context& context, Callback<bool()> found) const {
  if (const std::optional<bool> done = eachIndexed(context, found)) return *done;
  const auto keyed = [&] {
    const KeyScratch key(context);
    return appendKey(context, key.buffer, &Key::probe);
  };
  return scan(context, [&](bool& kept) {
    kept = condition_ == nullptr || (condition_->evaluate(context).isTrue() && keyed());
    return !kept || found();
  });
}

}  // namespace graft::core
