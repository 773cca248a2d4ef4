#include <algorithm>

#include "maps/expression_checker.h"
#include "values/compare.h"

namespace graft::core {
namespace {

bool isCallOf(const Term& term, std::string_view name) {
  return term.function != nullptr && term.function->name == name;
}

void splitConjunction(const Term* term, std::vector<const Term*>& parts) {
  if (!isCallOf(*term, "And")) return parts.push_back(term);
  for (const Term* operand : term->operands) splitConjunction(operand, parts);
}

bool sameSource(const EarlierLoop& earlier, const LoopSyntax& syntax, const Term& source) {
  if (earlier.syntax->source.span.text() == syntax.source.span.text()) return true;
  const Term& other = *earlier.source;
  return source.kind == Term::Kind::Records && other.kind == Term::Kind::Records &&
         pathOf(*source.shape.reaches[0]) == pathOf(*other.shape.reaches[0]);
}

}  // namespace

// Makes the item the current element. LoopIndex still means the loop around it.
Loop* ExpressionChecker::startLoop(const Term* source, Span span, Scope& scope) {
  Loop* loop = terms.makeLoop(span, source);
  if (source->kind == Term::Kind::For && source->operands[0]->slot == source->loop->item) {
    loop->restored = source->loop->restored;  // `$group[...]`
  }
  for (const Variable& each : scope.variables) {
    if (!each.members.empty() && source->kind == Term::Kind::Items &&
        source->operands[0]->slot == each.term->operands[0]->slot) {
      loop->restored = each.members;
    }
  }
  loop->variables.insert(loop->variables.end(), loop->restored.begin(), loop->restored.end());
  scope.current = source == terms.invalid() ? source : terms.local(loop->item, source, ".");
  scope.outermost = false;
  if (scope.rootSlot == kNoSlot && source->shape.isElement() && source->shape.reaches[0]->lookup < 0) {
    scope.rootSlot = loop->item;
  }
  return loop;
}

Loop* ExpressionChecker::plainLoop(const Term* source, Span span, Scope& scope) {
  if (isFixedPath(*source) && scope.outermost) source = records(source, *source->shape.reaches[0], source->span);
  return scope.loop = startLoop(source, span, scope);
}

Loop* ExpressionChecker::loop(const LoopSyntax& syntax, const Term* source, Scope& scope,
                              const std::vector<EarlierLoop>& earlier) {
  const Scope outer = scope;
  Loop* loop = plainLoop(source, syntax.span, scope);
  scope.loop = outer.loop;
  if (syntax.otherwise) otherwise(syntax, *loop, scope.current, earlier);
  joinsAndFilter(syntax, *loop, scope);
  laterClauses(syntax, *loop, outer, scope);
  return scope.loop = loop;
}

void ExpressionChecker::joinsAndFilter(const LoopSyntax& syntax, Loop& loop, Scope& scope) {
  const auto name = [&](const Word& word, Slot slot, const Term* source) {
    scope.variables.push_back(
        {word.text, source == terms.invalid() ? source : terms.local(slot, source, '$' + word.text)});
  };
  if (syntax.variable) name(*syntax.variable, loop.item, loop.source);
  for (const JoinSyntax& written : syntax.joins) {
    Join join{.span = written.span, .kind = written.kind, .matches = written.matches};
    join.source = check(written.source, scope);
    join.slot = terms.makeSlot();
    name(written.variable, join.slot, join.source);
    if (written.on) {
      join.on = condition(*written.on, scope);
      join.equalities = equalities(join.on, join.slot);
    }
    loop.variables.push_back(join.slot);
    loop.joins.push_back(std::move(join));
  }
  if (!syntax.where) return;
  loop.where = condition(*syntax.where, scope);
  if (loop.joins.empty() && loop.restored.empty()) loop.equalities = equalities(loop.where, loop.item);
}

void ExpressionChecker::otherwise(const LoopSyntax& syntax, Loop& loop, const Term* item,
                                  const std::vector<EarlierLoop>& earlier) {
  for (const EarlierLoop& each : earlier) {
    if (!sameSource(each, syntax, *loop.source)) continue;
    LoopSyntax kept = *each.syntax;
    const bool regroups = !kept.groupBy.empty();
    if ((kept.limit && (regroups || !kept.sortBy.empty())) || (regroups && !kept.distinctBy.empty())) {
      mistakes_.add(*syntax.otherwise,
                    "`otherwise` cannot follow a loop that drops items after grouping or sorting, as the one at " +
                        toString(kept.span.place()) + " does",
                    "give this loop the opposite `where`");
    }
    // Only what decides whether an item is kept is evaluated again.
    if (kept.distinctBy.empty()) kept.carries.clear();
    kept.groupBy.clear();
    kept.sortBy.clear();
    for (JoinSyntax& join : kept.joins) join.kind = join.kind == JoinKind::Full ? JoinKind::Left : join.kind;
    Scope scope = each.scope;
    Loop* again = startLoop(item, kept.span, scope);
    if (kept.otherwise) again->otherwise = loop.otherwise;
    joinsAndFilter(kept, *again, scope);
    laterClauses(kept, *again, each.scope, scope);
    loop.otherwise.push_back(again);
  }
  if (loop.otherwise.empty() && loop.source != terms.invalid()) {
    mistakes_.add(*syntax.otherwise, "no earlier loop in this block goes over `" +
                                         std::string(syntax.source.span.text()) + "`, so `otherwise` has no meaning");
  }
}

void ExpressionChecker::laterClauses(const LoopSyntax& syntax, Loop& loop, const Scope& outer, Scope& scope) {
  const auto key = [&](const Expr& expr) { return terms.one(check(expr, scope), Wants::Anything); };
  std::vector<Term*> carried;
  for (const CarrySyntax& carry : syntax.carries) {
    const Term* start = terms.one(check(carry.start, outer), Wants::Anything);
    loop.carries.push_back({terms.makeSlot(), start});
    loop.variables.push_back(loop.carries.back().slot);
    carried.push_back(terms.local(loop.carries.back().slot, start, '$' + carry.variable.text));
    carried.back()->shape.type = Type::Any;
    carried.back()->readsData = loop.source->readsData;
    scope.variables.push_back({carry.variable.text, carried.back()});
  }
  for (std::size_t i = 0; i < carried.size(); ++i) loop.carries[i].next = key(syntax.carries[i].next);
  // After its first step a carried value has the type of that step.
  for (std::size_t i = 0; i < carried.size(); ++i) {
    Term* settled = terms.local(loop.carries[i].slot, loop.carries[i].next, carried[i]->name);
    settled->readsData = carried[i]->readsData;
    scope.variables[scope.variables.size() - carried.size() + i].term = settled;
  }

  for (const Expr& each : syntax.groupBy) loop.groupBy.push_back(key(each));
  if (!loop.groupBy.empty()) {
    loop.adjacent = syntax.adjacent;
    loop.group = terms.makeSlot();
    Shape shape{.type = loop.source->shape.type, .reaches = loop.source->shape.reaches, .many = true};
    const Term* members = terms.make(Term::Kind::Items, syntax.span, std::move(shape), {loop.source});
    const bool valid = loop.source != terms.invalid();
    scope.variables.push_back({"group", valid ? stored(terms, loop.group, members, "$group") : terms.invalid(),
                               valid ? loop.variables : std::vector<Slot>()});
  }
  for (const Expr& each : syntax.distinctBy) loop.distinctBy.push_back(key(each));
  for (const SortKeySyntax& each : syntax.sortBy) loop.sortBy.push_back({key(each.key), each.descending});
  if (syntax.limit) loop.limit = terms.one(check(*syntax.limit, outer), Wants::Integer);
}

Equalities ExpressionChecker::equalities(const Term* condition, Slot candidate) {
  const auto isKey = [&](const Term* term) {
    const Dependence& needs = dependencies_.of(*term);
    return !needs.onHost && needs.reads(candidate) &&
           std::ranges::all_of(needs.anchors, [&](const Anchor& anchor) { return anchor.slot == candidate; });
  };
  std::vector<const Term*> parts;
  splitConjunction(condition, parts);
  Equalities result;
  for (const Term* part : parts) {
    bool served = false;
    for (std::size_t side = 0; side < 2 && !served && isCallOf(*part, "Equal"); ++side) {
      const Term* key = part->operands[side];
      const Term* probe = part->operands[1 - side];
      served = isKey(key) && !dependencies_.of(*probe).reads(candidate);
      if (!served) continue;
      result.keys.push_back(key);
      result.probes.push_back(probe);
      if (keyType(key->shape.type, probe->shape.type) == Type::Any) result.rest = terms.both(result.rest, part);
    }
    if (!served) result.rest = terms.both(result.rest, part);
  }
  return result;
}

}  // namespace graft::core
