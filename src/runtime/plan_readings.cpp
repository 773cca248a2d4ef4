// What a plan reads of its inputs.
#include <algorithm>

#include "runtime/plan.h"
#include "runtime/searches.h"

namespace graft::core {
namespace {

void addToTree(RecordTree& tree, const Feed& feed, std::size_t step) {
  if (step + 1 == feed.way.size() && feed.kind == Feed::Kind::Mirror) tree.mirrored = true;
  if (feed.kind != Feed::Kind::Mirror && step == feed.unit) tree.unit = true;
  if (step + 1 == feed.way.size()) {
    if (feed.kind != Feed::Kind::Mirror) tree.feeds.push_back(feed.number);
    return;
  }
  if (step < feed.unit) tree.reaches.push_back(feed.way[step]);
  const Element* next = feed.way[step + 1]->element;
  auto child = std::ranges::find_if(tree.children, [&](const RecordTree& each) { return each.element == next; });
  addToTree(child != tree.children.end() ? *child : tree.children.emplace_back(RecordTree{next}), feed, step + 1);
}

void findContexts(RecordTree& tree, ReadingRecipe recipe) {
  recipe.root = tree.element;
  recipe.trees = tree.reaches;
  recipe.onlySteps = true;
  Reading context(recipe);
  if (context.projections.all.size() > 1) tree.context = std::move(context.projections);
  for (RecordTree& child : tree.children) findContexts(child, recipe);
}

}  // namespace

void addReadings(const Program& program, Plan& plan) {
  const PlanKey& key = plan.key;
  ReadingRecipe recipe{.root = program.input->root, .demand = &plan.demand, .rejects = key.rejects};
  recipe.verbatim = std::ranges::any_of(key.outputs, [](const PlanKey::Output& each) { return each.mirrors; });
  plan.records.element = recipe.root;
  for (const Feed& feed : plan.feeds) addToTree(plan.records, feed, 0);
  findContexts(plan.records, recipe);

  recipe.trees = {program.outside};
  for (const HeldCollection& each : plan.held) recipe.trees.push_back(wayTo(each.records->shape.reaches[0])[0]);
  const auto isHeld = [&](const Term& records) { return plan.holds(records); };
  if (!key.severalInputs && !plan.held.empty()) recipe.onlySearched = findOnlySearched(program, -1, isHeld);
  plan.outside = std::make_unique<Reading>(recipe);
  recipe.onlySearched.clear();
  plan.holdsCollection = plan.outside->repeats();
  const bool readsRootValue = recipe.root->content->type != Type::None && plan.demand.touched.contains(program.outside);
  if (plan.outside->projections.all.size() == 1 && !readsRootValue) plan.outside.reset();

  const std::size_t outsideTrees = recipe.trees.size();
  for (const Feed& feed : plan.feeds) recipe.trees.push_back(feed.way[0]);
  plan.atOnce = std::make_unique<Reading>(recipe);

  recipe.trees.erase(recipe.trees.begin(), recipe.trees.begin() + static_cast<std::ptrdiff_t>(outsideTrees));
  recipe.fixedTrees = {program.outside};
  recipe.records = &plan.records;
  recipe.everything = key.validate;
  plan.streamed = std::make_unique<Reading>(recipe);
}

std::unique_ptr<Reading> lookupReading(const Program& program, std::size_t index) {
  Demand demand;
  const auto enter = [&](const Term& term) {
    demand.note(term);
    return true;
  };
  Walker(program, enter).production(program.root);
  const Reach* root = program.lookups[index].root;
  const std::vector<Way> searched =
      findOnlySearched(program, root->lookup, [](const Term& /*records*/) { return true; });
  return std::make_unique<Reading>(
      ReadingRecipe{.root = root->element, .demand = &demand, .trees = {root}, .onlySearched = searched});
}

}  // namespace graft::core
