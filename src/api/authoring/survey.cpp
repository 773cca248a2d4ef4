#include "api/authoring/survey.h"

#include <algorithm>
#include <set>

#include "api/authoring/splices.h"
#include "diagnostics/fail.h"

namespace graft::authoring {
namespace {

using Axis = core::StepSyntax::Axis;

// The shallowest element of that name below `from`.
std::optional<Trail> descendant(const Trail& from, const std::string& name) {
  std::deque<Trail> waiting = {from};
  std::set<const core::Content*> seen;
  for (; !waiting.empty(); waiting.pop_front()) {
    const Trail& parent = waiting.front();
    if (Trail found = parent.down(name); found.lost.empty()) return found;
    for (const Element* child : parent.content().children) {
      if (seen.insert(child->content).second) waiting.push_back(parent.down(*child));
    }
  }
  return from.down(name);
}

std::optional<Trail> stepFrom(const Trail& trail, const core::StepSyntax& step) {
  if (step.axis == Axis::Self) return trail;
  if (step.axis == Axis::Parent) return trail.upTo(std::max<std::size_t>(trail.depth() - 1, 1));
  Trail child = trail.down(step.name.text);
  // Every child at once is no one element.
  if (step.name.text.ends_with('*') && !child.lost.empty()) return std::nullopt;
  return step.axis == Axis::Descendant && trail.lost.empty() ? descendant(trail, step.name.text) : child;
}

std::vector<Copy> copiesOfChildren(const Copy& parent) {
  std::vector<Copy> copies;
  if (!parent.source.lost.empty() || !parent.target.lost.empty()) return copies;
  for (const Element* child : parent.target.content().children) {
    const Element* match = core::matchByName(parent.source.content(), *child);
    if (match != nullptr)
      copies.push_back({parent.star, parent.target.down(*child), parent.source.down(*match), parent.scope});
  }
  return copies;
}

// The site that all statements sharing one occurrence of this site's element are inside.
const Site& occurrenceOf(const Site& site) {
  const bool own = site.names() && (site.statement == nullptr || site.target.last().repeats());
  return own ? site : occurrenceOf(*site.parent);
}

}  // namespace

const Statement* Site::valuing() const {
  if (is(Statement::Kind::Value)) return statement;
  for (const Site* child : inside) {
    if (child->is(Statement::Kind::Value) && !child->names() && child->block == block) return child->statement;
  }
  return nullptr;
}

const Expr* Site::expression(Field field) const {
  const Statement* owner = field == Field::Value ? valuing() : statement;
  if (owner == nullptr || field == Field::Loop) return nullptr;
  const std::optional<Expr>& filter = owner->loop ? owner->loop->where : owner->condition;
  const std::optional<Expr>& found = field == Field::Value ? owner->value : filter;
  return found ? &*found : nullptr;
}

Survey::Survey(Sources& sources, std::shared_ptr<const core::SourceText> map)
    : program(sources.check(std::move(map), mistakes)) {
  if (program->input != nullptr) roots.push_back(rootOf(*program->input));
  for (const core::MapLookup& lookup : program->lookups) {
    if (lookup.structure != nullptr) roots.push_back(rootOf(*lookup.structure, '$' + lookup.name));
  }
  if (program->output != nullptr && program->output->root != nullptr) walkStatements(*this);
}

Trail Survey::input(const std::string& key) const { return trailOf(key, roots); }

Trail Survey::output(const std::string& key) const {
  if (sites.empty()) core::failUsage("the map's output is not known", "mend its mistakes in the text first");
  return trailOf(key, {sites.front().target});
}

std::vector<const Site*> Survey::sitesOf(const Trail& target) const {
  std::vector<const Site*> found;
  for (const Site& site : sites) {
    if (site.names() && site.target == target) found.push_back(&site);
  }
  return found;
}

const Site* Survey::siteAt(const Spot& spot) const {
  const std::vector<const Site*> found = sitesOf(output(spot.element));
  return spot.rule < found.size() ? found[spot.rule] : nullptr;
}

const Site* Survey::siteAround(std::size_t offset) const {
  const Site* found = nullptr;
  for (const Site& site : sites) {
    const Span span = site.statement == nullptr ? Span() : site.statement->span;
    if (span.source == &source() && span.begin <= offset && offset <= span.end) found = &site;
  }
  return found;
}

std::optional<std::string> Survey::elementOf(const Diagnostic& diagnostic) const {
  if (sites.empty()) return std::nullopt;
  if (const std::string& path = diagnostic.target; !path.empty()) {
    Trail trail = sites.front().target;
    for (std::size_t slash = path.find('/'); slash != std::string::npos;) {
      const std::size_t begin = slash + 1;
      slash = path.find('/', begin);
      trail = trail.down(path.substr(begin, slash - begin));
    }
    if (trail.lost.empty()) return trail.key();
  }
  const Place& place = diagnostic.statement.file.empty() ? diagnostic.place : diagnostic.statement;
  const Site* site = place.file == source().name ? siteAround(offsetOf(source().text, place)) : nullptr;
  return site == nullptr ? std::nullopt : std::optional(site->target.key());
}

std::vector<Copy> Survey::copiesBy(const Site& star) const {
  if (!star.copied) return {};
  std::set<const Element*> named;
  const Site& occurrence = occurrenceOf(star);
  const std::size_t depth = star.target.depth();
  for (const Site& site : sites) {
    if (site.target.elements.size() > depth && site.target.within(star.target) && site.isInside(occurrence)) {
      named.insert(site.target.elements[depth]);
    }
  }
  std::vector<Copy> copies = copiesOfChildren({&star, star.target, *star.copied, star.inner});
  std::erase_if(copies, [&](const Copy& copy) { return named.contains(&copy.target.last()); });
  return copies;
}

std::vector<Copy> Survey::copiesInside(const Copy& copy) {
  Copy entered = copy;
  if (copy.target.last().repeats()) entered.scope.current = copy.source;
  return copiesOfChildren(entered);
}

std::optional<Copy> Survey::copyOf(const Trail& target) const {
  for (const Site& site : sites) {
    if (!site.copied || !target.within(site.target)) continue;
    for (std::vector<Copy> copies = copiesBy(site);;) {
      const auto leads = [&](const Copy& copy) { return target.within(copy.target); };
      const auto next = std::ranges::find_if(copies, leads);
      if (next == copies.end()) break;
      if (next->target == target) return *next;
      copies = copiesInside(*next);
    }
  }
  return std::nullopt;
}

std::optional<Trail> Survey::resolve(const Expr& path, const Scope& scope) const {
  if (path.kind != Expr::Kind::Path) return std::nullopt;
  std::optional<Trail> trail = scope.current;
  if (path.origin == Expr::Origin::Variable) {
    const auto variable = scope.variables.find(path.word.text);
    trail = variable == scope.variables.end() ? std::nullopt : variable->second.trail;
  } else if (path.origin == Expr::Origin::Root) {
    trail = program->input == nullptr ? std::nullopt : std::optional(roots.front());
  }
  for (const core::StepSyntax& step : path.steps) {
    if (trail) trail = stepFrom(*trail, step);
  }
  return trail;
}

Scope Survey::enter(const core::LoopSyntax& loop, const Scope& outer) const {
  Scope scope = outer;
  scope.current = resolve(loop.source, outer);
  scope.mover = &loop;
  if (loop.variable) scope.variables[loop.variable->text] = {.trail = scope.current, .single = true};
  for (const core::JoinSyntax& join : loop.joins) {
    scope.variables[join.variable.text] = {.trail = resolve(join.source, scope), .single = true};
  }
  for (const core::CarrySyntax& carry : loop.carries) scope.variables[carry.variable.text] = {};
  if (!loop.groupBy.empty()) scope.variables["group"] = {.trail = scope.current};
  return scope;
}

}  // namespace graft::authoring
