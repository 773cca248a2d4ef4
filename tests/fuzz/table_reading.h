// Reads bytes as a table, for the fuzz targets of the table formats.
#pragma once

#include <string>
#include <string_view>

#include "importers/loading.h"
#include "reading.h"

namespace graft::core::fuzz {

inline void describeRows(const Node& node, std::string& text) {
  const bool container = !node.inArray && (node.kind == NodeKind::Container || node.kind == NodeKind::Array);
  if (!container) {
    text.append(nameOf(node)).append(toString(placeOf(node))).append(node.text()) += static_cast<char>(node.kind);
  }
  for (const Node* child = node.ordered ? node.detail->first : nullptr; child; child = child->detail->following) {
    describeRows(*child, text);
  }
  for (const Element* element : node.element->content->children) {
    for (const Node* child = node.child(element->index); child; child = child->next) describeRows(*child, text);
  }
}

class TableReader {
 public:
  TableReader(const std::string& format, const std::string& structure)
      : structure_(loadStructureText(structure)),
        format_(formatOf(format)),
        projections_(projectAll(*structure_->root, false)) {
    projections_.all.front().divisible = true;
    plan_ = format_->readPlan(projections_);
  }

  // Every node with its place, then the error if there is one.
  std::string read(std::string_view bytes, std::size_t batchBytes) const {
    std::string text;
    try {
      forEachBatch(*plan_, bytes, batchBytes,
                   [&](const Batch&, const ParsedBatch& parsed) { describeRows(*parsed.root, text); });
    } catch (const Error& error) {
      text += error.what();
    }
    return text;
  }

  // Whatever the header, its outline must be a structure that loads.
  void checkOutline(std::string_view bytes) const {
    std::string outline;
    try {
      outline = format_->outline({memoryInput("in", bytes).get()}).value_or("");
    } catch (const Error&) {
      return;
    }
    loadStructureText(outline);
  }

 private:
  std::shared_ptr<const Structure> structure_;
  std::shared_ptr<const Format> format_;
  Projections projections_;
  std::unique_ptr<ReadPlan> plan_;
};

}  // namespace graft::core::fuzz
