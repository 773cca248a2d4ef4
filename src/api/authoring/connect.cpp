// What dropping an input element on an output element means.

#include <algorithm>
#include <format>

#include "api/authoring/edits.h"
#include "diagnostics/fail.h"
#include "syntax/printing.h"

namespace graft::authoring {
namespace {

using core::Type;

constexpr const char* kEach = "each";

bool hasValue(const Trail& trail) { return trail.content().type != Type::None; }

std::string nameOf(const Trail& trail) { return trail.last().name; }

// No date is a number or a boolean, whatever the data.
void refuseMismatch(const Trail& source, const Trail& target) {
  const Type from = source.content().type;
  const Type to = target.content().type;
  if (from <= Type::String || to <= Type::String || core::isTemporal(from) == core::isTemporal(to)) return;
  core::failUsage(std::format("`{}` is of type {}, and `{}` takes {}", nameOf(source), core::typeName(from),
                              nameOf(target), core::typeName(to)),
                  "select the element and give it a function that converts, or change its type");
}

std::vector<Answer> aggregatesFor(const Trail& source, const std::string& path) {
  const Type type = source.content().type;
  std::vector<std::string> names = {"Count", "Exists"};
  if (type != Type::None) names = {"First", "Last", "Join", "Count", "Minimum", "Maximum"};
  if (type == Type::String || core::isNumeric(type)) names.insert(names.begin(), {"Sum", "Average"});
  std::vector<Answer> answers;
  answers.reserve(names.size());
  for (const std::string& name : names) {
    answers.push_back({name, name, std::format("{}({}{})", name, path, name == "Join" ? R"(, ", ")" : "")});
  }
  return answers;
}

class Connection {
 public:
  Connection(MapEditor& editor, const Edit& edit) : editor_(editor), edit_(edit), element_(edit.spot.element) {}

  Outcome run() {
    look();
    if (!source_.lost.empty() || !target_.lost.empty()) {
      core::failUsage("that element is no longer in its structure", "map another, and remove this one's mapping");
    }
    aimAtItems();
    const bool shaping = editor_.survey().program->syntax.output.value_or(core::OutputSyntax()).format.has_value();
    if (shaping && !hasValue(target_) && (hasValue(source_) || target_.depth() == 1)) return addToShape();
    if (!hasValue(target_) && source_.content().children.empty()) {
      core::failUsage(std::format("`{}` holds only other elements, so it cannot take a value", nameOf(target_)),
                      std::format("drop `{}` on one of them", nameOf(source_)));
    }
    editor_.spellOut(hasValue(target_) ? element_ : target_.upTo(std::max<std::size_t>(target_.depth() - 1, 1)).key());
    look();
    if (mendLoop()) look();
    while (loopOpenBlock()) look();
    return hasValue(target_) ? connectValue() : connectChildren();
  }

 private:
  void look() {
    source_ = editor_.survey().input(edit_.source);
    target_ = editor_.survey().output(element_);
    host_ = &editor_.hostOf(target_, &source_);
  }

  // A repeating parent that is dropped on the wrapper of one repeating element is meant for that element.
  void aimAtItems() {
    const std::vector<const Element*>& children = target_.content().children;
    if (hasValue(target_) || target_.last().repeats() || children.size() != 1 || !children.front()->repeats()) return;
    const std::vector<const Element*>& own = source_.content().children;
    const bool wraps = own.size() == 1 && own.front()->repeats() && !source_.last().repeats();
    if (!source_.last().repeats() && (!wraps || core::matchByName(source_.content(), *children.front()) != nullptr))
      return;
    if (wraps) edit_.source = source_.down(*own.front()).key();
    element_ = target_.down(*children.front()).key();
    look();
  }

  // Where the statements are the output's shape, a drop on a container makes a new child.
  Outcome addToShape() {
    const std::string name = core::spellName((source_.last().attribute ? "@" : "") + source_.last().local);
    const std::string path = wayTo(source_, host_->inner).path;
    const std::string within = target_.below(host_->target.depth());
    const std::string target = within.empty() ? name : within + '/' + name;
    editor_.add(*host_, hasValue(source_) ? Lines{target + " = " + path} : blockOf(target + " for " + path, {"*"}));
    return {.element = element_ + '/' + name};
  }

