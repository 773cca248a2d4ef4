#include "api/authoring/map_editor.h"

#include <algorithm>
#include <format>

#include "diagnostics/fail.h"

namespace graft::authoring {
namespace {

// What a `*` implies for one element, as its own statement. If `opened`, its attributes can be named inside it.
Lines statementFor(const Copy& copy, bool opened) {
  const std::string name = copy.target.below(copy.target.depth() - 1);
  const std::string path = wayTo(copy.source, copy.scope).path;
  if (copy.target.last().wildcard) core::failUsage("an element named `*` can only be filled by `*`");
  const std::vector<const Element*>& children = copy.target.content().children;
  const bool isValue = !opened && copy.target.content().type != core::Type::None &&
                       std::ranges::all_of(children, [](const Element* child) { return child->attribute; });
  if (isValue || children.empty()) return {std::format("{} = {}", name, path)};
  if (copy.target.last().repeats()) return blockOf(std::format("{} for {}", name, path), {"*"});
  return blockOf(name, {"* from " + path});
}

bool isPlain(const Expr& path) {
  return std::ranges::all_of(path.steps, [](const core::StepSyntax& step) {
    return step.conditions.empty() && step.axis != core::StepSyntax::Axis::Descendant;
  });
}

core::Mistakes syntaxMistakes(std::shared_ptr<const core::SourceText> map) {
  core::Mistakes mistakes;
  core::parseMap(std::move(map), mistakes);
  return mistakes;
}

}  // namespace

void requireEditable(const Site& site) {
  if (site.block.empty()) return;
  core::failUsage(std::format("the block `{}` sets this, and other elements may share it", site.block),
                  "change it in the text");
}

const Site* openBlock(const Site& site) {
  const Site* open = nullptr;
  for (const Site* each = &site; each->statement != nullptr && each->loop() == nullptr; each = each->parent) {
    if (each->target.last().repeats() && !each->statement->condition && each->block.empty()) open = each;
  }
  return open;
}

std::size_t endOfJoins(const core::LoopSyntax& loop) {
  if (!loop.joins.empty()) return loop.joins.back().span.end;
  return loop.variable ? loop.variable->span.end : loop.source.span.end;
}

std::string starFor(const Trail& source, const Scope& scope) {
  return source == scope.current ? "*" : "* from " + wayTo(source, scope).path;
}

Lines nested(const Site& host, const Trail& target, const std::map<std::size_t, std::string>& loops,
             core::Callback<Lines(const std::string& path)> innermost) {
  if (!target.lost.empty()) core::failUsage(std::format("the output has no element `{}`", target.below(1)));
  std::vector<std::size_t> depths = {host.target.depth()};
  for (std::size_t depth = depths.front() + 1; depth < target.depth(); ++depth) {
    if (target.elements[depth - 1]->repeats()) depths.push_back(depth);
  }
  Lines lines = innermost(target.below(depths.back()));
  for (std::size_t i = depths.size() - 1; i > 0; --i) {
    const auto loop = loops.find(depths[i]);
    lines = blockOf(target.upTo(depths[i]).below(depths[i - 1]) + (loop == loops.end() ? "" : loop->second), lines);
  }
  return lines;
}

MapEditor::MapEditor(Sources& sources) : sources_(sources), survey_(std::make_unique<Survey>(sources, sources.own())) {}

void MapEditor::apply(std::vector<Splice> splices) {
  const auto edited = sources_.standIn(spliced(text(), std::move(splices)));
  refuseNewMistakes(syntaxMistakes(survey_->program->syntax.source), syntaxMistakes(edited));
  survey_ = std::make_unique<Survey>(sources_, edited);
}

void MapEditor::add(const Site& block, const Lines& lines) {
  requireEditable(block);
  const std::vector<Statement>& body =
      block.statement == nullptr ? survey_->program->syntax.statements : block.statement->body;
  if (!body.empty() && body.back().kind == Statement::Kind::Star) {
    apply({addingBefore(body.back().span, lines)});
  } else if (block.statement == nullptr) {
    apply({addingToFile(survey_->source(), lines, body.empty())});
  } else if (block.statement->braces.text().ends_with('}')) {
    apply({addingToBlock(block.statement->braces, lines)});
  } else {
    core::failUsage("this statement has a mistake", "mend it in the text first");
  }
}

const Site& MapEditor::hostOf(const Trail& target, const Trail* source) const {
  const auto rank = [&](const Site& site) {
    const std::ptrdiff_t loose = source == nullptr ? 0 : std::ssize(wayTo(*source, site.inner).repeats);
    return std::pair(site.target.depth(), -loose);
  };
  const Site* best = &survey_->sites.front();
  for (const Site& site : survey_->sites) {
    if (site.isBlock() && target.within(site.target) && rank(site) > rank(*best)) best = &site;
  }
  return *best;
}

void MapEditor::spellOut(const std::string& element, bool opened) {
  for (std::size_t depth = 2; depth <= survey_->output(element).depth(); ++depth) {
    const Trail step = survey_->output(element).upTo(depth);
    const bool entered = opened || depth < survey_->output(element).depth();
    const std::vector<const Site*> sites = survey_->sitesOf(step);
    if (const std::optional<Copy> copy = sites.empty() ? survey_->copyOf(step) : std::nullopt) {
      requireEditable(*copy->star);
      apply({addingBefore(copy->star->statement->span, statementFor(*copy, entered))});
    } else if (sites.size() == 1 && sites.front()->is(Statement::Kind::Value) && entered) {
      // A value that is to have a neighbour, such as an attribute, becomes a block.
      requireEditable(*sites.front());
      head(*sites.front(), "");
    }
  }
}

const Site& MapEditor::siteFor(const Spot& spot) {
  spellOut(spot.element);
  if (survey_->siteAt(spot) == nullptr && spot.rule == 0) {
    const Trail target = survey_->output(spot.element);
    const Site& host = hostOf(target);
    const bool valued = target.content().type != core::Type::None;
    add(host, nested(host, target, {},
                     [&](const std::string& path) { return valued ? Lines{path + " = null"} : blockOf(path, {}); }));
  }
  const Site* site = survey_->siteAt(spot);
  if (site == nullptr) core::failUsage("the element has no such statement");
  requireEditable(*site);
  return *site;
}

void MapEditor::moveLoop(const Site& site, const Trail& source) {
  const std::string path = wayTo(source, site.outer).path;
  const core::LoopSyntax* loop = site.loop();
  std::vector<Splice> splices = {loop != nullptr ? replacing(loop->source.span, path)
                                                 : inserting(site.statement->target.back().span.end, " for " + path)};
  Scope moved = site.inner;
  moved.current = source;
  const std::optional<Trail>& before = site.inner.current;
  for (const RelativePath& each : survey_->relativePaths) {
    if (!before || each.mover != site.inner.mover || !each.site->isInside(site)) continue;
    const Span span = each.path->span;
    if (each.trail && isPlain(*each.path)) {
      splices.push_back(replacing(span, wayTo(*each.trail, moved).path));
    } else {
      const std::string back = wayTo(*before, moved).path;
      splices.push_back(inserting(each.path->steps.front().name.span.begin, back == "/" ? back : back + '/'));
    }
  }
  for (const Site& star : survey_->sites) {
    if (star.copied && !star.statement->value && star.block.empty() && star.inner.mover == site.inner.mover &&
        star.isInside(site)) {
      splices.push_back(replacing(star.statement->span, starFor(*star.copied, moved)));
    }
  }
  apply(std::move(splices));
}

std::string MapEditor::read(const Spot& spot) const {
  if (const Site* site = survey_->siteAt(spot)) {
    const Expr* expression = site->expression(spot.field);
    return expression == nullptr ? std::string() : std::string(expression->span.text());
  }
  const std::optional<Copy> copy = survey_->copyOf(survey_->output(spot.element));
  return copy && spot.field == Field::Value ? wayTo(copy->source, copy->scope).path : std::string();
}

void MapEditor::write(const Spot& spot, const std::string& expression) {
  const Site* existing = survey_->siteAt(spot);
  if (expression.empty() && spot.field == Field::Value && (existing == nullptr || !existing->isBlock())) {
    disconnect(spot);
    return;
  }
  const Site& site = siteFor(spot);
  if (spot.field != Field::Value && site.statement == nullptr) core::failUsage("the root is always written, once");
  if (spot.field == Field::Value) writeValue(site, expression);
  if (spot.field == Field::Filter) writeFilter(site, expression);
  if (spot.field == Field::Loop) writeLoop(site, expression);
}

void MapEditor::writeValue(const Site& site, const std::string& value) {
  const Statement* valuing = site.valuing();
  if (valuing == nullptr || !valuing->value) {
    if (!value.empty()) add(site, {". = " + value});
  } else {
    apply({value.empty() ? removingStatement(valuing->span) : replacing(valuing->value->span, value)});
  }
}

void MapEditor::head(const Site& site, const std::string& heading) {
  const Statement& statement = *site.statement;
  const std::size_t begin = statement.target.back().span.end;
  if (!site.isBlock()) {
    if (!statement.value) return;
    apply({{begin, statement.value->span.begin, heading + " { . = "}, inserting(statement.span.end, " }")});
    return;
  }
  const Span last = statement.loop ? statement.loop->span : statement.condition ? statement.condition->span : Span();
  apply({{begin, std::max<std::size_t>(begin, last.end), heading}});
}

void MapEditor::writeFilter(const Site& site, const std::string& condition) {
  const std::string clause = condition.empty() ? "" : condition == "otherwise" ? " otherwise" : " where " + condition;
  const Expr* old = site.expression(Field::Filter);
  const Expr* value = site.is(Statement::Kind::Value) ? site.expression(Field::Value) : nullptr;
  if (old != nullptr && !condition.empty() && condition != "otherwise") {
    apply({replacing(old->span, condition)});
  } else if (const core::LoopSyntax* loop = site.loop()) {
    const std::size_t begin = endOfJoins(*loop);
    apply({{begin, old != nullptr ? old->span.end : loop->otherwise ? loop->otherwise->end : begin, clause}});
  } else if (value != nullptr && value->kind == Expr::Kind::Path && site.target.last().repeats() && !clause.empty()) {
    const std::size_t begin = site.statement->target.back().span.end;
    apply({{begin, value->span.end, std::format(" for {}{} {{ . = . }}", value->span.text(), clause)}});
  } else if (!condition.empty() || old != nullptr) {
    head(site, condition.empty() ? "" : " when " + condition);
  }
}

void MapEditor::writeLoop(const Site& site, const std::string& loop) {
  if (site.statement->condition) core::failUsage("this element has a filter and no loop", "remove the filter first");
  if (!loop.empty() || site.loop() != nullptr) head(site, loop.empty() ? "" : " for " + loop);
}

void MapEditor::disconnect(const Spot& spot) {
  if (const Site* site = survey_->siteAt(spot); site != nullptr && site->statement != nullptr) {
    requireEditable(*site);
    apply({removingStatement(site->statement->span)});
    return;
  }
  Trail target = survey_->output(spot.element);
  if (!survey_->copyOf(target)) core::failUsage("this element has no mapping of its own to remove");
  // A `*` cannot leave one child out, so it gives way to statements for the others.
  spellOut(target.upTo(target.depth() - 1).key(), true);
  target = survey_->output(spot.element);
  const std::optional<Copy> removed = survey_->copyOf(target);
  if (!removed) return;
  requireEditable(*removed->star);
  Lines lines;
  for (const Copy& copy : survey_->copiesBy(*removed->star)) {
    const Lines kept = copy.target == target ? Lines() : statementFor(copy, false);
    lines.insert(lines.end(), kept.begin(), kept.end());
  }
  apply({replacingStatement(removed->star->statement->span, lines)});
}

}  // namespace graft::authoring
