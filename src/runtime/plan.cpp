#include "runtime/plan.h"

#include <algorithm>

#include "maps/copies.h"
#include "maps/scope.h"
#include "runtime/loops.h"

namespace graft::core {
namespace {

// What a walk over some of the map has found.
struct Findings {
  Demand demand;
  std::set<std::size_t> needs;
};

class Planner {
 public:
  Planner(const Program& program, Plan& plan) : program_(program), plan_(plan) {
    for (const Loop& loop : program.loops) itemSlots_.insert(loop.item);
  }

  void outputs() {
    for (output_ = 0; output_ < plan_.key.outputs.size(); ++output_) {
      const PlanKey::Output& output = plan_.key.outputs[output_];
      if (output.branch == nullptr) {
        production(program_.root, *output.root);
        continue;
      }
      if (output.branch->repeats()) path_.push_back(output.root);
      body(*program_.root.body, output.branch);
      path_.clear();
    }
  }

 private:
  void walk(Findings& findings, Callback<void(Walker&)> start) {
    const auto enter = [&](const Term& term) { return this->enter(term, findings); };
    Walker walker(program_, enter);
    start(walker);
    plan_.demand.add(findings.demand);
  }

  void term(const Term* term) {
    Findings findings;
    if (term != nullptr) walk(findings, [&](Walker& walker) { walker.term(*term); });
  }

  void noteRoot(const Term& root) { plan_.needsAllRoots = plan_.needsAllRoots || !itemSlots_.contains(root.slot); }

  void hold(const Term& records, const std::string& why) {
    const Term* root = &records;
    while (root->kind != Term::Kind::Root) root = root->operands[0];
    noteRoot(*root);
    if (!plan_.holds(records)) plan_.held.push_back({&records, why});
  }

  bool enter(const Term& term, Findings& findings) {
    findings.demand.note(term);
    if (term.kind == Term::Kind::Root) noteRoot(term);
    if (term.loop != nullptr) noteLoop(*term.loop);
    if (term.kind == Term::Kind::Records) {
      hold(term, "its elements are looked up or looped over more than once");
      return false;
    }
    if (term.function != nullptr && term.function->name == "Try" && !tried_) {
      const Restore inside(tried_, true);
      walk(findings, [&](Walker& walker) { walker.term(term); });
      return false;
    }
    const Feed* feed = valueFeed(term);
    if (feed != nullptr) findings.needs.insert(feed->number);
    return feed == nullptr;
  }

  void noteLoop(const Loop& loop) {
    // What a full join leaves unmatched belongs to no one input.
    for (const Join& join : loop.joins) plan_.needsAllRoots = plan_.needsAllRoots || join.kind == JoinKind::Full;
  }

  // Whether it has one value for the whole run.
  bool isClosed(const Dependence& dependence) const {
    return std::ranges::all_of(dependence.anchors, [&](const Anchor& anchor) {
      return anchor.ups == Anchor::kRoot && !plan_.key.severalInputs;
    });
  }

  const Feed* valueFeed(const Term& term) {
    if (const auto known = plan_.valueFeeds.find(&term); known != plan_.valueFeeds.end()) return known->second;
    const bool aggregate = term.function != nullptr && term.function->accumulate;
    const Term& values = aggregate ? *term.operands[0] : term;
    if (values.kind != Term::Kind::For || values.shape.isElement() || driverOf(*values.loop) == nullptr ||
        !isClosed(dependencies_.of(term)) || !refused_.insert(&term).second) {
      return nullptr;
    }
    const Feed* feed = addFeed({.kind = aggregate ? Feed::Kind::Aggregate : Feed::Kind::Values,
                                .loop = values.loop,
                                .term = &term,
                                .value = values.operands[0],
                                .tried = tried_},
                               [&](Walker& walker) {
                                 walker.term(*values.operands[0]);
                                 for (std::size_t i = 1; aggregate && i < term.operands.size(); ++i)
                                   walker.term(*term.operands[i]);
                               });
    if (feed != nullptr) plan_.valueFeeds[&term] = feed;
    return feed;
  }

  // All of the loop but the Records term that drives it.
  void walkAroundDriver(const Loop& loop, Walker& walker, Findings& findings) {
    noteLoop(loop);
    visitClauses(loop, [&](const Term& clause) { walker.term(clause); });
    for (const Term* term = loop.source;; term = term->operands[0]) {
      findings.demand.note(*term);
      if (term->kind == Term::Kind::Records) return;
      if (term->kind != Term::Kind::For) continue;
      walker.term(*term->operands[0]);
      return walkAroundDriver(*term->loop, walker, findings);
    }
  }

  // The outermost element on the way that a record needs all of.
  static std::size_t unitOf(const std::vector<const Reach*>& way, const Demand& demand) {
    for (std::size_t i = 0; i + 1 < way.size(); ++i) {
      const bool inHand = demand.touched.contains(way[i]) || way[i]->whole;
      const Reach& next = *way[i + 1];
      const bool readsSiblings =
          next.element->repeats() && (demand.stepped.contains(&next) || (inHand && next.carried));
      if (readsSiblings || way[i]->whole || (inHand && way[i]->element->content->type != Type::None)) return i;
    }
    return way.size() - 1;
  }

  const Feed* addFeed(Feed feed, Callback<void(Walker&)> walkRest) {
    const Term& driver = *driverOf(*feed.loop);
    Findings findings;
    walk(findings, [&](Walker& walker) {
      walkAroundDriver(*feed.loop, walker, findings);
      walkRest(walker);
    });
    feed.way = wayTo(driver.shape.reaches[0]);
    feed.unit = unitOf(feed.way, findings.demand);
    if (feed.unit + 1 < feed.way.size() && (isFixed(*feed.way[feed.unit]) || holdsTurns(*feed.loop))) {
      hold(driver, "each of its elements reads the others");
      return nullptr;
    }
    feed.ordered = needsOrder(*feed.loop);
    feed.needs = std::move(findings.needs);
    plan_.holdsTurns = plan_.holdsTurns || holdsTurns(*feed.loop);
    return &place(std::move(feed));
  }

