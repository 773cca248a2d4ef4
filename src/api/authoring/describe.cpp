#include <algorithm>
#include <set>
#include <unordered_map>

#include "api/authoring/survey.h"
#include "jobs/checked_job.h"
#include "syntax/printing.h"

namespace graft::authoring {
namespace {

constexpr std::size_t kCopiesUnasked = 400;
constexpr std::size_t kMostUnmapped = 2000;

Tree treeOf(const core::Structure& structure, const Folder& folder, std::string key = {}) {
  Tree tree{.key = std::move(key)};
  if (structure.source != nullptr && !structure.source->name.ends_with(".map")) {
    tree.file = folder.shorten(structure.source->name);
  }
  if (structure.format) tree.format = structure.format->name.text;
  std::vector<const core::Content*> contents;
  std::unordered_map<const core::Content*, std::size_t> numbers;
  const auto memberOf = [&](const Element& element) {
    const auto [entry, isNew] = numbers.emplace(element.content, contents.size());
    if (isNew) contents.push_back(element.content);
    const std::optional<std::uint32_t> max =
        element.max == core::kUnbounded ? std::nullopt : std::optional(element.max);
    return Member{element.name, core::spellName(element.name), element.min, max, entry->second};
  };
  tree.root = memberOf(*structure.root);
  while (tree.contents.size() < contents.size()) {
    const core::Content& content = *contents[tree.contents.size()];
    Content& described = tree.contents.emplace_back();
    if (content.type != core::Type::None) described.type = core::typeName(content.type);
    if (content.list) described.type = "list";
    for (const Element* child : content.children) described.children.push_back(memberOf(*child));
  }
  return tree;
}

std::string textOf(const Expr* expr) { return expr == nullptr ? std::string() : std::string(expr->span.text()); }

Rule ruleOf(const Site& site, std::uint32_t line) {
  Rule rule{.target = site.target.key(), .line = line, .block = site.block};
  const Expr* value = site.expression(Field::Value);
  rule.value = textOf(value);
  rule.computed = value != nullptr && value->kind != Expr::Kind::Path;
  rule.filter = textOf(site.expression(Field::Filter));
  if (const core::LoopSyntax* loop = site.loop()) {
    rule.loop = loop->span.text().substr(loop->source.span.begin - loop->span.begin);
    rule.joins = !loop->joins.empty();
    if (loop->otherwise) rule.filter = "otherwise";
  }
  return rule;
}

void addMissing(const Trail& trail, std::vector<Missing>& list) {
  for (std::size_t depth = trail.elements.size(); depth < trail.depth(); ++depth) {
    const Missing missing{trail.upTo(depth).key(), trail.upTo(depth + 1).below(depth)};
    const auto same = [&](const Missing& other) {
      return other.parent == missing.parent && other.step == missing.step;
    };
    if (std::ranges::none_of(list, same)) list.push_back(missing);
  }
}

class MapDescriber {
 public:
  MapDescriber(Sources& sources, const std::vector<std::string>& open)
      : sources_(sources), survey_(sources, sources.own()), open_(open.begin(), open.end()) {}

  Description run() {
    describeDeclarations();
    for (const Diagnostic& mistake : survey_.mistakes.sorted()) addProblem(mistake);
    for (const Diagnostic& warning : survey_.program->warnings) addProblem(warning);
    if (survey_.sites.empty()) return std::move(result_);
    result_.output = treeOf(*survey_.program->output, sources_.folder());
    describeSites();
    describeReadings();
    describeCopies();
    findUnmapped(survey_.sites.front().target);
    return std::move(result_);
  }

 private:
  void addProblem(const Diagnostic& diagnostic) {
    result_.problems.push_back({sources_.shown(diagnostic), survey_.elementOf(diagnostic)});
  }

  void describeDeclarations() {
    const core::Program& program = *survey_.program;
    const Folder& folder = sources_.folder();
    if (program.input != nullptr) result_.inputs.push_back(treeOf(*program.input, folder));
    for (const core::MapLookup& lookup : program.lookups) {
      if (lookup.structure == nullptr) continue;
      result_.inputs.push_back(treeOf(*lookup.structure, folder, '$' + lookup.name));
      result_.inputs.back().data = folder.shorten(lookup.file.value_or(""));
    }
    for (const core::ParamSyntax& param : program.syntax.params) {
      result_.parameters[param.variable.text] = textOf(param.value ? &*param.value : nullptr);
    }
  }

