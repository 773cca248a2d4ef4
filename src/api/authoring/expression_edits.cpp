// Changes to one node of an expression's tree.

#include <format>

#include "api/authoring/edits.h"
#include "diagnostics/fail.h"
#include "values/ascii.h"

namespace graft::authoring {
namespace {

// An expression with the text that its spans point into.
struct Parsed {
  explicit Parsed(std::string text) : source{"", std::move(text)}, expr(core::parseExpressionText(source, mistakes)) {}
  Parsed(const Parsed&) = delete;
  Parsed& operator=(const Parsed&) = delete;

  core::SourceText source;
  core::Mistakes mistakes;
  Expr expr;
};

// The node that a path leads to. It is null for the free slot after the parent's last argument.
struct Position {
  const Expr* parent = nullptr;
  const Expr* node = nullptr;
  std::size_t index = 0;
  std::vector<const core::LoopSyntax*> loops;  // around it
};

// Without a comment after it, which would swallow the rest of the statement.
std::string checked(const std::string& text) {
  if (text.empty()) return text;
  const Parsed parsed(text);
  refuseNewMistakes({}, parsed.mistakes);
  return std::string(parsed.expr.span.text());
}

bool isBracketed(const Expr& expr) {
  const std::size_t first = expr.arguments.empty() ? expr.word.span.begin : expr.arguments.front().span.begin;
  return expr.span.begin < std::min<std::size_t>(first, expr.word.span.begin);
}

// The text, in brackets if it would otherwise not stay one operand.
std::string operand(const std::string& text, bool amongOperators) {
  const Parsed parsed(text);
  const bool loose = parsed.expr.kind == Expr::Kind::For || (amongOperators && parsed.expr.isOperator);
  return loose && !isBracketed(parsed.expr) ? '(' + text + ')' : text;
}

Position positionOf(const Expr& root, const std::vector<std::size_t>& path) {
  Position position{.node = &root};
  for (const std::size_t index : path) {
    const Expr* parent = position.node;
    if (parent == nullptr) core::failUsage("an empty slot has no arguments");
    const std::vector<const Expr*> arguments = shownArguments(*parent);
    const bool grows = parent->kind == Expr::Kind::Call && !parent->isOperator;
    if (index >= arguments.size() + (grows ? 1 : 0)) core::failUsage("the expression has no such argument");
    if (parent->loop != nullptr) position.loops.push_back(parent->loop.get());
    position = {parent, index < arguments.size() ? arguments[index] : nullptr, index, position.loops};
  }
  return position;
}

// A call of the function that holds `wrapped`, if there is any, and null for each other argument that it needs.
std::string callOf(const std::string& name, const Expr* wrapped) {
  const core::Function* function = core::Registry::builtIn().find(name);
  if (function == nullptr) core::failUsage(std::format("there is no function `{}`", name));
  std::vector<std::string> arguments;
  std::size_t valueSlot = 0;
  for (const core::Parameter& parameter : function->parameters) {
    if (parameter.optional) break;
    if (parameter.wants == core::Wants::Boolean && valueSlot == arguments.size()) ++valueSlot;
    arguments.emplace_back("null");
  }
  if (wrapped != nullptr && !arguments.empty()) {
    // A path or a literal is more likely to be a function's value than its test.
    const bool plain = wrapped->kind != Expr::Kind::Call && valueSlot < arguments.size();
    arguments[plain ? valueSlot : 0] = operand(std::string(wrapped->span.text()), false);
  }
  std::string call = name + '(';
  for (const std::string& argument : arguments) call += (&argument == &arguments.front() ? "" : ", ") + argument;
  return call + ')';
}

// What is left where a node is taken out: a call leaves its first argument, and an argument that is needed a null.
Splice removing(const Position& at) {
  if (at.node == nullptr) return {};
  for (const Expr* argument : shownArguments(*at.node)) {
    if (argument->kind == Expr::Kind::Null) continue;
    return replacing(at.node->span,
                     operand(std::string(argument->span.text()), at.parent != nullptr && at.parent->isOperator));
  }
  if (at.parent == nullptr) return replacing(at.node->span, "");
  const core::Function* function = core::Registry::builtIn().find(at.parent->word.text);
  const bool spare = function != nullptr && !at.parent->isOperator && at.index + 1 == at.parent->arguments.size() &&
                     (at.index >= function->parameters.size() || function->parameters[at.index].optional);
  if (!spare) return replacing(at.node->span, "null");
  return {at.index == 0 ? at.node->span.begin : at.parent->arguments[at.index - 1].span.end, at.node->span.end, ""};
}

Splice placing(const Position& at, const std::string& text) {
  if (text.empty()) return removing(at);
  if (at.parent == nullptr) return replacing(at.node->span, text);
  if (at.node != nullptr) return replacing(at.node->span, operand(text, at.parent->isOperator));
  if (at.index > 0) return inserting(at.parent->arguments.back().span.end, ", " + operand(text, false));
  return inserting(at.parent->span.source->text.find('(', at.parent->word.span.end) + 1, text);
}

bool takesSeveral(const Position& at) {
  const core::Function* function =
      at.parent == nullptr ? nullptr : core::Registry::builtIn().find(at.parent->word.text);
  const core::Parameter* parameter = function == nullptr ? nullptr : function->parameterAt(at.index);
  return !at.loops.empty() || (parameter != nullptr && parameter->several);
}

// The path of the input from the node. If it needs a loop that a repeating block around the spot lacks, adds that.
std::string pathAt(MapEditor& editor, const Edit& edit) {
  const Site& site = editor.siteFor(edit.spot);
  const Trail source = editor.survey().input(edit.source);
  const Parsed current(editor.read(edit.spot));
  const Position at = positionOf(current.expr, edit.node);
  Scope scope = site.inner;
  for (const core::LoopSyntax* loop : at.loops) scope = editor.survey().enter(*loop, scope);
  const Way way = wayTo(source, scope);
  if (way.repeats.empty() || takesSeveral(at)) return way.path;
  const Site* open = site.isBlock() ? openBlock(site) : openBlock(*site.parent);
  if (open == nullptr) return way.path;
  editor.moveLoop(*open, source.upTo(way.repeats.front()));
  return pathAt(editor, edit);
}

}  // namespace

std::vector<const Expr*> shownArguments(const Expr& expr) {
  std::vector<const Expr*> arguments;
  for (const Expr& argument : expr.arguments) {
    if (!expr.isOperator || argument.span.begin != expr.word.span.begin) arguments.push_back(&argument);
  }
  return arguments;
}

void editExpression(MapEditor& editor, const Edit& edit) {
  std::string text(core::ascii::trimmed(edit.text));
  if (edit.spot.field == Field::Loop) {
    editor.write(edit.spot, text.starts_with("for ") ? text.substr(4) : text);
    return;
  }
  if (edit.action == Action::Write) text = checked(text);
  if (edit.action == Action::PlaceInput) text = pathAt(editor, edit);
  if (edit.action != Action::Write || !edit.node.empty()) {
    const std::string before = editor.read(edit.spot);
    const Parsed current(before.empty() ? "null" : before);
    const Position at = positionOf(current.expr, edit.node);
    if (edit.action == Action::PlaceFunction) text = callOf(text, at.node);
    text = spliced(current.source.text, {edit.action == Action::Prune ? removing(at) : placing(at, text)});
  }
  editor.write(edit.spot, edit.spot.field == Field::Filter && !text.empty() ? operand(text, false) : text);
}

}  // namespace graft::authoring
