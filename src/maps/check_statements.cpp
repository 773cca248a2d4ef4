#include <algorithm>

#include "diagnostics/limits.h"
#include "maps/statement_checker.h"
#include "structures/node.h"

namespace graft::core {

StatementChecker::StatementChecker(Program& program, Mistakes& mistakes, ExpressionChecker& expressions,
                                   InferredOutput* inferred)
    : program_(program),
      mistakes_(mistakes),
      expressions_(expressions),
      terms_(expressions.terms),
      inferred_(inferred),
      copier_(expressions.terms, program) {}

Production StatementChecker::root(const Element& element, const std::vector<Statement>& statements) {
  const Scope top = expressions_.top();
  Production production{.span = statements.empty() ? element.span : statements[0].span};
  const bool starAlone = statements.size() == 1 && statements[0].kind == Statement::Kind::Star && !statements[0].value;
  if (starAlone && program_.input && program_.input->root->content->type == Type::Any &&
      (inferred_ != nullptr || element.content->type == Type::Any)) {
    if (inferred_ != nullptr) inferred_->root->content = anyElement().content;
    production.original = top.current;
    return production;
  }
  Draft draft = startBody(element, inferred_ == nullptr ? nullptr : inferred_->root);
  addStatements(draft, statements, {.scope = top});
  production.original = finishBody(draft);
  production.body = draft.body;
  return production;
}

StatementChecker::Draft StatementChecker::startBody(const Element& element, Element* inferred) {
  Draft draft{.element = &element};
  if (inferred != nullptr) inferred->content = draft.inferred = inferred_->makeContent();
  draft.body = terms_.makeBody(element.content);
  return draft;
}

void StatementChecker::addVariable(Draft& draft, Contribution& where, const Word& name, const Term* value, Span span) {
  if (const std::optional<Binding> binding = expressions_.declare(where.scope, name, value)) {
    draft.body->actions.push_back({.span = span, .guard = where.guard, .slot = binding->slot, .value = binding->value});
  }
}

void StatementChecker::addStatements(Draft& draft, const std::vector<Statement>& statements, Contribution where) {
  std::vector<EarlierLoop> earlier;
  for (const Statement& statement : statements) {
    Contribution next{.statement = &statement,
                      .span = statement.span,
                      .scope = where.scope,
                      .guard = where.guard,
                      .block = where.block};
    const auto value = [&] { return expressions_.check(*statement.value, where.scope); };
    switch (statement.kind) {
      case Statement::Kind::Let:
        addVariable(draft, where, statement.name, value(), statement.span);
        break;
      case Statement::Kind::Assert:
        draft.body->actions.push_back(
            {.kind = Action::Kind::Assert,
             .span = statement.span,
             .guard = where.guard,
             .value = expressions_.condition(*statement.condition, where.scope),
             .message = statement.value ? terms_.one(value(), Wants::Text)
                                        : terms_.text(statement.span, std::string(statement.span.text()) + " fails")});
        break;
      case Statement::Kind::Call:
        addBlock(draft, statement, where);
        break;
      case Statement::Kind::Star:
        next.value = terms_.single(statement.value ? value() : where.scope.current);
        draft.stars.push_back({std::move(next), draft.children.size()});
        break;
      case Statement::Kind::Value:
        next.value = value();
        addContribution(draft, std::move(next));
        break;
      case Statement::Kind::Container:
        if (statement.loop) {
          next.value = expressions_.check(statement.loop->source, where.scope);
          if (statement.loop->otherwise) next.earlier = earlier;
          earlier.push_back({&*statement.loop, where.scope, next.value});
        }
        if (statement.target.empty()) {
          mistakes_.add(statement.span, "`.` takes a value, not a block", "write `. = ...`");
        } else {
          addContribution(draft, std::move(next));
        }
        break;
    }
  }
}

void StatementChecker::addBlock(Draft& draft, const Statement& call, const Contribution& where) {
  const RoutineFacts* facts = expressions_.routine(call.name, call.arguments.size(), true);
  std::vector<const Term*> arguments;
  arguments.reserve(call.arguments.size());
  for (const Expr& argument : call.arguments) arguments.push_back(expressions_.check(argument, where.scope));
  if (facts == nullptr || !expressions_.mayExpand(call.name.span, blockDepth_)) return;
  Contribution inner = where;
  inner.scope.variables.clear();
  if (facts->recursive) {
    inner.block = facts;
    inner.scope.outermost = false;
  }
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    addVariable(draft, inner, facts->syntax->parameters[i], arguments[i], call.span);
  }
  ++blockDepth_;
  addStatements(draft, facts->syntax->body, std::move(inner));
  --blockDepth_;
}

