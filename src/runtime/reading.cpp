#include "runtime/reading.h"

#include <algorithm>
#include <new>
#include <tuple>

namespace graft::core {
namespace {

class ProjectionBuilder {
 public:
  ProjectionBuilder(const ReadingRecipe& recipe, Reading& reading) : recipe_(recipe), reading_(reading) {}

  void build() {
    Position top{.whole = recipe_.everything, .records = recipe_.records};
    for (const Reach* tree : recipe_.trees) top.sources.push_back({tree, isActive(*tree, false), false});
    for (const Reach* tree : recipe_.fixedTrees) top.sources.push_back({tree, false, true});
    add(*recipe_.root, std::move(top), nullptr);
  }

 private:
  struct Source {
    const Reach* reach;
    bool active;  // the map has it in hand, so what its flags say is needed
    bool fixedOnly;
  };
  struct Position {
    std::vector<Source> sources;
    bool whole = false;
    bool verbatim = false;
    bool copied = false;
    bool fixed = true;
    bool inUnit = false;
    bool mirrored = false;
    const RecordTree* records = nullptr;
  };

  bool isActive(const Reach& reach, bool parentActive) const {
    return (reach.carried && parentActive) || recipe_.demand->touched.contains(&reach);
  }

  bool isNeeded(const Reach& reach, bool parentActive) const {
    if (recipe_.onlySteps) return (reach.carried && parentActive) || recipe_.demand->stepped.contains(&reach);
    return isActive(reach, parentActive) ||
           std::ranges::any_of(reach.children, [&](const auto& child) { return isNeeded(*child.second, false); });
  }

  bool isDivisible(const Element& element, const Position& at) const {
    const Type type = element.content->type;
    if (at.inUnit || element.attribute) return false;
    if (at.records != nullptr && !at.records->children.empty()) return true;
    if (type != Type::None && !(type == Type::Any && at.mirrored)) return false;
    return (at.mirrored || !at.verbatim) && (at.fixed || !recipe_.rejects);
  }

  const Projection* add(const Element& element, Position at, const Projection* parent) {
    bool named = false;
    bool copied = at.copied;
    for (const Source& source : at.sources) {
      copied = copied || source.reach->copied;
      named = named || source.active || (source.fixedOnly && recipe_.demand->stepped.contains(source.reach));
      if (!source.active || source.fixedOnly) continue;
      at.whole = at.whole || source.reach->whole;
      at.copied = at.copied || (source.reach->whole && source.reach->copied);
      at.verbatim = at.verbatim || (source.reach->verbatim && recipe_.verbatim && source.reach->lookup < 0);
    }
    if (at.records != nullptr) {
      const bool readByRecords = recipe_.contextIsUnit && at.records->contextRoot() != nullptr;
      at.inUnit = at.inUnit || at.records->unit || readByRecords;
      at.mirrored = at.mirrored || at.records->mirrored;
    }
    for (const Way& way : recipe_.onlySearched) at.inUnit = at.inUnit || way.back() == &element;
    const bool shareable = at.sources.empty() && at.records == nullptr;
    const auto key = std::tuple(&element, at.verbatim, at.copied, at.fixed, at.inUnit, at.mirrored);
    if (const auto known = shared_.find(key); shareable && known != shared_.end()) return known->second;

    Projections& all = reading_.projections;
    Projection& projection = all.all.emplace_back(
        Projection{.element = &element,
                   .number = static_cast<std::uint32_t>(all.all.size()),
                   .children = std::vector<const Projection*>(element.content->children.size()),
                   .verbatim = at.verbatim,
                   .divisible = isDivisible(element, at),
                   .record = recipe_.rejects && (element.repeats() || (at.records != nullptr && at.records->unit)),
                   .copied = copied});
    reading_.facts.push_back({shareable ? nullptr : parent, named});
    if (shareable) shared_[key] = &projection;
    for (const Element* child : element.content->children) {
      Position below = at;
      below.sources.clear();
      below.fixed = at.fixed && !child->repeats();
      below.records = at.records == nullptr ? nullptr : at.records->child(child);
      bool needed = at.whole || below.records != nullptr;
      for (const Source& source : at.sources) {
        const auto found = source.reach->children.find(child->index);
        if (found == source.reach->children.end() || (source.fixedOnly && child->repeats())) continue;
        needed = needed || isNeeded(*found->second, source.active);
        below.sources.push_back(
            {found->second, !source.fixedOnly && isActive(*found->second, source.active), source.fixedOnly});
      }
      if (needed) projection.children[child->index] = add(*child, std::move(below), &projection);
    }
    return &projection;
  }

