#include "structures/projection.h"

#include <map>
#include <utility>

namespace graft::core {

Projections projectAll(const Element& root, bool verbatim) {
  Projections projections;
  // An element has at most two projections: one outside all records, and one inside a record.
  std::map<std::pair<const Element*, bool>, const Projection*> made;
  const auto project = [&](const Element& element, bool outside) {
    const Projection*& known = made[{&element, outside}];
    if (known != nullptr) return known;
    const Type type = element.content->type;
    known = &projections.all.emplace_back(Projection{.element = &element,
                                                     .number = static_cast<std::uint32_t>(projections.all.size()),
                                                     .verbatim = verbatim,
                                                     .divisible = outside && !element.repeats() && type == Type::None,
                                                     .record = outside && element.repeats()});
    return known;
  };
  project(root, true);
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows
  for (std::size_t i = 0; i < projections.all.size(); ++i) {
    Projection& parent = projections.all[i];
    for (const Element* child : parent.element->content->children) {
      parent.children.push_back(project(*child, parent.divisible));
    }
  }
  return projections;
}

}  // namespace graft::core
