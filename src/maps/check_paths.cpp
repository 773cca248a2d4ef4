#include <algorithm>
#include <set>

#include "maps/expression_checker.h"
#include "syntax/printing.h"

namespace graft::core {
namespace {

template <class Item>
void addOnce(std::vector<Item>& items, Item item) {
  if (std::find(items.begin(), items.end(), item) == items.end()) items.push_back(item);
}

const Term& baseOf(const Term& term) {
  const bool isStep = term.kind == Term::Kind::Child || term.kind == Term::Kind::Parent;
  return isStep ? baseOf(*term.operands[0]) : term;
}

bool hasLocalName(const Element& element, const std::string& name) {
  return !element.wildcard && (element.attribute ? '@' + element.local : element.local) == name;
}

bool isAnyOf(const Element& element, const std::string& name) {
  return (name == "*" && !element.attribute) || (name == "@*" && element.attribute);
}

// A path from `content` down to something called `name`, a few levels deep at most.
std::string deeperPath(const Content& content, const std::string& name, int levels) {
  if (!childrenNamed(content, name).empty()) return spellName(name);
  for (const Element* child : content.children) {
    const std::string below = levels > 0 ? deeperPath(*child->content, name, levels - 1) : "";
    if (!below.empty()) return spellName(child->name) + '/' + below;
  }
  return {};
}

}  // namespace

std::vector<const Element*> childrenNamed(const Content& content, const std::string& name) {
  std::vector<const Element*> found;
  for (const Element* child : content.children) {
    if (child->name == name && !child->wildcard) return {child};
    if (hasLocalName(*child, name)) found.push_back(child);
  }
  return found;
}

Diagnostic noSuchChild(const Element& parent, const Word& name) {
  const Content& content = *parent.content;
  const std::vector<const Element*> several = childrenNamed(content, name.text);
  if (several.size() > 1) {
    return diagnosticAt(name.span,
                        "`" + name.text + "` could be `" + several[0]->name + "` or `" + several[1]->name + "`",
                        "write the prefix");
  }
  std::vector<std::string> names;
  for (const Element* child : content.children) {
    names.push_back(spellName(child->name));
    if (!child->prefix.empty()) names.push_back(spellName(child->attribute ? '@' + child->local : child->local));
  }
  std::string hint = suggestName(name.text, names);
  const std::string deeper = deeperPath(content, name.text, 2);
  const std::size_t dash = name.text.find('-');
  if (content.type == Type::Any) {
    hint = "its content is `any`, which is carried through unread; describe it in the structure to read it";
  } else if (!deeper.empty()) {
    hint = "did you mean `" + deeper + "`?";
  } else if (dash != std::string::npos && !childrenNamed(content, name.text.substr(0, dash)).empty()) {
    hint = "a subtraction takes spaces: `a - b`";
  } else if (hint.empty() && name.text == parent.name) {
    hint = "paths start inside `" + parent.name + "`, so leave its name out";
  }
  return diagnosticAt(name.span, "there is no `" + name.text + "` in `" + parent.name + "`", hint);
}

const Variable* ExpressionChecker::variable(const std::string& name, const Scope& scope) const {
  for (const std::vector<Variable>* list : {&scope.variables, &globals_}) {
    for (auto each = list->rbegin(); each != list->rend(); ++each) {
      if (each->name == name) return &*each;
    }
  }
  return nullptr;
}

const Term* ExpressionChecker::root(Slot slot, Span span, Reach* reach) {
  if (reach == nullptr) return terms.invalid();
  Term* term = terms.make(Term::Kind::Root, span, {.reaches = {reach}});
  term->slot = slot;
  return term;
}

// The path to `target`'s place, in the tree of reaches that starts at `tree`.
const Term* ExpressionChecker::fromRoot(Slot slot, const Reach& target, Reach* tree, Span span) {
  if (target.parent == nullptr) return root(slot, span, tree);
  return terms.child(fromRoot(slot, *target.parent, tree, span), {target.element}, span);
}

const Term* ExpressionChecker::records(const Term* fixed, const Reach& target, Span span) {
  const Term& base = baseOf(*fixed);
  const Term* path = fromRoot(base.slot, target, terms.makeReach(*base.shape.reaches[0]->element, -1), span);
  return terms.make(Term::Kind::Records, span, path->shape, {path});
}

const Term* ExpressionChecker::step(const Term* from, const std::vector<const Element*>& elements, Span span) {
  const Term* result = terms.child(from, elements, span);
  if (elements.size() != 1 || !elements[0]->repeats() || elements[0]->attribute) return result;
  // The record is the last repeating element of the path, so an earlier Records term gives way.
  const Term* base = from;
  while (base->kind == Term::Kind::Child && base->elements.size() == 1) base = base->operands[0];
  if (base->kind == Term::Kind::Records) return records(base->operands[0], *result->shape.reaches[0], span);
  return isFixedPath(*from) ? records(from, *result->shape.reaches[0], span) : result;
}

const Term* ExpressionChecker::parent(const Term* from, Span span, const Scope& scope) {
  Shape shape{.many = from->shape.many, .narrowed = from->shape.narrowed};
  for (const Reach* reach : from->shape.reaches) {
    if (reach->parent != nullptr) addOnce(shape.reaches, reach->parent);
  }
  if (shape.reaches.empty()) return terms.mistake(span, "`..` goes above the root");
  if (!shape.many && shape.reaches.size() == 1 && isFixed(*shape.reaches[0])) {
    const Term& base = baseOf(*from);
    const bool placed = base.kind == Term::Kind::Local || base.kind == Term::Kind::Root;
    return fromRoot(placed ? base.slot : scope.rootSlot, *shape.reaches[0], program_.outside, span);
  }
  return terms.make(Term::Kind::Parent, span, std::move(shape), {from});
}

const Term* ExpressionChecker::named(const Term* from, const Word& name, Span span, const Scope& scope) {
  std::vector<const Element*> found;
  std::vector<const Element*> wildcards;
  for (const Reach* reach : from->shape.reaches) {
    const Content& content = *reach->element->content;
    const std::vector<const Element*> here = childrenNamed(content, name.text);
    if (here.size() == 1) addOnce(found, here[0]);
    for (const Element* child : content.children) {
      if (isAnyOf(*child, name.text)) addOnce(found, child);
      if (child->wildcard && here.empty() && child->attribute == name.text.starts_with('@')) addOnce(wildcards, child);
    }
  }
  if (!found.empty()) return step(from, found, span);
  if (wildcards.empty()) {
    mistakes_.add(noSuchChild(*from->shape.reaches[0]->element, name));
    return terms.invalid();
  }
  Scope inner = scope;
  Loop* loop = startLoop(step(from, wildcards, span), span, inner);
  const std::string wanted = name.text.substr(name.text.find_first_of("@:") + 1);
  loop->where = terms.call("Equal", span, Type::Boolean,
                           {terms.call("Name", span, Type::String, {inner.current}), terms.text(span, wanted)});
  return terms.forEach(loop, inner.current, span);
}

const Term* ExpressionChecker::descendants(const Term* from, const Word& name, Span span) {
  // The search goes over a tree of its own, so that what it passes does not count as read.
  std::vector<Reach*> waiting;
  for (const Reach* start : from->shape.reaches) waiting.push_back(terms.makeReach(*start->element, start->lookup));
  const std::size_t starts = waiting.size();
  std::set<const Content*> expanded;
  std::set<const Content*> shared;
  std::vector<const Reach*> matches;
  for (std::size_t i = 0; i < waiting.size(); ++i) {
    const Content* content = waiting[i]->element->content;
    if (!expanded.insert(content).second) {
      shared.insert(content);
      continue;
    }
    for (const Element* child : content->children) {
      waiting.push_back(terms.reachChild(*waiting[i], *child));
      if (child->name == name.text || hasLocalName(*child, name.text) || isAnyOf(*child, name.text)) {
        matches.push_back(waiting.back());
      }
    }
  }
  if (matches.empty()) {
    std::vector<std::string> names;
    names.reserve(waiting.size());
    for (const Reach* reach : waiting) names.push_back(reach->element->name);
    return terms.mistake(name.span, "there is no `" + name.text + "` anywhere in `" + waiting[0]->element->name + "`",
                         suggestName(name.text, names));
  }

  Shape shape{.many = true};
  std::vector<const Element*> elements;
  for (const Reach* match : matches) {
    std::vector<const Element*> way;
    bool onlyWay = matches.size() == 1 && starts == 1;
    const Reach* top = match;
    for (; top->parent != nullptr; top = top->parent) {
      way.insert(way.begin(), top->element);
      onlyWay = onlyWay && !shared.contains(top->parent->element->content);
    }
    if (onlyWay) {  // a plain path, which can be streamed
      for (const Element* element : way) from = step(from, {element}, span);
      return from;
    }
    Reach* reach = from->shape.reaches[std::ranges::find(waiting, top) - waiting.begin()];
    for (const Element* element : way) reach = terms.reachChild(*reach, *element);
    shape.reaches.push_back(reach);
    addOnce(elements, match->element);
  }
  for (Reach* start : from->shape.reaches) start->whole = true;
  Term* term = terms.make(Term::Kind::Descendant, span, std::move(shape), {from});
  term->elements = std::move(elements);
  return term;
}

// `items[expr]`, where the items are those of one parent.
const Term* ExpressionChecker::select(const Term* items, const Expr& expr, Span span, const Scope& scope) {
  if (items == terms.invalid()) return items;
  Scope inner = scope;
  Loop* loop = startLoop(items, span, inner);
  const Term* test = check(expr, inner);
  if (test->shape.isElement() || !isNumeric(test->shape.type)) {
    loop->where = asCondition(test);
    loop->equalities = equalities(loop->where, loop->item);
    return terms.forEach(loop, inner.current, span);
  }
  if (dependencies_.of(*test).reads(loop->item)) {
    return terms.mistake(expr.span, "a position cannot depend on the element that it picks", "compare it with `==`");
  }
  test = terms.one(test, Wants::Integer);
  const Shape shape{.type = items->shape.type, .reaches = items->shape.reaches};
  if (test->kind != Term::Kind::Constant || test->value.missing() || test->value.integer() > 1) {
    return terms.make(Term::Kind::Nth, span, shape, {items, test});
  }
  if (test->value.integer() < 1) return terms.mistake(expr.span, "positions count from 1");
  loop->limit = test;  // as a loop, the first record can be had without holding the others
  Term* first = terms.forEach(loop, inner.current, span);
  first->shape = shape;
  return first;
}

const Term* ExpressionChecker::pathStep(const Term* from, const StepSyntax& step, Span span, const Scope& scope) {
  if (from == terms.invalid()) return from;
  if (step.axis != StepSyntax::Axis::Self && !from->shape.isElement()) {
    return terms.mistake(span,
                         "this is a value of type " + std::string(typeName(from->shape.type)) +
                             ", not an element, so no path can start from it",
                         "to read the element of a loop further out, name it with `as $v`");
  }
  // A position counts within each parent.
  const bool mayCount = std::ranges::any_of(step.conditions, [&](const Expr& each) {
    const Function* function = each.kind == Expr::Kind::Call ? program_.functions.find(each.word.text) : nullptr;
    return !each.isOperator || function == nullptr || function->family != "logic";
  });
  if (mayCount && from->shape.many && step.axis == StepSyntax::Axis::Child) {
    Scope inner = scope;
    const Loop* parents = startLoop(from, span, inner);
    const Term* items = pathStep(inner.current, step, span, inner);
    if (items == terms.invalid()) return items;
    Term* all = terms.forEach(parents, items, span);
    all->shape.narrowed = all->shape.narrowed || items->shape.narrowed;
    return all;
  }
  switch (step.axis) {
    case StepSyntax::Axis::Self:
      break;
    case StepSyntax::Axis::Parent:
      from = parent(from, span, scope);
      break;
    case StepSyntax::Axis::Child:
      from = named(from, step.name, span, scope);
      break;
    case StepSyntax::Axis::Descendant:
      from = descendants(from, step.name, span);
      break;
  }
  for (const Expr& each : step.conditions) from = select(from, each, span, scope);
  return from;
}

const Term* ExpressionChecker::path(const Expr& expr, const Scope& scope) {
  const Term* term =
      expr.origin == Expr::Origin::Root ? root(scope.rootSlot, expr.span, program_.outside) : scope.current;
  if (expr.origin == Expr::Origin::Variable) {
    const Variable* found = variable(expr.word.text, scope);
    if (found == nullptr) {
      std::vector<std::string> names;
      for (const Variable& each : scope.variables) names.push_back('$' + each.name);
      for (const Variable& each : globals_) names.push_back('$' + each.name);
      return terms.mistake(
          expr.word.span, "there is no variable `$" + expr.word.text + "` here",
          expr.word.text == "group" ? "it exists in a loop with `group by`" : suggestName('$' + expr.word.text, names));
    }
    term = found->term;
  } else if (term == terms.invalid() && !program_.syntax.source) {
    return terms.mistake(expr.span, "`" + std::string(expr.span.text()) + "` is a path, and there is no input here",
                         "text goes in double quotes");
  }
  const Term* start = term;
  for (const StepSyntax& each : expr.steps) term = pathStep(term, each, expr.span, scope);
  if (term != start || term == terms.invalid()) return term;
  // The same term, placed here.
  Term* placed = terms.make(term->kind, expr.span, {});
  const std::uint32_t number = placed->number;
  *placed = *term;
  placed->number = number;
  placed->span = expr.span;
  return placed;
}

}  // namespace graft::core
