#include "importers/name_matching.h"

#include <algorithm>

#include "maps/program.h"
#include "syntax/printing.h"

namespace graft::core {
namespace {

// A likeness that lies further off than this is chance.
constexpr std::size_t kSearchDepth = 5;
constexpr std::size_t kSearchWidth = 200;

bool hasValue(const Element& element) { return element.content->type != Type::None; }

bool converts(Type from, Type to) {
  if (from <= Type::String || to <= Type::String || from == to) return true;
  return (isNumeric(from) && isNumeric(to)) || (from == Type::Date && to == Type::DateTime);
}

// The containers below `input`, nearest first.
std::vector<Found> containersBelow(const Content& input, const std::set<const Element*>& taken, bool throughLoops) {
  std::vector<Found> found(1);
  for (std::size_t i = 0; i < found.size() && found.size() < kSearchWidth; ++i) {
    if (found[i].steps.size() == kSearchDepth) break;
    for (const Element* child : (i == 0 ? input : *found[i].element->content).children) {
      if (child->wildcard || taken.contains(child) || child->content->children.empty()) continue;
      if (child->repeats() && !throughLoops) continue;
      Found below{child, found[i].path + (i == 0 ? "" : "/") + spellStep(*child), found[i].steps};
      below.steps.push_back(child);
      found.push_back(std::move(below));
    }
  }
  found.erase(found.begin());
  return found;
}

// The values in `output` and in the containers that it spells out itself.
void listValues(const Content& output, std::size_t depth, std::vector<const Element*>& values) {
  for (const Element* child : output.children) {
    if (hasValue(*child)) {
      values.push_back(child);
    } else if (depth < kSearchDepth && values.size() < kSearchWidth && !child->repeats() &&
               child->content->typeName.empty()) {
      listValues(*child->content, depth + 1, values);
    }
  }
}

// How many of the values the loop's item can give, with the elements around it; 0 if the item itself gives none.
std::size_t scoreLoop(const Found& loop, const std::vector<const Element*>& values) {
  std::size_t own = 0;
  std::size_t around = 0;
  for (const Element* value : values) {
    const auto gives = [value](const Element* step) { return matchChild(*step->content, *value) != nullptr; };
    if (gives(loop.element) || findNested(*loop.element->content, *value, {}).element != nullptr) {
      ++own;
    } else if (std::ranges::any_of(loop.steps, gives)) {
      ++around;
    }
  }
  return own == 0 ? 0 : own + around;
}

}  // namespace

std::string spellStep(const Element& element) { return element.wildcard ? element.name : spellName(element.name); }

const Element* matchChild(const Content& input, const Element& output) {
  const Element* match = matchByName(input, output);
  if (match == nullptr || match->wildcard) return nullptr;
  const bool bothHaveChildren = !match->content->children.empty() && !output.content->children.empty();
  const bool fits = hasValue(*match) == hasValue(output) || bothHaveChildren || output.content->type == Type::Any;
  return fits && converts(match->content->type, output.content->type) ? match : nullptr;
}

bool namesakesFit(const Content& input, const Content& output) {
  std::vector<std::pair<const Content*, const Content*>> pending = {{&input, &output}};
  std::set visited(pending.begin(), pending.end());
  while (!pending.empty()) {
    const auto [from, to] = pending.back();
    pending.pop_back();
    for (const Element* child : to->children) {
      const Element* namesake = from == to ? nullptr : matchByName(*from, *child);
      if (namesake == nullptr || namesake->wildcard) continue;
      if (matchChild(*from, *child) == nullptr || (namesake->repeats() && !child->repeats())) return false;
      if (visited.emplace(namesake->content, child->content).second)
        pending.emplace_back(namesake->content, child->content);
    }
  }
  return true;
}

Found findNested(const Content& input, const Element& output, const std::set<const Element*>& taken) {
  Found only;
  for (const Found& container : containersBelow(input, taken, false)) {
    const Element* match = matchChild(*container.element->content, output);
    if (match == nullptr || !hasValue(*match)) continue;
    if (only.element != nullptr) return {};
    only = {match, container.path + "/" + spellStep(*match)};
  }
  return only;
}

Found findLoop(const Content& input, const Element& output, const std::set<const Element*>& taken, bool strict) {
  std::vector<const Element*> values;
  listValues(*output.content, 0, values);
  Found best;
  std::size_t bestScore = 0;
  for (const Found& candidate : containersBelow(input, taken, true)) {
    const std::size_t score = candidate.element->repeats() ? scoreLoop(candidate, values) : 0;
    if (score <= bestScore) continue;
    best = candidate;
    bestScore = score;
  }
  return strict && 4 * bestScore < 3 * values.size() ? Found() : best;
}

}  // namespace graft::core
