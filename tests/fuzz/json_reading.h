// Reads and copies JSON batch by batch, for the fuzz target and the unit tests.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "importers/loading.h"
#include "reading.h"

namespace graft::core::fuzz {

// Every element is read, verbatim, and may be cut.
class JsonReader {
 public:
  JsonReader(const std::string& format, const std::string& structure, Callback<void(Projections&)> adjust = keep)
      : structure_(loadStructureText(structure)), projections_(projectAll(*structure_->root, true)) {
    for (Projection& projection : projections_.all) projection.divisible = true;
    adjust(projections_);
    plan_ = formatOf(format)->readPlan(projections_);
  }

  const Element& root() const { return *structure_->root; }

  void forEachBatch(std::string_view bytes, std::size_t batchBytes,
                    Callback<void(const Batch&, const ParsedBatch&)> visit) const {
    core::forEachBatch(*plan_, bytes, batchBytes, visit);
  }

  // A line for each node, in the text's order; or the error.
  std::string read(std::string_view bytes, std::size_t batchBytes) const {
    std::vector<Line> lines;
    try {
      forEachBatch(bytes, batchBytes, [&](const Batch&, const ParsedBatch& parsed) { describe(*parsed.root, lines); });
    } catch (const Error& error) {
      return error.what();
    }
    std::ranges::stable_sort(lines, [](const Line& left, const Line& right) {
      return std::tie(left.line, left.column) < std::tie(right.line, right.column);
    });
    std::string text;
    for (const Line& line : lines) {
      text += std::to_string(line.line) + ':' + std::to_string(line.column) + ' ' + line.text + '\n';
    }
    return text;
  }

  // The document in `format`, each batch by a fragment writer, after `change` has seen its root; or the error.
  std::string copy(std::string_view bytes, std::size_t batchBytes, const std::string& format,
                   Callback<void(Node&)> change = leave) const {
    std::string text;
    StringSink file(text);
    try {
      const std::unique_ptr<WritePlan> plan = formatOf(format)->writePlan(root());
      const std::unique_ptr<Sink> sink = plan->encode(file);
      forEachBatch(bytes, batchBytes, [&](const Batch&, const ParsedBatch& parsed) {
        change(*parsed.root);
        const std::unique_ptr<Writer> writer = plan->writer()->fragment({&root()});
        writer->copy(root(), *parsed.root);
        sink->write(writer->out.view());
      });
      sink->finish();
    } catch (const Error& error) {
      return error.what();
    }
    return text;
  }

 private:
  struct Line {
    std::uint32_t line;
    std::uint32_t column;
    std::string text;
  };
  static constexpr auto keep = [](Projections&) {};
  static constexpr auto leave = [](Node&) {};

  static void describe(const Node& node, std::vector<Line>& lines) {
    static constexpr std::string_view kKinds[] = {"text ", "null", "number ", "boolean ", "",
                                                  "",      "",     "{}",      "[]",       "broken "};
    if (!node.resumed) {
      const std::string_view kind = kKinds[static_cast<std::size_t>(node.kind)];
      lines.push_back({node.line, node.column, pathOf(node).append(" ").append(kind).append(node.text())});
    }
    if (node.element->content->type == Type::Any && node.ordered) {
      for (const Node* child = node.detail->first; child; child = child->detail->following) describe(*child, lines);
    }
    for (const Element* element : node.element->content->children) {
      for (const Node* child = node.child(element->index); child; child = child->next) describe(*child, lines);
    }
  }

  std::shared_ptr<const Structure> structure_;
  Projections projections_;
  std::unique_ptr<ReadPlan> plan_;
};

}  // namespace graft::core::fuzz
