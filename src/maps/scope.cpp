#include "maps/scope.h"

#include <algorithm>

namespace graft::core {
namespace {

bool alike(const Reach* first, const Reach* second) {
  if (first->element->content != second->element->content || first->lookup != second->lookup) return false;
  if (first->parent == nullptr || second->parent == nullptr) return first->parent == second->parent;
  return first->parent->element->content == second->parent->element->content &&
         isFixed(*first->parent) == isFixed(*second->parent);
}

}  // namespace

bool isFixed(const Reach& reach) {
  if (reach.parent == nullptr) return reach.lookup < 0;
  return !reach.element->repeats() && isFixed(*reach.parent);
}

bool isFixedPath(const Term& term) {
  if (term.kind == Term::Kind::Root) return true;
  return term.kind == Term::Kind::Child && !term.shape.many && term.shape.reaches.size() == 1 &&
         isFixedPath(*term.operands[0]);
}

const Term* loopIndexOf(TermMaker& terms, const Scope& scope) {
  if (scope.loop == nullptr) return scope.index;
  if (scope.loop->index == kNoSlot) scope.loop->index = terms.makeSlot();
  Term* index = terms.make(Term::Kind::Local, scope.loop->span, {.type = Type::Int64});
  index->slot = scope.loop->index;
  index->name = "LoopIndex()";
  return index;
}

const Term* storable(TermMaker& terms, const Term* term) {
  if (term->kind == Term::Kind::Items) return term->operands[0];
  if (!term->shape.many) return term;
  return terms.make(Term::Kind::Collect, term->span,
                    {.type = term->shape.type, .reaches = term->shape.reaches, .listed = true}, {term});
}

const Term* stored(TermMaker& terms, Slot slot, const Term* term, const std::string& name) {
  if (term == terms.invalid()) return term;
  Term* local = terms.local(slot, term, name);
  local->shape.listed = term->shape.many;
  return term->shape.many ? terms.make(Term::Kind::Items, term->span, term->shape, {local}) : local;
}

ClosedScope closeScope(TermMaker& terms, const Scope& scope, bool needsIndex) {
  ClosedScope closed{.scope = {.outermost = false}};
  std::map<Slot, Slot> moved;
  const auto bind = [&](const Term* term, const std::string& name) {
    const Slot slot = terms.makeSlot();
    closed.bindings.push_back({slot, storable(terms, term)});
    return stored(terms, slot, term, name);
  };
  closed.scope.current = scope.current->kind == Term::Kind::Root && scope.current->slot == kNoSlot
                             ? scope.current
                             : bind(scope.current, ".");
  closed.scope.rootSlot = terms.makeSlot();
  const Term* nothing = terms.constant({}, Value());
  Term* anyElementOfInput = terms.local(scope.rootSlot, nothing, "/");
  closed.bindings.push_back({closed.scope.rootSlot, scope.rootSlot == kNoSlot ? nothing : anyElementOfInput});
  if (const Term* index = needsIndex ? loopIndexOf(terms, scope) : nullptr) {
    closed.scope.index = bind(index, "LoopIndex()");
  }
  for (const Variable& variable : scope.variables) {
    closed.scope.variables.push_back({variable.name, bind(variable.term, '$' + variable.name), variable.members});
    if (variable.term->kind == Term::Kind::Local) moved[variable.term->slot] = closed.bindings.back().slot;
  }
  for (Variable& variable : closed.scope.variables) {
    for (Slot& member : variable.members) member = moved.contains(member) ? moved[member] : terms.makeSlot();
  }
  return closed;
}

bool alike(const std::vector<Binding>& first, const std::vector<Binding>& second) {
  return std::ranges::equal(first, second, [](const Binding& a, const Binding& b) {
    const Shape& left = a.value->shape;
    const Shape& right = b.value->shape;
    return (left.isElement() || left.type == right.type) && left.listed == right.listed &&
           std::ranges::equal(left.reaches, right.reaches, [](const Reach* x, const Reach* y) { return alike(x, y); });
  });
}

std::vector<Binding> rebind(const std::vector<Binding>& first, const std::vector<Binding>& second, bool upward) {
  std::vector<Binding> result;
  for (std::size_t i = 0; i < first.size(); ++i) {
    result.push_back({first[i].slot, second[i].value});
    if (second[i].value->shape.reaches == first[i].value->shape.reaches) continue;
    for (Reach* reach : second[i].value->shape.reaches) {
      reach->whole = true;
      for (Reach* above = reach->parent; upward && above != nullptr && !isFixed(*above); above = above->parent) {
        above->whole = true;
      }
    }
  }
  return result;
}

}  // namespace graft::core
