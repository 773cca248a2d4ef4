#include "structures/structure.h"

#include <unordered_set>

namespace graft::core {

bool holdsLoop(const Content& content) {
  if (content.children.empty()) return false;
  std::vector<const Content*> waiting = {&content};
  std::unordered_set<const Content*> seen = {&content};
  while (!waiting.empty()) {
    const Content* next = waiting.back();
    waiting.pop_back();
    for (const Element* child : next->children) {
      if (child->repeats()) return true;
      if (seen.insert(child->content).second) waiting.push_back(child->content);
    }
  }
  return false;
}

const Element& anyElement() {
  static const Content content{.type = Type::Any, .nullable = true};
  static const Element element{
      .name = "*", .local = "*", .wildcard = true, .min = 0, .max = kUnbounded, .content = &content};
  return element;
}

}  // namespace graft::core