// Adds what the contribution says of the draft's own element.
void StatementChecker::addContribution(Draft& draft, Contribution contribution) {
  if (!contribution.arrives()) return addToChild(draft, std::move(contribution));
  if (!contribution.isValue()) return addStatements(draft, contribution.statement->body, contribution);
  const Term* value = terms_.single(contribution.value);
  const bool ownText = contribution.statement != nullptr && contribution.statement->target.empty();
  const auto typed = [](const Reach* reach) { return reach->element->content->type != Type::None; };
  const bool hasValue = !value->shape.isElement() || typed(value->shape.reaches[0]);
  if (hasValue && contribution.statement != nullptr) addText(draft, contribution, terms_.read(value));
  if (!value->shape.isElement() || (hasValue && (ownText || draft.inferred != nullptr) && contribution.like == nullptr))
    return;
  contribution.value = value;
  const bool attributesOnly = hasValue && contribution.statement != nullptr;
  draft.stars.push_back({std::move(contribution), draft.children.size(), attributesOnly});
}

void StatementChecker::addText(Draft& draft, const Contribution& from, const Term* value) {
  std::vector<Production>& text = draft.body->text;
  if (draft.inferred != nullptr) {
    draft.inferred->type = commonType(draft.inferred->type, value->shape.type);
    if (draft.inferred->type == Type::None || draft.inferred->type == Type::Any) draft.inferred->type = Type::String;
    draft.inferred->nullable = true;
  }
  checkFits(*value, *draft.element);
  const auto always = std::ranges::find_if(text, [&](const Production& each) {
    return each.guard == from.guard || each.guard == nullptr || from.guard == nullptr;
  });
  if (always != text.end()) {
    mistakes_.add(from.span,
                  "`" + draft.element->name + "` already has a value, from " + toString(always->span.place()),
                  "it occurs only once; choose between the values with IfThenElse or Coalesce");
  }
  text.push_back({.span = from.span, .guard = from.guard, .value = value});
}

void StatementChecker::addToChild(Draft& draft, Contribution contribution) {
  const Word& name = contribution.statement->target[contribution.depth++];
  const Element* element = nullptr;
  if (draft.inferred == nullptr) {
    const std::vector<const Element*> found = childrenNamed(*draft.body->content, name.text);
    if (found.size() != 1) {
      Diagnostic mistake = noSuchChild(*draft.element, name);
      if (found.empty()) mistake.message = "the output has no `" + name.text + "` in `" + draft.element->name + "`";
      return mistakes_.add(std::move(mistake));
    }
    element = found[0];
  }
  auto pending = std::ranges::find_if(draft.children, [&](const PendingChild& each) {
    return element != nullptr ? each.element == element : each.name.text == name.text;
  });
  if (pending == draft.children.end()) pending = draft.children.insert(pending, {name, element});
  pending->contributions.push_back(std::move(contribution));
}

