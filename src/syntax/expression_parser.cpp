#include "syntax/expression_parser.h"

#include <algorithm>
#include <array>
#include <format>

namespace graft::core {
namespace {

using Kind = Token::Kind;
using Axis = StepSyntax::Axis;

enum Precedence { kOr = 1, kAnd, kNot, kComparison, kConcat, kSum, kProduct, kSign };

struct Operator {
  std::string_view spelling;
  std::string_view function;
  int precedence;
};

constexpr std::array<Operator, 14> kOperators = {{
    {"or", "Or", kOr},
    {"and", "And", kAnd},
    {"==", "Equal", kComparison},
    {"!=", "NotEqual", kComparison},
    {"<", "Lesser", kComparison},
    {"<=", "LesserOrEqual", kComparison},
    {">", "Greater", kComparison},
    {">=", "GreaterOrEqual", kComparison},
    {"&", "Concat", kConcat},
    {"+", "Add", kSum},
    {"-", "Subtract", kSum},
    {"*", "Multiply", kProduct},
    {"/", "Divide", kProduct},
    {"%", "Modulus", kProduct},
}};

constexpr const char* kDivisionHint = "division takes a space on each side, `a / b`, and a path has none, `a/b`";

const Operator* operatorOf(const Token& token) {
  for (const Operator& each : kOperators) {
    if (token.is(each.spelling)) return &each;
  }
  return nullptr;
}

Expr operatorCall(std::string_view function, Span place) {
  return {.kind = Expr::Kind::Call, .word = {std::string(function), place}, .isOperator = true};
}

bool isNameStep(const Token& token) {
  if (token.kind == Kind::Name) return true;
  return token.is("*") || token.is("@*");
}

bool isStep(const Token& token) { return isNameStep(token) || token.is(".") || token.is(".."); }

}  // namespace

int precedenceOf(const Token& token) {
  const Operator* found = operatorOf(token);
  return found == nullptr ? 0 : found->precedence;
}

Expr ExpressionParser::parseExpression() {
  Expr expr = parseOperators(kOr);
  if (at("=")) {
    fail(peek().span, "`=` cannot stand in an expression", "to compare, write `==`");
  }
  return expr;
}

Expr ExpressionParser::parseValue(bool inArgument) {
  Expr value = parseExpression();
  if (!at("for")) return value;
  const Nested nested(*this);
  Expr loop{.kind = Expr::Kind::For, .word = {"for", peek().span}};
  loop.loop = std::make_shared<LoopSyntax>(parseLoop(inArgument));
  loop.span = spanFrom(value.span);
  loop.arguments.push_back(std::move(value));
  return loop;
}

Expr ExpressionParser::parseOperators(int loosest) {
  const std::size_t outerReach = reach();
  setReach(depth());
  Expr left = parseUnary(loosest);
  const Operator* last = nullptr;
  for (const Operator* next = operatorOf(peek()); next != nullptr && next->precedence >= loosest;
       last = next, next = operatorOf(peek())) {
    if (last != nullptr && last->precedence == kComparison && next->precedence == kComparison) {
      fail(peek().span, "comparisons cannot be chained", "write `a < b and b < c`");
    }
    if (at("/")) checkDivision();
    const Span first = left.span;
    const Span place = take().span;
    skipLineEnds();
    // `a & b & c` is one Concat, so that no text is made only to be copied.
    if (last != next || next->precedence != kConcat) {
      setReach(reach() + 1);
      Expr call = operatorCall(next->function, place);
      call.arguments.push_back(std::move(left));
      left = std::move(call);
    }
    const Nested nested(*this);
    left.arguments.push_back(parseOperators(next->precedence + 1));
    left.span = spanFrom(first);
  }
  setReach(std::max(outerReach, reach()));
  return left;
}

// `First(line)/price` and `a /b` could be meant either way; `1/3` could not.
void ExpressionParser::checkDivision() {
  const bool spacedAfter = peek(1).spaced || peek(1).kind == Kind::LineEnd;
  if ((peek().spaced && spacedAfter) || previous().kind == Kind::Number) return;
  fail(peek().span, "this `/` is neither a division nor part of a path", kDivisionHint);
}

Expr ExpressionParser::parseUnary(int loosest) {
  const bool negation = at("not");
  if (!negation && !at("-")) return parsePrimary();
  const Nested nested(*this);
  const Span place = take().span;
  if (!negation && at(Kind::Number)) {
    Expr number{.kind = Expr::Kind::Number, .word = {'-' + take().text}};
    number.span = number.word.span = spanFrom(place);
    return number;
  }
  Expr call = operatorCall(negation ? "Not" : "Subtract", place);
  if (!negation) call.arguments.push_back({.kind = Expr::Kind::Number, .span = place, .word = {"0", place}});
  call.arguments.push_back(parseOperators(negation ? std::max<int>(loosest, kNot) : kSign));
  call.span = spanFrom(place);
  return call;
}

Expr ExpressionParser::parsePrimary() {
  Expr::Kind literal = Expr::Kind::Invalid;
  if (at(Kind::Text)) literal = Expr::Kind::Text;
  if (at(Kind::Number)) literal = Expr::Kind::Number;
  if (at("true")) literal = Expr::Kind::True;
  if (at("false")) literal = Expr::Kind::False;
  if (at("null")) literal = Expr::Kind::Null;
  if (literal != Expr::Kind::Invalid) return {.kind = literal, .span = peek().span, .word = takeWord()};
  if (at("(")) {
    const Nested nested(*this);
    const Span open = take().span;
    Expr inner = parseValue(false);
    expect(")");
    inner.span = spanFrom(open);
    return inner;
  }
  if (at(Kind::Name) && !peek().quoted && isReservedWord(peek().text)) {
    failExpected("a value", "an element of that name goes in backticks");
  }
  if (at(Kind::Name) && peek(1).is("(")) return parseCall();
  if (at(".") && peek(1).kind == Kind::Number && !peek(1).spaced) {
    fail(peek().span, "a number starts with a digit", std::format("write 0.{}", peek(1).text));
  }
  if (!at(Kind::Variable) && !at("/") && !at("//") && !isStep(peek())) failExpected("a value");
  return parsePath();
}

Expr ExpressionParser::parseCall() {
  Expr call{.kind = Expr::Kind::Call, .word = takeWord()};
  call.arguments = parseArguments();
  call.span = spanFrom(call.word.span);
  return call;
}

std::vector<Expr> ExpressionParser::parseArguments() {
  const Nested nested(*this);
  std::vector<Expr> arguments;
  expect("(");
  while (!accept(")")) {
    arguments.push_back(parseValue(true));
    if (!accept(",") && !at(")")) failExpected("`,` or `)`");
  }
  return arguments;
}

Expr ExpressionParser::parsePath() {
  const Span first = peek().span;
  Expr path{.kind = Expr::Kind::Path};
  if (at(Kind::Variable)) {
    path.origin = Expr::Origin::Variable;
    path.word = takeWord();
    if (at("[")) parseConditions(path.steps.emplace_back(StepSyntax{.axis = Axis::Self, .name = {".", first}}));
  } else if (at("/") || at("//")) {
    path.origin = Expr::Origin::Root;
    const bool descendant = take().is("//");
    if (descendant || (isStep(peek()) && !peek().spaced)) path.steps.push_back(parseStep(descendant));
  } else {
    path.steps.push_back(parseStep(false));
  }
  while (atUnspaced("/") || atUnspaced("//")) {
    const bool descendant = take().is("//");
    if (peek().spaced || at("(") || at(Kind::Variable) || peek(1).is("(")) {
      fail(previous().span, "a name must follow this `/` directly", kDivisionHint);
    }
    path.steps.push_back(parseStep(descendant));
  }
  path.span = spanFrom(first);
  return path;
}

StepSyntax ExpressionParser::parseStep(bool descendant) {
  if (descendant ? !isNameStep(peek()) : !isStep(peek())) {
    failExpected("a name", at(Kind::Number)
                               ? std::format("{}; a name that starts with a digit goes in backticks", kDivisionHint)
                               : std::string());
  }
  StepSyntax step{.axis = descendant ? Axis::Descendant : Axis::Child};
  if (at(".")) step.axis = Axis::Self;
  if (at("..")) step.axis = Axis::Parent;
  step.name = takeWord();
  parseConditions(step);
  return step;
}

void ExpressionParser::parseConditions(StepSyntax& step) {
  while (at("[")) {
    const Nested nested(*this);
    take();
    step.conditions.push_back(parseExpression());
    expect("]");
  }
}

}  // namespace graft::core
