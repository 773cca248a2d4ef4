// Turns statements into bodies. check_statements.cpp sorts a body's statements by the child that they fill, and
// check_children.cpp makes each child's productions.
#pragma once

#include <optional>
#include <vector>

#include "maps/copies.h"
#include "maps/expression_checker.h"
#include "maps/inferred_output.h"

namespace graft::core {

class StatementChecker {
 public:
  // `inferred` is null if the output has a structure.
  StatementChecker(Program& program, Mistakes& mistakes, ExpressionChecker& expressions, InferredOutput* inferred);

  Production root(const Element& element, const std::vector<Statement>& statements);

 private:
  // What one statement, or a `*`, gives to one output element.
  struct Contribution {
    const Statement* statement = nullptr;
    std::size_t depth = 0;  // how many steps of the statement's target lead to this element
    Span span;
    Scope scope;
    const Term* guard = nullptr;
    std::vector<EarlierLoop> earlier;
    const Term* value = nullptr;    // the right side, the loop's source, or what `*` found
    const Element* like = nullptr;  // the input element that `*` found
    const Loop* loop = nullptr;
    const Term* keptBy = nullptr;
    const RoutineFacts* block = nullptr;  // the recursive block that it stands in

    bool arrives() const { return statement == nullptr || depth == statement->target.size(); }
    bool isValue() const { return arrives() && (statement == nullptr || statement->kind == Statement::Kind::Value); }
  };
  struct PendingChild {
    Word name;
    const Element* element = nullptr;  // null until an inferred one is made
    std::vector<Contribution> contributions;
  };
  struct Star {
    Contribution from;
    std::size_t position = 0;
    bool attributesOnly = false;
  };
  // A body whose statements are being sorted.
  struct Draft {
    const Element* element = nullptr;
    Body* body = nullptr;
    Content* inferred = nullptr;
    std::vector<PendingChild> children;
    std::vector<Star> stars;
  };
  struct OpenBody {
    const Statement* statement;
    std::vector<Binding> bindings;
    const Body* body;
  };

  Draft startBody(const Element& element, Element* inferred);
  void addStatements(Draft& draft, const std::vector<Statement>& statements, Contribution where);
  void addBlock(Draft& draft, const Statement& call, const Contribution& where);
  void addVariable(Draft& draft, Contribution& where, const Word& name, const Term* value, Span span);
  void addContribution(Draft& draft, Contribution contribution);
  void addToChild(Draft& draft, Contribution contribution);
  void addText(Draft& draft, const Contribution& from, const Term* value);
  void addStar(Draft& draft, const Star& star, std::size_t& added);
  const Term* finishBody(Draft& draft);

  Child child(Draft& parent, PendingChild& pending);
  void prepare(Contribution& contribution, bool mayRepeat);
  void startLoop(Contribution& contribution);
  Production alone(Contribution contribution, const Element& element, Element* inferred);
  Production shared(Body& parent, std::vector<Contribution> contributions, const Element& element, Element* inferred);
  void fillWithValue(Production& production, Contribution contribution, const Element& element, Element* inferred);
  void fillWithBody(Production& production, Contribution contribution, const Element& element, Element* inferred);
  void checkFits(const Term& value, const Element& element);

  Program& program_;
  Mistakes& mistakes_;
  ExpressionChecker& expressions_;
  TermMaker& terms_;
  InferredOutput* inferred_;
  Copier copier_;
  std::vector<OpenBody> open_;
  std::size_t blockDepth_ = 0;
  std::size_t fixedCopyDepth_ = 0;
  std::size_t fixedCopies_ = 0;
};

}  // namespace graft::core
