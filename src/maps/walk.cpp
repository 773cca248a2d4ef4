#include "maps/walk.h"

#include <algorithm>

namespace graft::core {
namespace {

void forget(Dependence& dependence, Slot slot) {
  std::erase_if(dependence.anchors, [&](const Anchor& anchor) { return anchor.slot == slot; });
}

void forget(Dependence& dependence, const Loop& loop) {
  for (const Slot slot : loop.variables) forget(dependence, slot);
  forget(dependence, loop.group);
  forget(dependence, loop.index);
  for (const Loop* earlier : loop.otherwise) forget(dependence, *earlier);
}

template <class Item>
void addNew(std::vector<Item>& to, const std::vector<Item>& from) {
  for (const Item& item : from) {
    if (std::find(to.begin(), to.end(), item) == to.end()) to.push_back(item);
  }
}

}  // namespace

void visitClauses(const Loop& loop, TermVisitor visit) {
  visitClauses(loop, visit, [&](const Join& join) { visit(*join.source); });
}

void visitClauses(const Loop& loop, TermVisitor visit, Callback<void(const Join&)> visitJoin) {
  for (const Join& join : loop.joins) {
    visitJoin(join);
    if (join.on != nullptr) visit(*join.on);
  }
  if (loop.where != nullptr) visit(*loop.where);
  for (const Loop* earlier : loop.otherwise) visitClauses(*earlier, visit, visitJoin);
  for (const Carry& carry : loop.carries) {
    visit(*carry.start);
    visit(*carry.next);
  }
  for (const Term* key : loop.groupBy) visit(*key);
  for (const Term* key : loop.distinctBy) visit(*key);
  for (const SortKey& key : loop.sortBy) visit(*key.key);
  if (loop.limit != nullptr) visit(*loop.limit);
}

void Walker::term(const Term& term) {
  if (seenTerms_[term.number]) return;
  seenTerms_[term.number] = true;
  if (!enter_(term)) return;
  if (term.loop != nullptr) loop(*term.loop);
  for (const Term* operand : term.operands) this->term(*operand);
  if (term.routine != nullptr) optionalTerm(term.routine->value);
}

void Walker::optionalTerm(const Term* term) {
  if (term != nullptr) this->term(*term);
}

void Walker::source(const Term& source, const Equalities& equalities) {
  if (!gate_ || (*gate_)(source, equalities)) term(source);
}

void Walker::loop(const Loop& loop) {
  source(*loop.source, loop.equalities);
  visitClauses(
      loop, [&](const Term& clause) { term(clause); },
      [&](const Join& join) { source(*join.source, join.equalities); });
}

void Walker::occurrence(const Production& production) {
  optionalTerm(production.value);
  for (const Binding& binding : production.bindings) term(*binding.value);
  if (production.body != nullptr) {
    body(*production.body);
  } else {
    optionalTerm(production.original);
  }
}

void Walker::production(const Production& production) {
  optionalTerm(production.guard);
  if (production.loop != nullptr) loop(*production.loop);
  occurrence(production);
}

void Walker::prelude(const Body& body) {
  optionalTerm(body.keptBy);
  for (const Action& action : body.actions) {
    optionalTerm(action.guard);
    optionalTerm(action.value);
    optionalTerm(action.message);
    if (action.loop != nullptr) loop(*action.loop);
  }
  for (const Production& text : body.text) production(text);
}

void Walker::body(const Body& body) {
  if (seenBodies_[body.number]) return;
  seenBodies_[body.number] = true;
  prelude(body);
  for (const Child& child : body.children) {
    for (const Production& each : child.productions) production(each);
  }
}

bool Dependence::reads(Slot slot) const {
  return std::ranges::any_of(anchors, [&](const Anchor& anchor) { return anchor.slot == slot; });
}

void Dependence::add(const Dependence& other) {
  addNew(anchors, other.anchors);
  addNew(lookups, other.lookups);
  onRun = onRun || other.onRun;
  onHost = onHost || other.onHost;
}

const Dependence& Dependencies::of(const Term& term) {
  const auto found = known_.find(&term);
  if (found != known_.end()) return found->second;
  Dependence dependence = work(term);
  return known_[&term] = std::move(dependence);
}

Dependence Dependencies::work(const Term& term) {
  std::uint32_t ups = 0;
  const Term* base = &term;
  for (; base->kind == Term::Kind::Parent; base = base->operands[0]) ++ups;
  if (base->kind == Term::Kind::Local) return {.anchors = {{base->slot, ups}}};
  if (term.kind == Term::Kind::Lookup) return {.lookups = {static_cast<int>(term.index)}};
  if (term.kind == Term::Kind::Root && term.slot != kNoSlot) {
    return {.anchors = {{term.slot, Anchor::kRoot}}, .onRun = true};
  }
  Dependence result{.onRun = term.kind == Term::Kind::Root || term.kind == Term::Kind::Parameter};
  if (term.function != nullptr) {
    result.onRun = term.operands.empty();
    result.onHost = term.function->family == "host";
  }
  if (term.routine != nullptr && term.routine->recursive) {
    result.onRun = true;  // its other locals are all among its arguments
  } else if (term.routine != nullptr) {
    result = of(*term.routine->value);
    for (const Slot slot : term.routine->parameters) forget(result, slot);
  }
  for (const Term* operand : term.operands) result.add(of(*operand));
  return term.loop == nullptr ? result : of(*term.loop, result);
}

Dependence Dependencies::of(const Loop& loop, const Dependence& inner) {
  Dependence result = inner;
  visitClauses(loop, [&](const Term& clause) { result.add(of(clause)); });
  forget(result, loop);
  result.add(of(*loop.source));
  return result;
}

Dependence Dependencies::of(const Production& production) {
  Dependence result;
  if (production.value != nullptr) result.add(of(*production.value));
  if (production.original != nullptr) result.add(of(*production.original));
  for (const Binding& binding : production.bindings) result.add(of(*binding.value));
  if (production.body != nullptr && production.bindings.empty()) result.add(of(*production.body));
  return result;
}

Dependence Dependencies::of(const Body& body) {
  Dependence result;
  const auto addTerm = [&](const Term* term) {
    if (term != nullptr) result.add(of(*term));
  };
  const auto addProduction = [&](const Production& production) {
    addTerm(production.guard);
    result.add(production.loop == nullptr ? of(production) : of(*production.loop, of(production)));
  };
  addTerm(body.keptBy);
  for (const Production& text : body.text) addProduction(text);
  for (const Child& child : body.children) {
    for (const Production& production : child.productions) addProduction(production);
  }
  for (auto action = body.actions.rbegin(); action != body.actions.rend(); ++action) {
    forget(result, action->slot);
    if (action->loop != nullptr) result = of(*action->loop, result);
    for (const Term* term : {action->guard, action->value, action->message}) addTerm(term);
  }
  return result;
}

}  // namespace graft::core
