#include "structures/node.h"

#include "diagnostics/cell_names.h"

namespace graft::core {

const Document& documentOf(const Node& node) {
  const Node* top = &node;
  while (top->parent != nullptr) top = top->parent;
  return *static_cast<const Document::Top*>(top)->document;
}

Place placeOf(const Node& node) {
  const Document& document = documentOf(node);
  Place place{.file = document.name, .line = node.line, .column = node.column};
  if (node.line != 0) place.line = static_cast<std::uint32_t>(node.line + document.lineShift);
  if (node.part != 0 && node.line != 0) {
    place.cell = cellName(document.parts[node.part - 1], node.line, node.column);
  }
  return place;
}

std::string_view nameOf(const Node& node) {
  return node.element->wildcard && node.detail != nullptr ? node.detail->name.local : node.element->local;
}

std::string pathOf(const Node& node) {
  std::string path;
  for (const Node* step = &node; step->element != nullptr; step = step->parent) {
    std::string name = step->element->name;
    if (step->element->wildcard) {
      name = (step->attribute || step->element->attribute ? "@" : "") + std::string(nameOf(*step));
    }
    path.insert(0, path.empty() ? name : name + '/');
  }
  return path;
}

void placeAt(Diagnostic& diagnostic, const Node& node) {
  if (!diagnostic.place.file.empty()) return;
  diagnostic.place = placeOf(node);
  diagnostic.path = pathOf(node);
}

}  // namespace graft::core
