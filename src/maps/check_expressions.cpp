#include "maps/expression_checker.h"

namespace graft::core {

ExpressionChecker::ExpressionChecker(Program& program, Mistakes& mistakes, RoutineTable routines)
    : terms(program, mistakes), program_(program), mistakes_(mistakes), routines_(std::move(routines)) {}

Scope ExpressionChecker::top() {
  return {.current =
              root(kNoSlot, program_.syntax.input ? program_.syntax.input->word.span : Span(), program_.outside)};
}

void ExpressionChecker::addGlobal(const Word& name, const Term* term) {
  if (variable(name.text, {}) != nullptr) mistakes_.add(name.span, "`$" + name.text + "` is already defined");
  globals_.push_back({name.text, term});
}

std::optional<Binding> ExpressionChecker::declare(Scope& scope, const Word& name, const Term* value) {
  if (scope.outermost || value->kind == Term::Kind::Constant || value->kind == Term::Kind::Parameter) {
    scope.variables.push_back({name.text, value});
    return std::nullopt;
  }
  const Slot slot = terms.makeSlot();
  scope.variables.push_back({name.text, stored(terms, slot, value, '$' + name.text)});
  return Binding{slot, storable(terms, value)};
}

const Term* ExpressionChecker::check(const Expr& expr, const Scope& scope) {
  switch (expr.kind) {
    case Expr::Kind::Invalid:
      break;
    case Expr::Kind::Text:
      return terms.text(expr.span, expr.word.text);
    case Expr::Kind::Number:
      return number(expr);
    case Expr::Kind::True:
    case Expr::Kind::False:
      return terms.constant(expr.span, Value::ofBoolean(expr.kind == Expr::Kind::True));
    case Expr::Kind::Null:
      return terms.constant(expr.span, Value::null());
    case Expr::Kind::Path:
      return path(expr, scope);
    case Expr::Kind::Call:
      return call(expr, scope);
    case Expr::Kind::For: {
      Scope inner = scope;
      const Loop* made = loop(*expr.loop, check(expr.loop->source, scope), inner);
      const Term* value = check(expr.arguments[0], inner);
      return value == terms.invalid() ? value : terms.forEach(made, value, expr.span);
    }
  }
  return terms.invalid();
}

const Term* ExpressionChecker::number(const Expr& expr) {
  try {
    return terms.constant(expr.span, toNumber(Value::ofText(expr.word.text)));
  } catch (const Error& error) {
    return terms.mistake(expr.span, error.diagnostics[0].message, error.diagnostics[0].hint);
  }
}

const Term* ExpressionChecker::asCondition(const Term* term) {
  return isContainer(term->shape) ? terms.exists(term) : terms.one(term, Wants::Boolean);
}

const Term* ExpressionChecker::condition(const Expr& expr, const Scope& scope) {
  return asCondition(check(expr, scope));
}

}  // namespace graft::core
