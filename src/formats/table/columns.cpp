#include "formats/table/columns.h"

#include <algorithm>
#include <unordered_set>

#include "diagnostics/fail.h"
#include "diagnostics/limits.h"

namespace graft::core {
namespace {

std::string joined(const std::string& path, char separator, const std::string& name) {
  return path.empty() ? name : path + separator + name;
}

// The path from `element`, inclusive, to the first loop at or below it.
std::string pathToLoop(const Element& element) {
  std::vector<std::pair<const Element*, std::string>> queue = {{&element, element.name}};
  std::unordered_set<const Content*> visited;
  for (std::size_t i = 0; i < queue.size(); ++i) {
    const Element& next = *queue[i].first;
    if (next.repeats()) return queue[i].second;
    if (!visited.insert(next.content).second) continue;
    for (const Element* child : next.content->children) queue.emplace_back(child, queue[i].second + '/' + child->name);
  }
  return {};
}

class ColumnMaker {
 public:
  explicit ColumnMaker(TableColumns& table) : table_(table) {}

  void make(const Element& top) {
    add(top, {.onChain = true});
    // A value outside the loop may be called like one inside it.
    for (const std::uint32_t column : outside_) {
      std::string& name = table_.names[column];
      if (std::count(table_.names.begin(), table_.names.end(), name) > 1) name.insert(0, top.name + '.');
    }
    table_.hasOutsideColumns = !outside_.empty();
  }

 private:
  struct Position {
    std::string name;      // of the column
    std::string path;      // from the top, for messages
    bool onChain = false;  // the top, or on the way from it to the deepest loop
    bool inLoop = false;
    bool inRow = false;
  };

  const ColumnSlot* add(const Element& element, Position at) {
    enter(element, at.path);
    ColumnSlot& slot = table_.slots.emplace_back(ColumnSlot{.element = &element, .table = &table_, .inRow = at.inRow});
    const Element* inner = at.onChain ? childWithLoop(element, at.path) : nullptr;
    slot.row = at.onChain && inner == nullptr;
    slot.loop = slot.row || element.repeats();
    if (slot.loop && !at.inLoop) at.name.clear();
    at.inLoop = at.inLoop || slot.loop;

    if (slot.row) table_.rowBegin = table_.names.size();
    if (element.wildcard) slot.nameColumn = addColumn(joined(at.name, '.', "key"), at);
    if (element.content->type != Type::None) {
      const std::string& own = at.name.empty() ? element.name : at.name;
      slot.column = addColumn(element.wildcard ? joined(at.name, '.', "value") : own, at);
    }
    for (const Element* child : element.content->children) {
      if (slot.children.size() <= child->index) slot.children.resize(child->index + 1);
      slot.children[child->index] = add(*child, {.name = child->wildcard ? at.name : joined(at.name, '.', child->name),
                                                 .path = joined(at.path, '/', child->name),
                                                 .onChain = child == inner,
                                                 .inLoop = at.inLoop,
                                                 .inRow = at.inRow || slot.row});
    }
    if (slot.row) table_.rowEnd = table_.names.size();
    open_.pop_back();
    return &slot;
  }

  void enter(const Element& element, const std::string& path) {
    if (std::ranges::contains(open_, element.content)) {
      failUsage("`" + path + "` can hold itself to any depth, so it has no fixed columns",
                "write a map that picks the columns, or write XML or JSON");
    }
    if (table_.slots.size() > 4 * limits::kColumns || table_.names.size() > limits::kColumns) {
      failUsage("the table would have more than " + std::to_string(limits::kColumns) + " columns",
                "write a map that picks the columns");
    }
    open_.push_back(element.content);
  }

  static const Element* childWithLoop(const Element& element, const std::string& path) {
    const Element* found = nullptr;
    for (const Element* child : element.content->children) {
      if (!isOrHoldsLoop(*child)) continue;
      if (found != nullptr) {
        const std::string first = joined(path, '/', pathToLoop(*found));
        failSiblingLoops(first, joined(path, '/', pathToLoop(*child)),
                         "pick the rows with `convert --loop " + (!first.contains(' ') ? first : quotedText(first)) +
                             "`, or give each loop a branch of a map and a file of its own with -o BRANCH=FILE");
      }
      found = child;
    }
    return found;
  }

  std::uint32_t addColumn(std::string name, const Position& at) {
    if (!at.inLoop) outside_.push_back(table_.names.size());
    table_.names.push_back(std::move(name));
    return table_.names.size() - 1;
  }

  TableColumns& table_;
  std::vector<const Content*> open_;
  std::vector<std::uint32_t> outside_;
};

}  // namespace

TableColumns::TableColumns(const Element& top) { ColumnMaker(*this).make(top); }

void failSiblingLoops(const std::string& first, const std::string& second, std::string hint) {
  failUsage("`" + first + "` and `" + second + "` both repeat, and one table has one kind of row", std::move(hint));
}

}  // namespace graft::core
