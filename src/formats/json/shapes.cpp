#include "formats/json/shapes.h"

#include <algorithm>

namespace graft::core::json {

std::vector<const Element*> pathToLines(const Element& root) {
  std::vector<const Element*> path = {&root};
  while (true) {
    const std::vector<const Element*>& children = path.back()->content->children;
    const auto repeats = [](const Element* child) { return child->repeats() && !child->wildcard; };
    if (std::count_if(children.begin(), children.end(), repeats) == 1) {
      path.push_back(*std::ranges::find_if(children, repeats));
      return path;
    }
    if (children.size() != 1 || children[0]->wildcard) return {};
    const bool recurses = std::ranges::contains(path, children[0]);
    if (recurses) return {};
    path.push_back(children[0]);
  }
}

}  // namespace graft::core::json
