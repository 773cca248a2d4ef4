// The clauses of a loop. Their keywords are known by position, so an element may bear any of their names.

#include <algorithm>
#include <array>
#include <format>

#include "syntax/expression_parser.h"

namespace graft::core {

bool startsClause(const Token& token) {
  static constexpr std::array<std::string_view, 10> kWords = {"join",  "left",  "full",     "where", "otherwise",
                                                              "carry", "group", "distinct", "sort",  "limit"};
  return std::ranges::any_of(kWords, [&](std::string_view word) { return token.is(word); });
}

LoopSyntax ExpressionParser::parseLoop(bool inArgument) {
  LoopSyntax loop;
  const Span first = expect("for");
  loop.source = parseExpression();
  if (at("in") && loop.source.origin == Expr::Origin::Variable) {
    fail(peek().span, "a loop names its source first", std::format("write `for SOURCE as ${}`", loop.source.word.text));
  }
  if (accept("as")) loop.variable = expectVariable();
  while (at("join") || at("left") || at("full")) loop.joins.push_back(parseJoin());
  if (accept("where")) {
    loop.where = parseExpression();
  } else if (at("otherwise")) {
    loop.otherwise = take().span;
  }
  while (accept("carry")) {
    CarrySyntax& carry = loop.carries.emplace_back();
    carry.variable = expectVariable();
    expect("=");
    carry.start = parseExpression();
    expect("then", "write `carry $c = START then NEXT`");
    carry.next = parseExpression();
  }
  if (accept("group")) {
    loop.adjacent = accept("adjacent");
    loop.groupBy = parsePlainKeys(inArgument);
  }
  if (accept("distinct")) loop.distinctBy = parsePlainKeys(inArgument);
  if (accept("sort")) loop.sortBy = parseKeys(inArgument, true);
  if (accept("limit")) loop.limit = parseExpression();
  if (startsClause(peek())) {
    fail(peek().span, std::format("`{}` is out of place in this loop", peek().text),
         "the order is: join, one where or otherwise, carry, group by, distinct by, sort by, limit");
  }
  if (at("order") && peek(1).is("by")) fail(peek().span, "there is no `order by`", "write `sort by`");
  loop.span = spanFrom(first);
  return loop;
}

JoinSyntax ExpressionParser::parseJoin() {
  JoinSyntax join;
  const Span first = peek().span;
  if (at("left") || at("full")) join.kind = take().is("left") ? JoinKind::Left : JoinKind::Full;
  expect("join");
  const Token& after = peek(1);
  const bool isSource = after.is("as") || (!after.spaced && (after.is("/") || after.is("//") || after.is("[")));
  if (!isSource) {
    if (at("first")) join.matches = JoinMatches::First;
    if (at("last")) join.matches = JoinMatches::Last;
    if (at("all")) join.matches = JoinMatches::All;
    if (join.matches != JoinMatches::One) take();
  }
  join.source = parseExpression();
  expect("as", "a join names its match: `join SOURCE as $j on $j/key == key`");
  join.variable = expectVariable();
  if (accept("on")) join.on = parseExpression();
  join.span = spanFrom(first);
  return join;
}

// In a function's argument a comma ends the loop, so there several keys go in parentheses.
std::vector<SortKeySyntax> ExpressionParser::parseKeys(bool inArgument, bool sorting) {
  expect("by");
  const Token& after = afterBrackets();
  const bool bracketed = at("(") && precedenceOf(after) == 0 && !after.is("desc") && !after.is("asc");
  if (bracketed) take();
  std::vector<SortKeySyntax> keys;
  bool open = bracketed;
  do {
    SortKeySyntax& key = keys.emplace_back();
    key.key = parseExpression();
    if (sorting && (at("desc") || at("asc"))) key.descending = take().is("desc");
    if (open && accept(")")) open = false;
  } while ((open || !inArgument) && accept(","));
  if (open) failExpected("`,` or `)`");
  return keys;
}

std::vector<Expr> ExpressionParser::parsePlainKeys(bool inArgument) {
  std::vector<Expr> keys;
  for (SortKeySyntax& each : parseKeys(inArgument, false)) keys.push_back(std::move(each.key));
  return keys;
}

}  // namespace graft::core
