// Reads expressions and loops, for maps and jobs.
#pragma once

#include "syntax/parser.h"

namespace graft::core {

class ExpressionParser : public Parser {
 public:
  using Parser::Parser;

  // An expression with no loop of its own.
  Expr parseExpression();
  // A whole right side: `EXPR` or `EXPR for LOOP`.
  Expr parseValue() { return parseValue(false); }
  // The loop that starts at the next word, `for`.
  LoopSyntax parseLoop() { return parseLoop(false); }
  // `(value, ...)`
  std::vector<Expr> parseArguments();

 private:
  Expr parseValue(bool inArgument);
  Expr parseOperators(int loosest);
  void checkDivision();
  Expr parseUnary(int loosest);
  Expr parsePrimary();
  Expr parseCall();
  Expr parsePath();
  StepSyntax parseStep(bool descendant);
  void parseConditions(StepSyntax& step);

  LoopSyntax parseLoop(bool inArgument);
  JoinSyntax parseJoin();
  std::vector<SortKeySyntax> parseKeys(bool inArgument, bool sorting);
  std::vector<Expr> parsePlainKeys(bool inArgument);
};

// How tightly the token binds as a binary operator, from 1; 0 if it is none.
int precedenceOf(const Token& token);
// Whether the token is a keyword that starts one of a loop's clauses.
bool startsClause(const Token& token);

}  // namespace graft::core