  // Adds the feed under the guards that are around this point of the output.
  const Feed& place(Feed feed) {
    if (feed.production != nullptr) {
      feed.output = output_;
      feed.branch = plan_.key.outputs[output_].branch;
      if (feed.branch == nullptr) feed.branch = path_[path_.size() > 1 ? 1 : 0];
      feed.needsPosition = plan_.key.outputs[output_].needsPosition;
    }
    for (const Guard& guard : guards_) {
      const bool anywhere = dependencies_.of(*guard.term).anchors.empty();
      feed.needsPosition = feed.needsPosition || !anywhere;
      if (anywhere) feed.guards.push_back(guard.term);
      feed.needs.insert(guard.needs.begin(), guard.needs.end());
    }
    feed.number = plan_.feeds.size();
    const Feed& placed = plan_.feeds.emplace_back(std::move(feed));
    if (placed.production != nullptr) plan_.statementFeeds[{output_, placed.production}] = &placed;
    return placed;
  }

  bool mirror(const Production& production) {
    const Term* original = production.original;
    if (original == nullptr || !isFixedPath(*original) || plan_.key.severalInputs || production.loop != nullptr)
      return false;
    const Content& content = *original->shape.reaches[0]->element->content;
    const bool isAnyRoot = content.type == Type::Any && original->kind == Term::Kind::Root;
    const PlanKey::Output& output = plan_.key.outputs[output_];
    if (isAnyRoot ? output.copiesWhole : !(output.mirrors && holdsLoop(content))) return false;
    Feed feed{.kind = Feed::Kind::Mirror, .production = &production, .path = path_};
    Reach* above = nullptr;
    for (const Reach* step : wayTo(original->shape.reaches[0])) {
      const auto number = static_cast<std::uint32_t>(program_.reaches.size() + plan_.ownReaches.size());
      Reach* reach = &plan_.ownReaches.emplace_back(Reach{step->element, above, number});
      if (above != nullptr) above->children[step->element->index] = reach;
      feed.way.push_back(above = reach);
    }
    above->whole = above->verbatim = above->copied = true;
    plan_.demand.touched.insert(above);
    place(std::move(feed));
    return true;
  }

  bool streams(const Production& production) {
    const Term* driver = driverOf(*production.loop);
    if (driver == nullptr) return false;
    plan_.statementRecords.insert(driver->shape.reaches[0]->element);
    if (!dependencies_.of(*production.loop, dependencies_.of(production)).anchors.empty()) {
      hold(*driver, "its loop depends on another loop of the same element");
      return false;
    }
    return addFeed({.loop = production.loop, .production = &production, .path = path_},
                   [&](Walker& walker) { walker.occurrence(production); }) != nullptr;
  }

  void production(const Production& production, const Element& element) {
    if (production.guard != nullptr) {
      Findings findings;
      walk(findings, [&](Walker& walker) { walker.term(*production.guard); });
      guards_.push_back({production.guard, std::move(findings.needs)});
    }
    path_.push_back(&element);
    if (production.loop != nullptr ? !streams(production) : !mirror(production)) {
      if (element.repeats()) plan_.unstreamed.push_back(&production);
      if (production.loop == nullptr && production.body != nullptr && production.bindings.empty()) {
        if (production.original != nullptr && production.original->shape.reaches[0]->whole) term(production.original);
        body(*production.body, nullptr);
      } else {
        Findings findings;
        walk(findings, [&](Walker& walker) { walker.production(production); });
      }
    }
    path_.pop_back();
    if (production.guard != nullptr) guards_.pop_back();
  }

  void body(const Body& body, const Element* only) {
    Findings findings;
    walk(findings, [&](Walker& walker) { walker.prelude(body); });
    for (const Child& child : body.children) {
      if (only != nullptr && child.element != only) continue;
      for (const Production& each : child.productions) production(each, *child.element);
    }
  }

  struct Guard {
    const Term* term;
    std::set<std::size_t> needs;
  };

  const Program& program_;
  Plan& plan_;
  Dependencies dependencies_;
  std::set<Slot> itemSlots_;
  std::set<const Term*> refused_;
  std::size_t output_ = 0;
  std::vector<const Element*> path_;
  std::vector<Guard> guards_;
  bool tried_ = false;
};

}  // namespace

std::vector<const Reach*> wayTo(const Reach* reach) {
  std::vector<const Reach*> way;
  for (; reach != nullptr; reach = reach->parent) way.insert(way.begin(), reach);
  return way;
}

bool Plan::holds(const Term& records) const {
  return std::ranges::any_of(held, [&](const HeldCollection& each) { return each.records == &records; });
}

std::unique_ptr<const Plan> makePlan(const Program& program, PlanKey key) {
  auto plan = std::make_unique<Plan>();
  plan->key = std::move(key);
  Planner(program, *plan).outputs();
  addReadings(program, *plan);
  const bool severalPasses = std::any_of(plan->feeds.begin(), plan->feeds.end(), [&](const Feed& feed) {
    return plan->feeds.size() > 1 && (!feed.needs.empty() || feed.needsPosition || !feed.guards.empty());
  });
  plan->mayRestart = plan->key.rejects && (plan->holdsCollection || plan->holdsTurns || severalPasses);
  return plan;
}

}  // namespace graft::core