  // Of the site's statement or, if that is in another file, of the nearest one around it that is not.
  std::uint32_t lineOf(const Site& site) const {
    if (site.statement == nullptr) return 1;
    const Span span = site.statement->span;
    return span.source == &survey_.source() ? span.place().line : lineOf(*site.parent);
  }

  void fill(const Trail& target) {
    for (std::size_t depth = target.depth(); depth > 0 && filled_.insert(target.upTo(depth).key()).second;) --depth;
  }

  void describeSites() {
    for (const Site& site : survey_.sites) {
      if (!site.names()) continue;
      fill(site.target);
      addMissing(site.target, result_.missingOutputs);
      const Expr* value = site.expression(Field::Value);
      const std::optional<Trail> source = value == nullptr ? std::nullopt : survey_.resolve(*value, site.inner);
      // An element that is given as a value brings its own children.
      if (source && site.target.lost.empty()) copied_.insert(site.target.key());
      if (site.statement != nullptr || value != nullptr) result_.rules.push_back(ruleOf(site, lineOf(site)));
    }
  }

  void describeReadings() {
    for (const Reading& reading : survey_.readings) {
      const Trail& target = reading.site->target;
      Link link{reading.source.key(), target.key(), reading.role};
      link.broken = !reading.source.lost.empty() || !target.lost.empty();
      addMissing(reading.source, result_.missingInputs);
      if (reading.partner) {
        link.partner = reading.partner->key();
        link.broken = link.broken || !reading.partner->lost.empty();
        addMissing(*reading.partner, result_.missingInputs);
      }
      result_.links.push_back(std::move(link));
    }
  }

  void describeCopies() {
    std::deque<Copy> waiting;
    const auto wait = [&](const std::vector<Copy>& copies) {
      waiting.insert(waiting.end(), copies.begin(), copies.end());
    };
    for (const Site& site : survey_.sites) wait(survey_.copiesBy(site));
    for (std::size_t described = 0; !waiting.empty(); waiting.pop_front(), ++described) {
      const Copy& copy = waiting.front();
      const std::string key = copy.target.key();
      const bool leaf = copy.target.content().type != core::Type::None;
      const bool loops = copy.target.last().repeats() && !leaf;
      Rule rule{.target = key, .line = lineOf(*copy.star), .block = copy.star->block, .implied = true};
      if (leaf || loops) (leaf ? rule.value : rule.loop) = wayTo(copy.source, copy.scope).path;
      result_.rules.push_back(std::move(rule));
      result_.links.push_back({copy.source.key(), key, loops ? Role::Loop : Role::Value, "", true});
      filled_.insert(key);
      if (copy.target.content().children.empty()) continue;
      if (described + waiting.size() < kCopiesUnasked || open_.contains(key)) {
        wait(Survey::copiesInside(copy));
      } else {
        result_.unfollowed.push_back(key);
        copied_.insert(key);
      }
    }
  }

  void findUnmapped(const Trail& parent) {
    if (copied_.contains(parent.key())) return;
    for (const Element* child : parent.content().children) {
      const Trail trail = parent.down(*child);
      const bool filled = filled_.contains(trail.key());
      const bool recurs = std::ranges::contains(parent.elements, child);
      if (!filled && (child->min == 0 || recurs || result_.unmapped.size() == kMostUnmapped)) continue;
      if (!filled) result_.unmapped.push_back(trail.key());
      findUnmapped(trail);
    }
  }

  Sources& sources_;
  const Survey survey_;
  const std::set<std::string> open_;
  std::set<std::string> filled_;
  std::set<std::string> copied_;
  Description result_;
};

}  // namespace

Description describe(const Subject& subject, const std::vector<std::string>& open) {
  Sources sources(subject);
  if (subject.path.ends_with(".map")) return MapDescriber(sources, open).run();
  Description description;
  core::Mistakes mistakes;
  if (subject.path.ends_with(".job")) {
    try {
      const Job::State job(sources.path(), {}, sources.reader());
      for (const Diagnostic& warning : job.warnings) mistakes.add(warning);
    } catch (const Error& error) {
      for (const Diagnostic& mistake : error.diagnostics) mistakes.add(mistake);
    }
  } else if (const auto structure = sources.library().structure(sources.own(), mistakes)) {
    description.output = treeOf(*structure, subject.folder);
    if (structure->format) core::makeFormat(*structure->format, mistakes);
  }
  for (const Diagnostic& mistake : mistakes.sorted()) description.problems.push_back({sources.shown(mistake)});
  return description;
}

}  // namespace graft::authoring
