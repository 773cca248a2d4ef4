
#include <algorithm>
#include <format>

#include "maps/expression_checker.h"

namespace graft::core {

bool ExpressionChecker::mayExpand(Span call, std::size_t depth) {
  constexpr std::size_t kDeepest = 100;
  constexpr std::size_t kMostTerms = 1'000'000;
  if (depth < kDeepest && program_.terms.size() + program_.bodies.size() < kMostTerms) return true;
  if (depth < kDeepest) {
    mistakes_.add(call, "the map has more than 1,000,000 terms once its functions and blocks are spelled out");
  } else {
    mistakes_.add(call, std::format("calls are nested more than {} deep here", kDeepest),
                  "a block may call itself only from inside an output element that one statement alone fills");
  }
  return false;
}

const RoutineFacts* ExpressionChecker::routine(const Word& name, std::size_t argumentCount, bool block) {
  std::optional<Diagnostic> mistake = mistakeInCall({&name, argumentCount, block}, program_.functions, routines_);
  if (!mistake) return &routines_.at(name.text);
  mistakes_.add(std::move(*mistake));
  return nullptr;
}

const Term* ExpressionChecker::call(const Expr& expr, const Scope& scope) {
  if (const Function* function = program_.functions.find(expr.word.text)) return builtIn(*function, expr, scope);
  if (const RoutineFacts* facts = routine(expr.word, expr.arguments.size(), false)) return invoke(*facts, expr, scope);
  for (const Expr& argument : expr.arguments) check(argument, scope);
  return terms.invalid();
}

const Term* ExpressionChecker::builtIn(const Function& function, const Expr& expr, const Scope& scope) {
  const std::size_t count = expr.arguments.size();
  if (std::optional<Diagnostic> mistake = mistakeInCall({&expr.word, count}, program_.functions, routines_)) {
    mistakes_.add(std::move(*mistake));
    return terms.invalid();
  }
  std::vector<const Term*> operands;
  for (std::size_t i = 0; i < count; ++i) {
    const Parameter& parameter = *function.parameterAt(i);
    const Term* operand = check(expr.arguments[i], scope);
    if ((function.name == "First" || function.name == "Last") && isContainer(operand->shape)) {
      return endElement(operand, function.name == "Last", expr.span, scope);
    }
    if (parameter.wants == Wants::Element && !operand->shape.isElement() && operand->shape.type != Type::None &&
        operand != terms.invalid()) {
      return terms.mistake(expr.arguments[i].span,
                           function.name + " takes an element of the input, and this is a value",
                           "give it a path; to use the element of a loop further out, name that with `as $v`");
    }
    operand = terms.convert(operand, parameter.wants);
    if (!parameter.several) operand = terms.single(operand);
    if (i == 0 && function.accumulate && operand->shape.many && operand->kind != Term::Kind::For &&
        operand->kind != Term::Kind::Items && dependencies_.of(*operand).onRun) {
      Scope inner = scope;  // only a loop can be streamed
      const Loop* values = startLoop(operand, operand->span, inner);
      operand = terms.forEach(values, inner.current, operand->span);
    }
    operands.push_back(operand);
  }
  if (count == 0 && !function.parameters.empty() && function.parameters[0].wants == Wants::Element &&
      scope.current != terms.invalid()) {
    operands.push_back(scope.current);
  }
  if (std::ranges::contains(operands, terms.invalid())) return terms.invalid();

  if (function.name == "Constant") return operands[0];
  if (function.name == "Distinct") return distinct(operands[0], expr.span);
  if (function.name == "LoopIndex") {
    const Term* index = loopIndexOf(terms, scope);
    if (index == nullptr) {
      return terms.mistake(expr.span, "LoopIndex() is outside any loop",
                           "it counts after filtering and sorting; to filter by a count, use `carry`");
    }
    Term* placed = terms.local(index->slot, index, index->name);
    placed->span = expr.span;
    return placed;
  }
  std::vector<Argument> arguments;
  for (const Term* operand : operands) {
    arguments.push_back({.type = operand->shape.type});
    if (operand->kind == Term::Kind::Constant) arguments.back().constant = operand->value;
  }
  try {
    Term* term = terms.make(Term::Kind::Call, expr.span,
                            {.type = function.check(arguments), .many = function.givesSeveral}, std::move(operands));
    term->function = &function;
    return term;
  } catch (const Error& error) {
    return terms.mistake(expr.span, error.diagnostics[0].message, error.diagnostics[0].hint);
  }
}

// First and Last of elements that have no value give the element.
const Term* ExpressionChecker::endElement(const Term* items, bool last, Span span, const Scope& scope) {
  const Shape shape{.type = items->shape.type, .reaches = items->shape.reaches};
  if (last) {
    const Term* count = terms.call("Count", span, Type::Int64, {terms.convert(items, Wants::Presence)});
    return terms.make(Term::Kind::Nth, span, shape, {items, count});
  }
  Scope inner = scope;
  Loop* loop = startLoop(items, span, inner);
  loop->limit = terms.constant(span, Value::ofInteger(1));
  Term* first = terms.forEach(loop, inner.current, span);
  first->shape = shape;
  return first;
}

const Term* ExpressionChecker::distinct(const Term* values, Span span) {
  Scope inner;
  Loop* loop = startLoop(terms.read(values), span, inner);
  loop->where = terms.call("Not", span, Type::Boolean, {terms.call("IsNull", span, Type::Boolean, {inner.current})});
  loop->distinctBy = {inner.current};
  Term* term = terms.forEach(loop, inner.current, span);
  term->shape.narrowed = false;
  return term;
}

const Term* ExpressionChecker::invoke(const RoutineFacts& facts, const Expr& expr, const Scope& scope) {
  if (!mayExpand(expr.word.span, depth_)) return terms.invalid();
  Scope inner = scope;
  inner.variables.clear();
  inner.outermost = false;
  Routine& routine = program_.routines.emplace_back(Routine{.name = facts.syntax->name.text});
  std::vector<const Term*> operands;
  for (std::size_t i = 0; i < expr.arguments.size(); ++i) {
    const Term* argument = check(expr.arguments[i], scope);
    const Word& name = facts.syntax->parameters[i];
    if (argument == terms.invalid()) return argument;
    if (facts.recursive || (scope.outermost && (argument->shape.many || argument->shape.isElement()))) {
      inner.variables.push_back({name.text, argument});
    } else if (const std::optional<Binding> binding = declare(inner, name, argument)) {
      routine.parameters.push_back(binding->slot);
      operands.push_back(binding->value);
    }
  }
  ++depth_;
  const Term* value = facts.recursive ? invokeRecursive(facts, inner, expr.span) : check(*facts.syntax->value, inner);
  --depth_;
  if (facts.recursive || value == terms.invalid()) return value;
  routine.value = value;
  Term* term = terms.make(Term::Kind::Invoke, expr.span, value->shape, std::move(operands));
  term->routine = &routine;
  term->readsData = term->readsData || value->readsData;
  return term;
}

// A recursive function gives one plain value, whose type is known only when it runs.
const Term* ExpressionChecker::invokeRecursive(const RoutineFacts& facts, const Scope& inner, Span span) {
  const Slot firstSlot = program_.slotCount;
  ClosedScope closed = closeScope(terms, inner, facts.counts);
  const auto like = std::ranges::find_if(open_, [&](const OpenRoutine& each) {
    return each.syntax == facts.syntax && alike(each.bindings, closed.bindings);
  });
  Routine* routine = like == open_.end() ? nullptr : like->routine;
  if (routine != nullptr) {
    closed.bindings = rebind(like->bindings, closed.bindings, facts.climbs);
  } else {
    routine = &program_.routines.emplace_back(
        Routine{.name = facts.syntax->name.text, .firstSlot = firstSlot, .recursive = true});
    for (const Binding& binding : closed.bindings) routine->parameters.push_back(binding.slot);
    open_.push_back({facts.syntax, closed.bindings, routine});
    routine->value = terms.one(check(*facts.syntax->value, closed.scope), Wants::Anything);
    open_.pop_back();
    routine->endSlot = program_.slotCount;
  }
  std::vector<const Term*> operands;
  operands.reserve(closed.bindings.size());
  for (const Binding& binding : closed.bindings) operands.push_back(binding.value);
  Term* term = terms.make(Term::Kind::Invoke, span, {}, std::move(operands));
  term->routine = routine;
  return term;
}

}  // namespace graft::core