  // The depths of the repeating elements, down to the target, that have no statement yet.
  std::vector<std::size_t> newLevels() const {
    std::vector<std::size_t> levels;
    for (std::size_t depth = host_->target.depth() + 1; depth <= target_.depth(); ++depth) {
      if (target_.elements[depth - 1]->repeats()) levels.push_back(depth);
    }
    return levels;
  }

  // Gives the outermost loop around the target that has lost its source the one that this source needs.
  bool mendLoop() {
    const Site* broken = nullptr;
    for (const Site* site = host_; site != nullptr; site = site->parent) {
      if (site->loop() != nullptr && site->inner.current && !site->inner.current->lost.empty()) broken = site;
    }
    const Way way = broken == nullptr || !broken->block.empty() ? Way() : wayTo(source_, broken->outer);
    if (way.repeats.empty()) return false;
    const Trail item = source_.upTo(broken->target == target_ ? way.repeats.back() : way.repeats.front());
    editor_.apply({replacing(broken->loop()->source.span, wayTo(item, broken->outer).path)});
    return true;
  }

  // Gives the outermost repeating block that has no loop the one that the source needs.
  bool loopOpenBlock() {
    if (wayTo(source_, host_->inner).repeats.size() <= newLevels().size()) return false;
    const Site* open = openBlock(*host_);
    if (open != nullptr) editor_.moveLoop(*open, source_.upTo(wayTo(source_, open->outer).repeats.front()));
    return open != nullptr;
  }

  // Pairs the source's repeating elements with the new levels, from the outside. If `flatten`, the last takes the rest.
  Scope planLoops(bool flatten) {
    Scope scope = host_->inner;
    const std::vector<std::size_t> repeats = wayTo(source_, scope).repeats;
    std::vector<std::size_t> levels = newLevels();
    // Several values fill a repeating leaf without a loop.
    if (hasValue(target_) && !levels.empty() && levels.back() == target_.depth()) levels.pop_back();
    for (std::size_t i = 0; i < levels.size() && i < repeats.size(); ++i) {
      const Trail item = source_.upTo(flatten && i + 1 == levels.size() ? repeats.back() : repeats[i]);
      loops_[levels[i]] = " for " + wayTo(item, scope).path;
      scope.current = item;
    }
    return scope;
  }

  // The nearest loop, if it could run over the source's repeating elements instead.
  const Site* loopToDeepen() const {
    const Site* site = host_;
    while (site != nullptr && site->loop() == nullptr) site = site->parent;
    if (site == nullptr || !site->block.empty() || !site->target.last().repeats()) return nullptr;
    const core::LoopSyntax& loop = *site->loop();
    const auto narrows = [](const core::StepSyntax& step) { return !step.conditions.empty(); };
    const bool simple = !loop.variable && loop.groupBy.empty() && loop.carries.empty() && !loop.otherwise &&
                        std::ranges::none_of(loop.source.steps, narrows);
    return simple && site->inner.current && source_.within(*site->inner.current) ? site : nullptr;
  }

  Outcome askForAggregate(const Way& way) const {
    const Trail item = source_.upTo(way.repeats.back());
    Outcome outcome{.answers = aggregatesFor(source_, way.path)};
    outcome.question = std::format("`{}` repeats, and `{}` takes one value", nameOf(item), nameOf(target_));
    if (!source_.origin.empty()) outcome.question += ". To pick one row of a lookup, first drag its key onto an input";
    const Site* deepened = loopToDeepen();
    if (hasValue(source_) && (!loops_.empty() || deepened != nullptr)) {
      const Trail row = loops_.empty() ? deepened->target : target_.upTo(loops_.rbegin()->first);
      outcome.answers.push_back({kEach, std::format("One {} for each {}", nameOf(row), nameOf(item)), "loops deeper"});
    }
    return outcome;
  }

