#include "runtime/matcher.h"

#include <algorithm>

#include "diagnostics/fail.h"
#include "runtime/varint.h"
#include "values/compare.h"

namespace graft::core {

// The candidates with each key are chained in the source's order.
struct Index {
  struct Entry {
    const Node* node;
    std::uint32_t next;
  };

  explicit Index(std::pmr::memory_resource* memory) : keys(memory), first(memory), others(memory) {}

  KeyTable keys;
  std::pmr::vector<Entry> first;  // by the key's number
  std::pmr::vector<Entry> others;
};

Matcher::Matcher(const Term& source, Slot slot, const Term* condition, const Equalities& equalities, bool join,
                 Code& code)
    : source_(code.compile(&source)),
      slot_(slot),
      condition_(code.compile(condition)),
      rest_(code.compile(equalities.rest)),
      join_(join),
      site_(code.makeSite()) {
  Dependence needs = code.dependencies.of(source);
  for (std::size_t i = 0; i < equalities.keys.size(); ++i) {
    keys_.push_back({code.compile(equalities.keys[i]), code.compile(equalities.probes[i]),
                     keyType(equalities.keys[i]->shape.type, equalities.probes[i]->shape.type)});
    needs.add(code.dependencies.of(*equalities.keys[i]));
  }
  // A filter on constants is met once, so an index would only cost.
  const bool probesVary = std::any_of(equalities.probes.begin(), equalities.probes.end(),
                                      [&](const Term* probe) { return !code.dependencies.of(*probe).anchors.empty(); });
  const bool overLookup = source.shape.isElement() && source.shape.reaches[0]->lookup >= 0;
  indexable_ =
      !keys_.empty() && (probesVary || overLookup) && source.shape.isElement() && source.shape.many && !needs.onHost;
  if (!indexable_) return;
  inputs_ = code.inputsOf(source);
  fixed_ = inputs_.parts.empty();
  if (fixed_ && !needs.onRun && needs.lookups.size() == 1) lookup_ = needs.lookups[0];
}

bool Matcher::appendKey(Context& context, Buffer& out, const Expression* Key::*side) const {
  bool whole = true;
  for (const Key& key : keys_) whole = appendEqualityKey(out, (key.*side)->evaluate(context), key.type) && whole;
  return whole || !join_;
}

std::string Matcher::describeProbes(Context& context) const {
  std::string text;
  for (const Key& key : keys_) text += (text.empty() ? "" : ", ") + toText(key.probe->evaluate(context));
  return text;
}

// Null if a key fails: whether that is an error depends on the rest of the condition, which only a scan can tell.
std::shared_ptr<const Index> Matcher::build(Context& context, std::pmr::memory_resource* memory) const {
  auto index = std::make_shared<Index>(memory);
  std::pmr::vector<std::uint32_t> last(memory);
  const Restore<Blame*> none(context.blame, nullptr);
  const Restore place(context.lastRead, context.lastRead);
  const auto add = [&](const Value& candidate) {
    context.tick();
    context.locals[slot_] = candidate;
    KeyScratch key(context);
    const Arena::Mark mark = context.arena->mark();
    const bool keyed = appendKey(context, key.buffer, &Key::key);
    context.arena->rewind(mark);
    if (!keyed) return true;
    const std::uint32_t number = index->keys.add(key.view());
    if (number == index->first.size()) {
      index->first.push_back({candidate.node(), KeyTable::kNone});
      last.push_back(KeyTable::kNone);
    } else {
      const auto added = static_cast<std::uint32_t>(index->others.size());
      index->others.push_back({candidate.node(), KeyTable::kNone});
      (last[number] == KeyTable::kNone ? index->first[number] : index->others[last[number]]).next = added;
      last[number] = added;
    }
    return true;
  };
  try {
    source_->each(context, add);
  } catch (const Error& error) {
    if (error.fault != Fault::Data) throw;
    return nullptr;
  }
  return index;
}

const Index* Matcher::index(Context& context) const {
  Site& site = context.sites[site_];
  if (fixed_ && site.indexed) return site.index.get();
  const KeyScratch identity(context);
  appendVarint(identity.buffer, site_);
  const Node* held = nullptr;
  const Inputs::Lifetime lifetime = inputs_.identify(context, identity.buffer, &held);
  if (lifetime == Inputs::Lifetime::Unknown) return nullptr;
  const bool again = site.identity == identity.view();
  if (again && site.indexed) return site.index.get();
  site.identity = identity.view();
  site.indexed = false;
  const RunData& run = context.run;
  const auto rooted = [&] { return held != nullptr && held->parent->element == nullptr; };
  if (fixed_ || (lifetime == Inputs::Lifetime::Run && inputs_.parts.size() == 1 && rooted())) {
    SharedIndexes& shared = lookup_ >= 0                                   ? run.lookups[lookup_]->indexes
                            : held != nullptr && !run.inputIndexes.empty() ? *run.inputIndexes[documentOf(*held).number]
                                                                           : run.input.indexes;
    const std::lock_guard lock(shared.mutex);
    const auto known = shared.byIdentity.find(site.identity);
    site.index = known != shared.byIdentity.end() ? known->second : build(context, shared.memory);
    shared.byIdentity.emplace(identity.view(), site.index);
  } else if (again) {  // a list that is searched only once is quicker scanned
    site.index = build(context, run.memory);
  } else {
    return nullptr;
  }
  site.identity = identity.view();
  site.indexed = true;
  return site.index.get();
}

std::optional<bool> Matcher::eachIndexed(Context& context, Callback<bool()> found) const {
  if (!indexable_ || context.streamed != nullptr || index(context) == nullptr) return std::nullopt;
  // A recursive call may put another index at this site before the matches are used up.
  const std::shared_ptr<const Index> keep = fixed_ ? nullptr : context.sites[site_].index;
  const Index& table = *context.sites[site_].index;
  std::uint32_t number = KeyTable::kNone;
  try {
    const KeyScratch key(context);
    if (appendKey(context, key.buffer, &Key::probe)) number = table.keys.find(key.view());
  } catch (const Error& error) {
    if (error.fault != Fault::Data) throw;
    return std::nullopt;
  }
  if (number == KeyTable::kNone) return true;
  for (const Index::Entry* entry = &table.first[number];; entry = &table.others[entry->next]) {
    context.locals[slot_] = Value::ofNode(entry->node);
    if ((rest_ == nullptr || rest_->evaluate(context).isTrue()) && !found()) return false;
    if (entry->next == KeyTable::kNone) return true;
  }
}

bool Matcher::each(Context& context, Callback<bool()> found) const {
  if (const std::optional<bool> done = eachIndexed(context, found)) return *done;
  const auto keyed = [&] {
    const KeyScratch key(context);
    return appendKey(context, key.buffer, &Key::probe);
  };
  return source_->each(context, [&](const Value& candidate) {
    context.tick();
    context.locals[slot_] = candidate;
    return (condition_ != nullptr && !(condition_->evaluate(context).isTrue() && keyed())) || found();
  });
}

}  // namespace graft::core
