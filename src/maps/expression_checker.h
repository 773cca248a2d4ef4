// Turns expressions and loops into terms. Its parts are in check_expressions.cpp, check_paths.cpp, check_calls.cpp
// and check_loops.cpp.
#pragma once

#include <string>
#include <vector>

#include "maps/routines.h"
#include "maps/scope.h"
#include "maps/walk.h"

namespace graft::core {

// A loop that an `otherwise` may look back on.
struct EarlierLoop {
  const LoopSyntax* syntax = nullptr;
  Scope scope;
  const Term* source = nullptr;
};

class ExpressionChecker {
 public:
  ExpressionChecker(Program& program, Mistakes& mistakes, RoutineTable routines);

  // The scope at the top of a map.
  Scope top();
  void addGlobal(const Word& name, const Term* term);

  const Term* check(const Expr& expr, const Scope& scope);
  const Term* condition(const Expr& expr, const Scope& scope);
  // The children of `from` among `elements`; a repeating one below a root starts a Records term.
  const Term* step(const Term* from, const std::vector<const Element*>& elements, Span span);

  // Makes the loop and changes `scope` to that of its body. `earlier` are the loops before it in its block.
  Loop* loop(const LoopSyntax& syntax, const Term* source, Scope& scope, const std::vector<EarlierLoop>& earlier = {});
  // A loop with no clauses.
  Loop* plainLoop(const Term* source, Span span, Scope& scope);

  // The routine that a call names, with the right number of arguments; else null, with a mistake.
  const RoutineFacts* routine(const Word& name, std::size_t argumentCount, bool block);
  // Adds a variable for `value`. Unless it can stand for the term itself, the result says what to store where.
  std::optional<Binding> declare(Scope& scope, const Word& name, const Term* value);
  // False, with a mistake, once calls have been spelled out too deep or too often.
  bool mayExpand(Span call, std::size_t depth);

  TermMaker terms;

 private:
  struct OpenRoutine {
    const RoutineSyntax* syntax;
    std::vector<Binding> bindings;
    Routine* routine;
  };

  const Term* number(const Expr& expr);
  const Term* call(const Expr& expr, const Scope& scope);
  const Term* builtIn(const Function& function, const Expr& expr, const Scope& scope);
  const Term* endElement(const Term* items, bool last, Span span, const Scope& scope);
  const Term* distinct(const Term* values, Span span);
  const Term* invoke(const RoutineFacts& facts, const Expr& expr, const Scope& scope);
  const Term* invokeRecursive(const RoutineFacts& facts, const Scope& inner, Span span);

  const Variable* variable(const std::string& name, const Scope& scope) const;
  const Term* path(const Expr& expr, const Scope& scope);
  const Term* pathStep(const Term* from, const StepSyntax& step, Span span, const Scope& scope);
  const Term* root(Slot slot, Span span, Reach* reach);
  const Term* fromRoot(Slot slot, const Reach& target, Reach* tree, Span span);
  const Term* records(const Term* fixed, const Reach& target, Span span);
  const Term* parent(const Term* from, Span span, const Scope& scope);
  const Term* named(const Term* from, const Word& name, Span span, const Scope& scope);
  const Term* descendants(const Term* from, const Word& name, Span span);
  const Term* select(const Term* items, const Expr& expr, Span span, const Scope& scope);
  const Term* asCondition(const Term* term);

  Loop* startLoop(const Term* source, Span span, Scope& scope);
  void joinsAndFilter(const LoopSyntax& syntax, Loop& loop, Scope& scope);
  void otherwise(const LoopSyntax& syntax, Loop& loop, const Term* item, const std::vector<EarlierLoop>& earlier);
  void laterClauses(const LoopSyntax& syntax, Loop& loop, const Scope& outer, Scope& scope);
  Equalities equalities(const Term* condition, Slot candidate);

  Program& program_;
  Mistakes& mistakes_;
  RoutineTable routines_;
  Dependencies dependencies_;
  std::vector<Variable> globals_;
  std::vector<OpenRoutine> open_;
  std::size_t depth_ = 0;
};

// The children that a name in a map means: the one with that name, else those with that local name.
std::vector<const Element*> childrenNamed(const Content& content, const std::string& name);
// The mistake of a name that is not among `parent`'s children, or is there under several prefixes.
Diagnostic noSuchChild(const Element& parent, const Word& name);

}  // namespace graft::core
