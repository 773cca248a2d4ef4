#include "runtime/loops.h"

#include <algorithm>

#include "diagnostics/fail.h"
#include "runtime/varint.h"
#include "values/compare.h"

namespace graft::core {
namespace {

// Tells one candidate of a full join from all others.
void appendCandidate(Buffer& out, std::size_t join, const Value& candidate) {
  appendVarint(out, join);
  if (candidate.node() != nullptr) {
    appendIdentity(out, *candidate.node());
  } else {
    appendValue(out, candidate);
  }
}

}  // namespace

bool hasFullJoin(const Loop& loop) {
  return std::ranges::any_of(loop.joins, [](const Join& join) { return join.kind == JoinKind::Full; });
}

bool followsOrderedLoop(const Loop& loop) {
  return std::ranges::any_of(loop.otherwise, [](const Loop* each) { return needsOrder(*each); });
}

bool needsOrder(const Loop& loop) {
  const bool counts = loop.index != kNoSlot || loop.limit != nullptr;
  return !loop.carries.empty() || hasFullJoin(loop) || (!loop.distinctBy.empty() && loop.groupBy.empty()) ||
         (counts && !holdsTurns(loop)) || followsOrderedLoop(loop);
}

void LoopState::settle(std::size_t budget) {
  std::vector<std::string> texts(carried.size());
  for (std::size_t i = 0; i < carried.size(); ++i) {
    if (carried[i].isText()) carried[i] = Value::ofText(texts[i].assign(carried[i].text()));
  }
  carriedText.swap(texts);
  if (seen) seen->settle(budget);
  if (matched) matched->settle(budget);
  for (LoopState& each : earlier) each.settle(budget);
}

void LoopState::save(std::vector<Value>& to) const {
  to.push_back(Value::ofInteger(turns));
  if (seen) to.push_back(Value::ofInteger(seen->mark()));
  if (matched) to.push_back(Value::ofInteger(matched->mark()));
  to.insert(to.end(), carried.begin(), carried.end());
  for (const LoopState& each : earlier) each.save(to);
}

const Value* LoopState::restore(const Value* from) {
  turns = (from++)->integer();
  if (seen) seen->rewind(static_cast<std::uint32_t>((from++)->integer()));
  if (matched) matched->rewind(static_cast<std::uint32_t>((from++)->integer()));
  for (Value& each : carried) each = *from++;
  for (LoopState& each : earlier) from = each.restore(from);
  return from;
}

SavedVariables::SavedVariables(const Loop& loop, Context& context)
    : loop_(loop),
      context_(context),
      values_(reinterpret_cast<Value*>(context.arena->allocate((loop.variables.size() + 2) * sizeof(Value)))) {
  Value* to = values_;
  for (const Slot slot : loop.variables) *to++ = context.locals[slot];
  for (const Slot slot : {loop.group, loop.index}) {
    if (slot != kNoSlot) *to++ = context.locals[slot];
  }
}

void SavedVariables::restore() const {
  const Value* from = values_;
  for (const Slot slot : loop_.variables) context_.locals[slot] = *from++;
  for (const Slot slot : {loop_.group, loop_.index}) {
    if (slot != kNoSlot) context_.locals[slot] = *from++;
  }
}

LoopCode::LoopCode(const Loop& loop, Code& code)
    : loop(loop),
      code_(code),
      source_(code.compile(loop.source)),
      where_(code.compile(loop.where)),
      joinsOrCarries_(!loop.joins.empty() || !loop.carries.empty() || !loop.otherwise.empty()) {
  visitClauses(loop, [&](const Term& clause) { code.compile(&clause); });
  for (const Loop* earlier : loop.otherwise) code.compile(*earlier);
  if (!loop.equalities.keys.empty() && loop.restored.empty()) {
    filter_.emplace(*loop.source, loop.item, loop.where, loop.equalities, false, code);
  }
  for (const Join& each : loop.joins)
    joins_.emplace_back(*each.source, each.slot, each.on, each.equalities, true, code);
  for (const Term* key : loop.groupBy) groupBy_.push_back({code.compile(key), key->shape.type});
  for (const Term* key : loop.distinctBy) distinctBy_.push_back({code.compile(key), key->shape.type});
}

void LoopCode::start(Context& context, LoopState& state) const {
  for (const Carry& carry : loop.carries) state.carried.push_back(code_[carry.start].evaluate(context));
  if (!distinctBy_.empty()) state.seen = std::make_unique<KeySet>(context.run.memory);
  if (hasFullJoin(loop)) state.matched = std::make_unique<KeySet>(context.run.memory);
  if (loop.limit != nullptr) {
    const Value limit = code_[loop.limit].evaluate(context);
    if (!limit.missing()) state.limit = limit.integer();
    if (state.limit < 0)
      failDataAt(loop.limit->span.place(), "a `limit` cannot be below 0, and this is " + toText(limit));
  }
  state.earlier.resize(loop.otherwise.size());
  for (std::size_t i = 0; i < state.earlier.size(); ++i) code_[loop.otherwise[i]].start(context, state.earlier[i]);
}

bool LoopCode::keptEarlier(Context& context, LoopState& state) const {
  bool kept = false;
  for (std::size_t i = 0; i < state.earlier.size(); ++i) {
    const LoopCode& earlier = code_[loop.otherwise[i]];
    LoopState& its = state.earlier[i];
    earlier.admit(context, its, context.locals[loop.item], [&] {
      // Without a limit there is nothing to count, and threads may be sharing the state.
      kept = (earlier.isNew(context, its) && (earlier.loop.limit == nullptr || earlier.count(context, its))) || kept;
      return true;
    });
  }
  return kept;
}

bool LoopCode::filterAndCarry(Context& context, LoopState& state, Turn turn) const {
  if (where_ != nullptr && !where_->evaluate(context).isTrue()) return true;
  for (std::size_t i = 0; i < state.carried.size(); ++i) context.locals[loop.carries[i].slot] = state.carried[i];
  for (std::size_t i = 0; i < state.carried.size(); ++i) {
    context.locals[loop.carries[i].slot] = state.carried[i] = code_[loop.carries[i].next].evaluate(context);
  }
  return turn();
}

void LoopCode::failTwoMatches(Context& context, std::size_t at, const Value& first, const Value& second) const {
  const auto describe = [](const Value& match) {
    return match.node() != nullptr ? toString(placeOf(*match.node())) : quotedText(toText(match));
  };
  const std::string key = joins_[at].describeProbes(context);
  Diagnostic diagnostic{.message = "the join has two matches" + (key.empty() ? "" : " for the key " + quotedText(key)) +
                                   ": " + describe(first) + " and " + describe(second),
                        .hint = "say which to take, with `join first`, `join last` or `join all`",
                        .statement = loop.joins[at].span.place()};
  if (!key.empty()) diagnostic.value = key;
  if (const Node* item = context.locals[loop.item].node()) context.lastRead = item;
  throw Error(Fault::Data, std::move(diagnostic));
}

bool LoopCode::join(Context& context, LoopState& state, std::size_t at, Turn turn) const {
  if (at == joins_.size()) return filterAndCarry(context, state, turn);
  const Join& clause = loop.joins[at];
  const bool full = clause.kind == JoinKind::Full;
  bool found = false;
  Value chosen;
  const bool finished = joins_[at].each(context, [&] {
    const Value& candidate = context.locals[clause.slot];
    if (full) {
      const KeyScratch key(context);
      appendCandidate(key.buffer, at, candidate);
      state.matched->add(key.view());
    }
    if (found && clause.matches == JoinMatches::One) failTwoMatches(context, at, chosen, candidate);
    if (!found || clause.matches == JoinMatches::Last) chosen = candidate;
    found = true;
    if (clause.matches == JoinMatches::All) return join(context, state, at + 1, turn);
    return clause.matches != JoinMatches::First || full;
  });
  if (found ? clause.matches == JoinMatches::All : clause.kind == JoinKind::Inner) return finished;
  context.locals[clause.slot] = chosen;
  return join(context, state, at + 1, turn);
}

bool LoopCode::admitUnmatched(Context& context, LoopState& state, Turn turn, bool turnsKeep) const {
  for (std::size_t at = 0; state.matched && at < joins_.size(); ++at) {
    if (loop.joins[at].kind != JoinKind::Full) continue;
    for (const Slot slot : loop.variables) context.locals[slot] = Value();
    const bool finished = joins_[at].scan(context, [&](bool& kept) {
      const Value candidate = context.locals[loop.joins[at].slot];
      KeyScratch key(context);
      appendCandidate(key.buffer, at, candidate);
      const bool matched = state.matched->contains(key.view());
      key.clear();
      kept = !matched && turnsKeep;
      if (matched) return true;
      context.lastRead = candidate.node();
      return context.guarded(candidate, false, [&] { return join(context, state, at + 1, turn); });
    });
    if (!finished) return false;
  }
  return true;
}

bool LoopCode::eachMember(Context& context, LoopState& state, Turn turn) const {
  const List& members = *code_[loop.source->operands[0]].evaluate(context).list();
  for (std::size_t i = 0; i < members.size; ++i) {
    const Value* member = members.values + i * members.width;
    for (std::size_t j = 0; j < members.width; ++j) context.locals[loop.restored[j]] = member[j];
    if (!context.guarded(member[0], true, [&] { return admit(context, state, member[0], turn); })) return false;
  }
  return true;
}

bool LoopCode::admitAll(Context& context, LoopState& state, Turn turn) const {
  if (!loop.restored.empty() && loop.source->kind == Term::Kind::Items) return eachMember(context, state, turn);
  const auto take = [&](Value item, Turn next) {
    context.tick();
    return context.guarded(item, false, [&] { return admit(context, state, item, next); });
  };
  if (!filter_) return source_->each(context, [&](const Value& item) { return take(item, turn); });
  const auto found = [&] { return take(context.locals[loop.item], turn); };
  if (const std::optional<bool> finished = filter_->eachIndexed(context, found)) return *finished;
  return filter_->scan(context, [&](bool& kept) {
    kept = !state.earlier.empty();
    return take(context.locals[loop.item], [&] {
      kept = true;
      return turn();
    });
  });
}

void LoopCode::appendKey(const std::vector<Key>& keys, Context& context, Buffer& out) {
  for (const Key& key : keys) {
    const Value value = key.value->evaluate(context);
    // Where the type is known only now, text is compared as text.
    const Type type = key.type == Type::Any || key.type == Type::None ? typeOf(value) : key.type;
    if (type != key.type) out.append(isNumeric(type) ? 'n' : static_cast<char>(std::max(type, Type::String)));
    appendEqualityKey(out, value, keyType(std::max(type, Type::String), std::max(type, Type::String)));
  }
}

void LoopCode::appendSortKey(Context& context, Buffer& out) const {
  for (const SortKey& key : loop.sortBy) core::appendSortKey(out, code_[key.key].evaluate(context), key.descending);
}

bool LoopCode::isNew(Context& context, LoopState& state) const {
  if (!state.seen) return true;
  const KeyScratch key(context);
  appendDistinctKey(context, key.buffer);
  return state.seen->add(key.view());
}

bool LoopCode::count(Context& context, LoopState& state) const {
  if (state.turns >= state.limit) return false;
  ++state.turns;
  if (loop.index != kNoSlot) context.locals[loop.index] = Value::ofInteger(state.turns);
  return true;
}

void LoopCode::enter(Context& context, const Value* variables, std::size_t members) const {
  const std::size_t width = loop.variables.size();
  for (std::size_t i = 0; i < width; ++i) context.locals[loop.variables[i]] = variables[i];
  if (loop.group == kNoSlot) return;
  context.locals[loop.group] =
      Value::ofList(new (context.arena->allocate(sizeof(List))) List{variables, members, width, ++context.lists, true});
}

bool LoopCode::run(Context& context, Turn turn) const {
  std::optional<SavedVariables> saved;
  if (!loop.restored.empty()) saved.emplace(loop, context);
  LoopState state;
  start(context, state);
  if (holdsTurns(loop)) return runHeld(context, state, turn);
  bool stopped = false;
  const auto next = [&] {
    if (!isNew(context, state) || !count(context, state)) return state.turns < state.limit;
    stopped = !turn();
    return !stopped && state.turns < state.limit;
  };
  if (state.limit > 0 && admitAll(context, state, next)) admitUnmatched(context, state, next);
  return !stopped;
}

}  // namespace graft::core