// `added` counts the children that earlier stars have put before this one's position.
void StatementChecker::addStar(Draft& draft, const Star& star, std::size_t& added) {
  const Term* source = star.from.value;
  if (source == terms_.invalid()) return;
  const auto differs = [&](const Reach* reach) {
    return reach->element->content != source->shape.reaches[0]->element->content;
  };
  if (!source->shape.isElement() || std::ranges::any_of(source->shape.reaches, differs)) {
    return mistakes_.add(star.from.span, "`*` copies the children of an element, and this is not one kind of element",
                         "for a plain value, write `. = .`");
  }
  const Content& input = *source->shape.reaches[0]->element->content;
  for (Reach* reach : source->shape.reaches) reach->copied = reach->copied || !star.attributesOnly;
  if (draft.body->source == nullptr && !isFixedPath(*source)) draft.body->source = source;
  if (input.type != Type::None && draft.body->text.empty() &&
      (draft.inferred != nullptr || draft.body->content->type != Type::None)) {
    addText(draft, star.from, terms_.read(source));
    draft.body->text.back().star = true;
  }
  const auto take = [&](const Element& from, const Element* to) {
    Contribution contribution{
        .span = star.from.span, .scope = star.from.scope, .guard = star.from.guard, .like = &from};
    contribution.value = expressions_.step(source, {&from}, star.from.span);
    draft.children.insert(draft.children.begin() + static_cast<std::ptrdiff_t>(star.position + added++),
                          {{from.name, star.from.span}, to, {std::move(contribution)}});
  };
  if (draft.inferred == nullptr) {
    std::vector<bool> named(draft.body->content->children.size());
    for (const PendingChild& each : draft.children) named[each.element->index] = true;
    for (const Element* child : draft.body->content->children) {
      const Element* match = named[child->index] ? nullptr : matchByName(input, *child);
      if (match != nullptr && (match->attribute || !star.attributesOnly)) take(*match, child);
    }
    return;
  }
  std::vector<bool> named(input.children.size());
  for (const PendingChild& each : draft.children) {
    const std::string& name = each.name.text;
    const Element like{.name = name, .local = name.substr(name.find_first_of("@:") + 1)};
    if (const Element* match = matchByName(input, like)) named[match->index] = true;
  }
  for (const Element* child : input.children) {
    if (!named[child->index]) take(*child, nullptr);
  }
}

// Gives the element that the body copies faithfully, if it is only a `*` into the same content.
const Term* StatementChecker::finishBody(Draft& draft) {
  Body& body = *draft.body;
  const Term* original = nullptr;
  if (draft.stars.size() == 1 && draft.children.empty() && body.text.empty() && body.actions.empty()) {
    const Star& star = draft.stars[0];
    const std::vector<Reach*>& reaches = star.from.value->shape.reaches;
    if (reaches.size() == 1 && reaches[0]->element->content == body.content && star.from.guard == nullptr) {
      original = star.from.value;
      if (!isFixedPath(*original) || !holdsLoop(*body.content)) reaches[0]->whole = reaches[0]->verbatim = true;
    }
  }
  std::size_t added = 0;
  for (const Star& star : draft.stars) addStar(draft, star, added);
  for (PendingChild& pending : draft.children) body.children.push_back(child(draft, pending));
  copier_.complete(body);

  const auto reads = [](const Production& production) {
    return (production.guard != nullptr && production.guard->readsData) || production.original != nullptr ||
           (production.loop != nullptr && production.loop->source->readsData) ||
           (production.value != nullptr && production.value->readsData) ||
           (production.body != nullptr && production.body->readsData);
  };
  body.readsData = !draft.stars.empty() || std::ranges::any_of(body.text, reads);
  for (const Child& each : body.children) {
    body.readsData = body.readsData || std::ranges::any_of(each.productions, reads);
    const bool mapped = !each.productions.empty() && each.productions[0].span.source != nullptr;
    if (mapped || each.element->content->nullable || each.element->min == 0) continue;
    if (program_.warnings.size() >= limits::kMistakes) continue;
    const Span place = draft.children.empty() ? draft.element->span : draft.children[0].contributions[0].span;
    Diagnostic warning =
        diagnosticAt(place, "nothing maps `" + each.element->name + "`, which `" + draft.element->name + "` requires");
    warning.warning = true;
    program_.warnings.push_back(std::move(warning));
  }
  return original;
}

}  // namespace graft::core
