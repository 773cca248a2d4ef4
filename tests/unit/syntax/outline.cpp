#include "syntax/outline.h"

#include <array>

namespace graft::core {
namespace {

std::string list(const std::vector<Expr>& exprs) {
  std::string text;
  for (const Expr& expr : exprs) text += (text.empty() ? "" : ", ") + outline(expr);
  return text;
}

std::string outlineLoop(const LoopSyntax& loop) {
  constexpr std::array<const char*, 3> kKinds = {"inner", "left", "full"};
  constexpr std::array<const char*, 4> kMatches = {"one", "first", "last", "all"};
  std::string text = "for{" + outline(loop.source) + '}';
  if (loop.variable) text += " as{" + loop.variable->text + '}';
  for (const JoinSyntax& join : loop.joins) {
    text +=
        std::string(" ") + kKinds.at(static_cast<int>(join.kind)) + '-' + kMatches.at(static_cast<int>(join.matches));
    text += '{' + outline(join.source) + ", " + join.variable.text + (join.on ? ", " + outline(*join.on) : "") + '}';
  }
  if (loop.where) text += " where{" + outline(*loop.where) + '}';
  if (loop.otherwise) text += " otherwise";
  for (const CarrySyntax& carry : loop.carries) {
    text += " carry{" + carry.variable.text + ", " + list({carry.start, carry.next}) + '}';
  }
  if (!loop.groupBy.empty()) text += (loop.adjacent ? " runs{" : " group{") + list(loop.groupBy) + '}';
  if (!loop.distinctBy.empty()) text += " distinct{" + list(loop.distinctBy) + '}';
  for (const SortKeySyntax& key : loop.sortBy) text += (key.descending ? " down{" : " up{") + outline(key.key) + '}';
  if (loop.limit) text += " limit{" + outline(*loop.limit) + '}';
  return text;
}

std::string outlinePath(const Expr& path) {
  std::string text = path.origin == Expr::Origin::Root ? "ROOT" : "";
  if (path.origin == Expr::Origin::Variable) text = '$' + path.word.text;
  for (const StepSyntax& step : path.steps) {
    text += (step.axis == StepSyntax::Axis::Descendant ? ">>" : text.empty() ? "" : ">") + step.name.text;
    for (const Expr& condition : step.conditions) text += '[' + outline(condition) + ']';
  }
  return text;
}

std::string outlineBody(const std::vector<Statement>& statements) {
  constexpr std::array<const char*, 6> kKinds = {"value", "container", "star", "call", "let", "assert"};
  std::string text;
  for (const Statement& statement : statements) {
    text += kKinds.at(static_cast<int>(statement.kind));
    for (const Word& step : statement.target) text += " <" + step.text + '>';
    if (!statement.name.text.empty()) text += ' ' + statement.name.text;
    if (!statement.arguments.empty()) text += '(' + list(statement.arguments) + ')';
    if (statement.loop) text += ' ' + outlineLoop(*statement.loop);
    if (statement.condition) text += " if " + outline(*statement.condition);
    if (statement.value) text += " = " + outline(*statement.value);
    text += statement.body.empty() ? "; " : " { " + outlineBody(statement.body) + "} ";
  }
  return text;
}

std::string outlineReference(const Reference& reference) {
  return (reference.isPath ? "file " : "") + reference.word.text;
}

}  // namespace

std::string outline(const Expr& expr) {
  if (expr.kind == Expr::Kind::Invalid) return "INVALID";
  if (expr.kind == Expr::Kind::Text) return '"' + expr.word.text + '"';
  if (expr.kind == Expr::Kind::Path) return outlinePath(expr);
  if (expr.kind == Expr::Kind::Call) return expr.word.text + '(' + list(expr.arguments) + ')';
  if (expr.kind == Expr::Kind::For) return list(expr.arguments) + ' ' + outlineLoop(*expr.loop);
  return '#' + expr.word.text;
}

std::string outline(const MapSyntax& map) {
  std::string text;
  if (map.input) text += "input " + outlineReference(*map.input) + "; ";
  if (map.output) {
    text += "output " + outlineReference(map.output->structure) + (map.output->list ? " list" : "");
    text += (map.output->format ? " as " + map.output->format->name.text : "") + "; ";
  }
  for (const LookupSyntax& lookup : map.lookups) {
    text += "lookup " + lookup.variable.text + ' ' + outlineReference(lookup.structure);
    text += (lookup.file ? " = " + lookup.file->text : "") + "; ";
  }
  for (const ParamSyntax& param : map.params) {
    text += "param " + param.variable.text + (param.type ? ' ' + param.type->text : "");
    text += (param.value ? " = " + outline(*param.value) : "") + "; ";
  }
  for (const Reference& use : map.uses) text += "use " + outlineReference(use) + "; ";
  for (const RoutineSyntax& routine : map.routines) {
    text += "routine " + routine.name.text;
    for (const Word& parameter : routine.parameters) text += ' ' + parameter.text;
    text += routine.value ? " = " + outline(*routine.value) + "; " : " { " + outlineBody(routine.body) + "} ";
  }
  return text + outlineBody(map.statements);
}

}  // namespace graft::core