  const ReadingRecipe& recipe_;
  Reading& reading_;
  std::map<std::tuple<const Element*, bool, bool, bool, bool, bool>, const Projection*> shared_;
};

}  // namespace

void ReachSet::insert(const Reach* reach) {
  const std::size_t word = reach->number / kBits;
  if (word >= words_.size()) words_.resize(word + 1);
  words_[word] |= bitOf(*reach);
}

void ReachSet::insert(const ReachSet& other) {
  words_.resize(std::max(words_.size(), other.words_.size()));
  for (std::size_t word = 0; word < other.words_.size(); ++word) words_[word] |= other.words_[word];
}

void Demand::note(const Term& term) {
  using Kind = Term::Kind;
  if (term.kind != Kind::Child && term.kind != Kind::Descendant && term.kind != Kind::Parent &&
      term.kind != Kind::Root && term.kind != Kind::Lookup && term.kind != Kind::Records) {
    return;
  }
  for (const Reach* reach : term.shape.reaches) {
    touched.insert(reach);
    if (term.kind == Kind::Child) stepped.insert(reach);
  }
}

void Demand::add(const Demand& other) {
  stepped.insert(other.stepped);
  touched.insert(other.touched);
}

const RecordTree* RecordTree::child(const Element* wanted) const {
  const auto found = std::ranges::find_if(children, [&](const RecordTree& each) { return each.element == wanted; });
  return found == children.end() ? nullptr : &*found;
}

bool RecordTree::hasContext() const {
  return contextRoot() != nullptr ||
         std::ranges::any_of(children, [](const RecordTree& each) { return each.hasContext(); });
}

Node& Workspace::parse(Document& document) {
  arena.reset();
  parser->parse(batch, document, arena, parsed);
  return *parsed.root;
}

Reader::Reader(std::shared_ptr<const Format> format, const Projections& projections)
    : format(std::move(format)), plan(this->format->readPlan(projections)) {}

Reader::Lease Reader::lease() const {
  {
    const std::lock_guard lock(mutex_);
    if (!idle_.empty()) {
      Lease lease(idle_.back().release(), {this});
      idle_.pop_back();
      return lease;
    }
  }
  auto workspace = std::make_unique<Workspace>();
  workspace->parser = plan->parser();
  return {workspace.release(), {this}};
}

void Reader::Return::operator()(Workspace* workspace) const {
  constexpr std::size_t kLargestKept = std::size_t{1} << 20;
  std::unique_ptr<Workspace> owned(workspace);
  if (owned->batch.text.size() > kLargestKept) return;
  owned->batch.context.reset();
  const std::lock_guard lock(reader->mutex_);
  try {
    reader->idle_.push_back(std::move(owned));
  } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch)
    // A deleter must not throw. The next lease makes another.
  }
}

Reading::Reading(const ReadingRecipe& recipe) : onlySearched(recipe.onlySearched) {
  projections.everyStranger = recipe.everything;
  ProjectionBuilder(recipe, *this).build();
}

std::shared_ptr<const Reader> Reading::reader(const std::shared_ptr<const Format>& format) const {
  constexpr std::size_t kMostKept = 32;
  const std::lock_guard lock(mutex_);
  if (const auto known = readers_.find(format.get()); known != readers_.end()) return known->second;
  if (readers_.size() == kMostKept) readers_.clear();
  auto made = std::make_shared<const Reader>(format, projections);
  return readers_[format.get()] = std::move(made);
}

bool Reading::repeats() const {
  return std::ranges::any_of(projections.all, [](const Projection& each) { return each.element->repeats(); });
}

}  // namespace graft::core
