// Reads bytes as a table, for the fuzz targets of the table formats.
#pragma once

#include <string>
#include <string_view>

#include "formats/format.h"
#include "structures/library.h"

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
  TableReader(const std::string& format, const std::string& structure) {
    const SourceText source{"format", format};
    Mistakes mistakes;
    Library library([&](const std::string&) { return structure; });
    structure_ = library.structure(library.source("table.structure"), mistakes);
    format_ = makeFormat(parseConfigured(source, mistakes), mistakes);
    mistakes.raise();
    projections_ = projectAll(*structure_->root, false);
    projections_.all.front().divisible = true;
    plan_ = format_->readPlan(projections_);
  }

  // Every node with its place, then the error if there is one.
  std::string read(std::string_view bytes, std::size_t batchBytes) const {
    std::string text;
    try {
      const std::shared_ptr<Input> input = memoryInput("in", bytes);
      Document document("in", 0);
      const std::unique_ptr<Cutter> cutter = plan_->open(*input, document, batchBytes);
      const std::unique_ptr<BatchParser> parser = plan_->parser();
      Arena arena;
      ParsedBatch parsed;
      for (Batch batch; cutter->next(batch); arena.reset()) {
        parser->parse(batch, document, arena, parsed);
        describeRows(*parsed.root, text);
      }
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
    Mistakes mistakes;
    Library library([&](const std::string&) { return outline; });
    library.structure(library.source("outline.structure"), mistakes);
    mistakes.raise();
  }

 private:
  std::shared_ptr<const Structure> structure_;
  std::shared_ptr<const Format> format_;
  Projections projections_;
  std::unique_ptr<ReadPlan> plan_;
};

}  // namespace graft::core::fuzz