  Outcome connectValue() {
    const bool flatten = edit_.answer == kEach;
    if (const Site* site = flatten && newLevels().empty() ? loopToDeepen() : nullptr) {
      editor_.moveLoop(*site, source_.upTo(wayTo(source_, host_->inner).repeats.back()));
      look();
    }
    const Way way = wayTo(source_, planLoops(flatten));
    const bool takesSeveral = target_.last().repeats() && host_->target != target_ && hasValue(source_);
    std::string value = way.path;
    if (!way.repeats.empty() && !takesSeveral) {
      const std::vector<Answer> answers = aggregatesFor(source_, way.path);
      const auto chosen = [&](const Answer& answer) { return answer.id == edit_.answer; };
      const auto answer = std::ranges::find_if(answers, chosen);
      if (answer == answers.end()) return askForAggregate(way);
      value = answer->detail;
    } else if (!hasValue(source_) && target_.content().type != Type::Any) {
      core::failUsage(
          std::format("`{}` holds only other elements, so it has no value for `{}`", nameOf(source_), nameOf(target_)),
          "drag one of its children, or drop it on a parent");
    } else {
      refuseMismatch(source_, target_);
    }
    return putValue(value);
  }

  Outcome putValue(const std::string& value) {
    const std::vector<const Site*> sites = editor_.survey().sitesOf(target_);
    const auto hosted = [&](const Site* site) { return site == host_ || site->parent == host_; };
    const std::size_t rule = std::ranges::find_if(sites, hosted) - sites.begin();
    if (sites.empty()) {
      editor_.add(*host_, nested(*host_, target_, loops_,
                                 [&](const std::string& path) { return Lines{std::format("{} = {}", path, value)}; }));
    } else if (auto mends = mendingPaths(*sites[rule % sites.size()], value); !mends.empty() && edit_.answer.empty()) {
      editor_.apply(std::move(mends));
    } else {
      editor_.write({element_, rule % sites.size()}, value);
    }
    return {.element = element_};
  }

  // An expression whose element is gone is kept, with the new one in its place.
  std::vector<Splice> mendingPaths(const Site& site, const std::string& value) const {
    std::vector<Splice> mends;
    std::optional<Trail> gone;
    std::vector<const Expr*> waiting = {site.block.empty() ? site.expression(Field::Value) : nullptr};
    for (std::size_t i = 0; i < waiting.size() && waiting[i] != nullptr; ++i) {
      const Expr& expr = *waiting[i];
      if (expr.kind == Expr::Kind::Call) {
        for (const Expr& argument : expr.arguments) waiting.push_back(&argument);
      }
      const std::optional<Trail> trail = editor_.survey().resolve(expr, site.inner);
      if (!trail || trail->lost.empty() || (gone && gone != trail)) continue;
      gone = trail;
      mends.push_back(replacing(expr.span, value));
    }
    return mends;
  }

  Outcome connectChildren() {
    const Scope scope = planLoops(target_.last().repeats());
    if (const Way way = wayTo(source_, scope); !way.repeats.empty()) {
      core::failUsage(std::format("`{}` repeats, and there is only one `{}` here",
                                  nameOf(source_.upTo(way.repeats.back())), nameOf(target_)),
                      "drop it on an element that repeats, or on a leaf to count it");
    }
    const std::vector<const Element*>& children = target_.content().children;
    const bool matches = std::ranges::any_of(
        children, [&](const Element* child) { return core::matchByName(source_.content(), *child) != nullptr; });
    const Lines body = matches ? Lines{starFor(source_, scope)} : Lines();
    const bool loops = loops_.contains(target_.depth()) || (host_->target == target_ && host_->loop() != nullptr);
    if (!matches && !(loops && source_ == scope.current)) {
      core::failUsage(std::format("no child of `{}` has the name of a child of `{}`", nameOf(source_), nameOf(target_)),
                      "drag the children one by one");
    }
    if (host_->target != target_) {
      editor_.add(*host_, nested(*host_, target_, loops_, [&](const std::string& path) {
        return blockOf(path + loops_[target_.depth()], body);
      }));
    } else if (matches) {
      const auto isStar = [](const Site* site) { return site->is(Statement::Kind::Star) && site->block.empty(); };
      const auto star = std::ranges::find_if(host_->inside, isStar);
      if (star == host_->inside.end()) {
        editor_.add(*host_, body);
      } else {
        editor_.apply({replacing((*star)->statement->span, body.front())});
      }
    }
    return {.element = element_};
  }

  MapEditor& editor_;
  Edit edit_;
  std::string element_;
  Trail source_;
  Trail target_;
  const Site* host_ = nullptr;
  std::map<std::size_t, std::string> loops_;
};

}  // namespace

Outcome connect(MapEditor& editor, const Edit& edit) { return Connection(editor, edit).run(); }

}  // namespace graft::authoring
