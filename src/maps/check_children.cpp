#include <algorithm>
#include <utility>

#include "maps/statement_checker.h"

namespace graft::core {
namespace {

bool onlyMoves(const LoopSyntax& loop) {
  return loop.joins.empty() && !loop.otherwise && loop.carries.empty() && loop.groupBy.empty() &&
         loop.distinctBy.empty() && loop.sortBy.empty() && !loop.limit;
}

}  // namespace

Child StatementChecker::child(Draft& parent, PendingChild& pending) {
  std::vector<Contribution>& contributions = pending.contributions;
  const Element* like = contributions[0].like;
  // `row for . { ... }` makes a row of each input.
  const bool isRow = parent.inferred != nullptr && parent.element == inferred_->root && inferred_->wantsRows() &&
                     parent.children.size() == 1;
  for (Contribution& each : contributions)
    prepare(each, parent.inferred != nullptr ? isRow : pending.element->repeats());

  Element* inferred = nullptr;
  if (parent.inferred != nullptr) {
    inferred = like != nullptr ? inferred_->addChildLike(*parent.inferred, *like)
                               : inferred_->addChild(*parent.inferred, pending.name.text, pending.name.span);
    for (const Contribution& each : contributions) {
      const bool several =
          each.loop != nullptr ? isRow || repeats(*each.loop) : each.isValue() && each.value->shape.many;
      if (several) inferred->max = kUnbounded;
    }
    if (inferred->attribute && inferred->repeats() && !inferred->wildcard) {
      mistakes_.add(contributions[0].span, "an attribute takes one value, and this can give several",
                    "use an aggregate such as First or Join");
    }
    pending.element = inferred;
  }

  const Element& element = *pending.element;
  Child result{&element};
  if (contributions.size() > 1 && !element.repeats()) {
    result.productions.push_back(shared(*parent.body, std::move(contributions), element, inferred));
  } else if (contributions.size() == 1 || inferred == nullptr) {
    for (Contribution& each : contributions) result.productions.push_back(alone(std::move(each), element, inferred));
  } else {
    // The element's shape is that of all its statements together, so they are checked twice.
    const std::size_t warnings = program_.warnings.size();
    std::vector<const Content*> shapes;
    for (const Contribution& each : contributions) {
      alone(each, element, inferred);
      shapes.push_back(inferred->content);
    }
    inferred->content = inferred_->merged(shapes);
    InferredOutput* const suspended = std::exchange(inferred_, nullptr);
    for (Contribution& each : contributions) result.productions.push_back(alone(std::move(each), element, nullptr));
    inferred_ = suspended;
    program_.warnings.resize(warnings);
  }
  if (inferred != nullptr && inferred->attribute && inferred->content != nullptr &&
      (inferred->content->type == Type::None || !inferred->content->children.empty())) {
    mistakes_.add(pending.name.span, "an attribute takes a value, and holds no elements", "leave the `@` out");
  }
  return result;
}

// Checks the statement's `for` or `when`, if they belong to this element.
void StatementChecker::prepare(Contribution& contribution, bool mayRepeat) {
  if (contribution.isValue() || !contribution.arrives()) return;
  const Statement& statement = *contribution.statement;
  Scope& scope = contribution.scope;
  if (statement.condition) {
    contribution.keptBy = expressions_.condition(*statement.condition, scope);
  } else if (!statement.loop) {
    return;
  } else if (scope.outermost && !mayRepeat && isFixedPath(*contribution.value) && onlyMoves(*statement.loop)) {
    // With no loop made of it, the loops inside can still be streamed.
    scope.current = contribution.value;
    if (statement.loop->variable) scope.variables.push_back({statement.loop->variable->text, scope.current});
    contribution.keptBy = scope.current->kind == Term::Kind::Root
                              ? terms_.constant(statement.span, Value::ofBoolean(true))
                              : terms_.exists(scope.current);
    if (statement.loop->where) {
      contribution.keptBy = terms_.both(contribution.keptBy, expressions_.condition(*statement.loop->where, scope));
    }
  } else {
    contribution.loop = expressions_.loop(*statement.loop, contribution.value, scope, contribution.earlier);
    return;
  }
  contribution.guard = terms_.both(contribution.guard, contribution.keptBy);
}

// Turns a right side with several values into a loop with one value for each turn.
void StatementChecker::startLoop(Contribution& contribution) {
  const Term* values = contribution.value;
  if (values->kind == Term::Kind::For && !values->operands[0]->shape.many) {
    contribution.loop = values->loop;
    contribution.value = values->operands[0];
    contribution.scope.outermost = false;
  } else {
    contribution.loop = expressions_.plainLoop(values, contribution.span, contribution.scope);
    contribution.value = contribution.scope.current;
  }
}

Production StatementChecker::alone(Contribution contribution, const Element& element, Element* inferred) {
  if (contribution.isValue() && contribution.value != terms_.invalid()) {
    const Term* value = contribution.value;
    if (element.repeats() && (value->shape.many || (contribution.scope.outermost && isFixedPath(*value)))) {
      startLoop(contribution);
    } else if (value->shape.many && contribution.like != nullptr) {  // `*` finds out from the data
      contribution.value = terms_.make(Term::Kind::Only, value->span, {.reaches = value->shape.reaches}, {value});
    }
  } else if (contribution.loop != nullptr && !element.repeats() && repeats(*contribution.loop) &&
             !narrows(*contribution.loop)) {
    mistakes_.add(contribution.loop->span,
                  "this loop can have several turns, but `" + element.name + "` occurs only once",
                  "make it `0..*` in the output structure, or pick one with `where` or `limit 1`");
  }
  Production production{.span = contribution.span,
                        .guard = std::exchange(contribution.guard, nullptr),
                        .loop = contribution.loop,
                        .star = contribution.statement == nullptr};
  if (contribution.isValue()) {
    fillWithValue(production, std::move(contribution), element, inferred);
  } else {
    fillWithBody(production, std::move(contribution), element, inferred);
  }
  return production;
}

void StatementChecker::fillWithValue(Production& production, Contribution contribution, const Element& element,
                                     Element* inferred) {
  constexpr std::size_t kDeepestFixedCopy = 12;
  constexpr std::size_t kMostFixedCopies = 300;
  const Term* value = contribution.value;
  const Content* input = value->shape.isElement() ? value->shape.reaches[0]->element->content : nullptr;
  const bool byStar = contribution.like != nullptr;
  const bool copies = input != nullptr && (byStar || input->type == Type::None || input->type == Type::Any ||
                                           (inferred == nullptr && !element.content->children.empty()));
  if (copies && contribution.scope.outermost && isFixedPath(*value) && input->type == Type::None && holdsLoop(*input) &&
      fixedCopyDepth_ < kDeepestFixedCopy && fixedCopies_ < kMostFixedCopies &&
      (inferred != nullptr || element.content->type == Type::None)) {
    // Spelled out, so that the loops inside can be streamed.
    ++fixedCopies_;
    ++fixedCopyDepth_;
    fillWithBody(production, std::move(contribution), element, inferred);
    --fixedCopyDepth_;
    if (inferred != nullptr) inferred_->keepList(*inferred, *input);
    return;
  }
  if (copies) {
    if (inferred != nullptr) inferred->content = inferred_->contentLike(*input);
    return copier_.fill(production, terms_.single(value), element, !byStar);
  }
  if (inferred == nullptr && !element.content->children.empty() && value->shape.type != Type::None) {
    return fillWithBody(production, std::move(contribution), element, nullptr);
  }
  production.value = terms_.one(value, Wants::Anything);
  if (inferred != nullptr) {
    const Type type = production.value->shape.type;
    inferred->content = inferred_->leafContent(type == Type::None ? Type::String : type);
  }
  checkFits(*production.value, element);
}

void StatementChecker::fillWithBody(Production& production, Contribution contribution, const Element& element,
                                    Element* inferred) {
  const Slot firstSlot = program_.slotCount;
  const bool closes = contribution.block != nullptr && !contribution.isValue() && contribution.arrives();
  if (closes) {
    ClosedScope closed = closeScope(terms_, contribution.scope, contribution.block->counts);
    for (const OpenBody& each : open_) {
      if (each.statement != contribution.statement || !alike(each.bindings, closed.bindings)) continue;
      if (inferred == nullptr && each.body->content != element.content) continue;
      if (inferred != nullptr) inferred->content = each.body->content;
      production.body = each.body;
      production.bindings = rebind(each.bindings, closed.bindings, contribution.block->climbs);
      return;
    }
    contribution.scope = std::move(closed.scope);
    production.bindings = std::move(closed.bindings);
  }
  Draft draft = startBody(element, inferred);
  if (contribution.keptBy != nullptr || (contribution.loop != nullptr && contribution.arrives())) {
    draft.body->keptBy = terms_.constant(production.span, Value::ofBoolean(true));
  }
  // Children are checked after the blocks that name them have been left, so the depth is counted here too.
  const std::size_t depth = std::exchange(blockDepth_, blockDepth_ + (contribution.block != nullptr ? 1 : 0));
  if (closes) open_.push_back({contribution.statement, production.bindings, draft.body});
  contribution.loop = nullptr;
  contribution.keptBy = nullptr;
  addContribution(draft, std::move(contribution));
  const Term* original = finishBody(draft);
  if (closes) open_.pop_back();
  blockDepth_ = depth;
  draft.body->firstSlot = firstSlot;
  draft.body->endSlot = program_.slotCount;
  production.body = draft.body;
  production.original = closes ? nullptr : original;
}

Production StatementChecker::shared(Body& parent, std::vector<Contribution> contributions, const Element& element,
                                    Element* inferred) {
  Draft draft = startBody(element, inferred);
  Production production{.span = contributions[0].span, .body = draft.body};
  const std::size_t depth = blockDepth_;
  for (Contribution& each : contributions) {
    if (each.block != nullptr) blockDepth_ = depth + 1;
    if (each.loop != nullptr) {
      Term* picked = terms_.make(Term::Kind::Local, each.span, {.type = Type::Boolean});
      picked->slot = terms_.makeSlot();
      picked->name = "(the loop has a turn)";
      picked->readsData = each.loop->source->readsData;
      parent.actions.push_back({.kind = Action::Kind::Pick,
                                .span = each.span,
                                .guard = each.guard,
                                .slot = picked->slot,
                                .loop = each.loop});
      each.guard = each.keptBy = picked;
    }
    production.guard = &each == contributions.data() ? each.guard : terms_.either(production.guard, each.guard);
    if (each.keptBy != nullptr) {
      draft.body->keptBy = draft.body->keptBy == nullptr ? each.guard : terms_.either(draft.body->keptBy, each.guard);
    }
    each.loop = nullptr;
    each.keptBy = nullptr;
    addContribution(draft, std::move(each));
  }
  finishBody(draft);
  blockDepth_ = depth;
  return production;
}

void StatementChecker::checkFits(const Term& value, const Element& element) {
  const Type from = value.shape.type;
  const Type to = element.content->type;
  if (&value == terms_.invalid() || from == Type::None) return;
  if (to == Type::None) {
    const std::vector<const Element*>& children = element.content->children;
    mistakes_.add(value.span, "`" + element.name + "` only holds other elements, so it cannot take a value",
                  children.empty()
                      ? "give it a type in the output structure"
                      : "name one of its children, such as `" + element.name + '/' + children[0]->name + "`");
  } else if (from > Type::String && to > Type::String && isTemporal(from) != isTemporal(to)) {
    mistakes_.add(value.span, "this is of type " + std::string(typeName(from)) + ", but `" + element.name +
                                  "` is of type " + std::string(typeName(to)));
  }
}

}  // namespace graft::core
