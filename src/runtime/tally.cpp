#include "runtime/tally.h"

#include "runtime/node_checks.h"

namespace graft::core {

void Tally::add(Node& node, const Projection& projection, std::size_t depth, bool fixed, ViolationHandler report) {
  if (open_.size() == depth) open_.emplace_back();
  Open& open = open_[depth];
  if (!node.resumed) {
    open.counts.assign(projection.children.size(), 0);
    open.firstPlaces.resize(projection.children.size());
    open.line = node.line;
    open.column = node.column;
  }
  std::pair<Node*, const Projection*> begun;
  for (const bool resumed : {true, false}) {  // what goes on from the last batch ends before anything else begins
    for (const Projection* below : projection.children) {
      if (below == nullptr) continue;
      const Element& element = *below->element;
      if (element.repeats() && !allCounts_ && !(below->divisible && (resumed || opensElement_))) continue;
      const bool fixedBelow = fixed && !element.repeats() && !below->children.empty();
      for (Node* child = node.slots()[element.index]; child != nullptr && (child->resumed || !resumed);
           child = child->next) {
        if (child->resumed != resumed) continue;
        if (!resumed && open.counts[element.index]++ == 0)
          open.firstPlaces[element.index] = {child->line, child->column};
        if (!resumed && !element.repeats() && open.counts[element.index] == 2 && !allCounts_) {
          Place first = placeOf(*child);
          std::tie(first.line, first.column) = open.firstPlaces[element.index];
          report(*child, describeSecond(*child, first));
        }
        if (child->unfinished && !resumed) {
          begun = {child, below};
        } else if (resumed || fixedBelow) {
          add(*child, *below, depth + 1, fixedBelow, report);
        }
      }
    }
  }
  if (begun.first != nullptr)
    add(*begun.first, *begun.second, depth + 1, fixed && !begun.first->element->repeats(), report);
  if (!allCounts_ || !node.resumed || node.unfinished) return;
  node.line = open.line;
  node.column = open.column;
  validateCounts(node, open.counts, report);
}

}  // namespace graft::core
