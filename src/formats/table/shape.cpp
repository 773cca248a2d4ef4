#include "formats/table/shape.h"

#include <algorithm>

#include "diagnostics/limits.h"
#include "formats/table/columns.h"
#include "formats/table/names.h"

namespace graft::core {
namespace {

using Path = std::vector<TableStep>;

// Adds the way to each outermost loop below `path`, up to two: all that are read, or those that are not.
void findLoops(Path& path, bool read, std::vector<const Content*>& visited, std::vector<Path>& loops) {
  const TableStep parent = path.back();
  if (!read && std::ranges::contains(visited, parent.element->content)) return;
  const auto sameContent = [&](const TableStep& step) { return step.element->content == parent.element->content; };
  if (std::any_of(path.begin(), path.end() - 1, sameContent)) return;
  visited.push_back(parent.element->content);
  for (const Element* child : parent.element->content->children) {
    path.push_back(parent.child(*child));
    if (loops.size() < 2 && (!read || path.back().projection != nullptr) && isOrHoldsLoop(*child)) {
      if (child->repeats()) {
        loops.push_back(path);
      } else {
        findLoops(path, read, visited, loops);
      }
    }
    path.pop_back();
  }
}

std::string pathText(const Path& path) {
  std::string text;
  for (std::size_t i = 1; i < path.size(); ++i) text += (i > 1 ? "/" : "") + path[i].element->name;
  return text;
}

}  // namespace

TableShape shapeOf(Path path) {
  TableShape shape{.top = path.size() - 1};
  const TableStep table = path.back();
  if (table.element->repeats() && !table.element->wildcard && path.size() > 1) {
    shape.row = table;
    path.pop_back();
  } else if (table.element->content->type == Type::Any) {
    shape.row = {&anyElement(), table.projection};
  } else {
    std::vector<Path> loops;
    for (const bool read : {true, false}) {
      std::vector<const Content*> visited;
      if (loops.empty()) findLoops(path, read, visited, loops);
      if (read && loops.size() > 1) {
        failSiblingLoops(pathText(loops[0]), pathText(loops[1]), "read each from a table of its own, as a lookup");
      }
    }
    if (!loops.empty()) {
      path = loops.front();
      shape.row = path.back();
      path.pop_back();
    }
  }
  shape.containers = std::move(path);
  for (const TableStep& step : shape.containers) {
    if (step.projection != nullptr && !step.projection->divisible) shape.divisible = false;
  }
  return shape;
}

std::optional<ColumnTarget> ColumnFinder::find(std::string_view name) {
  if (shape_.open()) return std::nullopt;
  const auto isOwnValue = [&](const Element& element) {
    return element.content->type != Type::None && foldName(name) == foldName(element.name);
  };
  ColumnTarget target;
  if (const Element* row = shape_.row.element) {
    if (descend(shape_.row, name, target) || isOwnValue(*row)) return target;
  }
  if (shape_.top >= shape_.containers.size()) return std::nullopt;
  const TableStep top = shape_.containers[shape_.top];
  target.outside = true;
  if (descend(top, name, target) || isOwnValue(*top.element)) return target;
  const std::string qualifier = top.element->name + '.';
  if (name.starts_with(qualifier) && descend(top, name.substr(qualifier.size()), target)) return target;
  return std::nullopt;
}

// A dot may part two names or belong to one, so each is tried, from the last.
bool ColumnFinder::descend(TableStep from, std::string_view name, ColumnTarget& target) {
  if (from.element->content->children.empty() || name.size() > limits::kColumnNameBytes) return false;
  for (std::size_t end = name.size(); end != 0 && end != std::string_view::npos; end = name.rfind('.', end - 1)) {
    int distance = 0;
    const Element* child = childNamed(*from.element->content, name.substr(0, end), distance);
    if (child == nullptr || (target.outside && child->repeats())) continue;
    target.path.push_back(from.child(*child));
    const bool whole = end == name.size();
    if (whole ? child->content->type != Type::None : descend(target.path.back(), name.substr(end + 1), target)) {
      target.distance += distance;
      return true;
    }
    target.path.pop_back();
  }
  return false;
}

const Element* ColumnFinder::childNamed(const Content& content, std::string_view name, int& distance) {
  const auto byName = [](const Spelled& left, const Spelled& right) { return left.folded < right.folded; };
  std::vector<Spelled>& children = children_[&content];
  if (children.empty()) {
    for (const Element* child : content.children) {
      if (child->wildcard) continue;
      children.push_back({foldName(child->name), child});
      if (child->local != child->name) children.push_back({foldName(child->local), child});
    }
    std::ranges::stable_sort(children, byName);
  }
  const Spelled wanted{foldName(name)};
  const Element* best = nullptr;
  for (const Spelled& match : std::ranges::equal_range(children, wanted, byName)) {
    const Element& child = *match.element;
    const int own = child.name == name ? 0 : foldName(child.name) == wanted.folded ? 1 : 2;
    if (best != nullptr && own >= distance) continue;
    best = &child;
    distance = own;
  }
  return best;
}

}  // namespace graft::core
