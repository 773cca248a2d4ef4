// What the XML reader makes of a document, as text that does not show where the batches were cut.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "formats/xml/reader.h"
#include "formats/xml/writer.h"

namespace graft::core::xml {

// Everything, as `any` content that may be cut at any depth.
inline const Projections& wholeDocument() {
  static const Projections projections{.all = {Projection{.element = &anyElement(), .divisible = true}}};
  return projections;
}

// Calls `use(batch, parsed)` for each batch.
template <class Use>
void readBatches(std::string_view text, const Projections& projections, std::size_t batchBytes, const Options& options,
                 Use use) {
  const auto plan = makeReadPlan(projections, options);
  const auto input = memoryInput("in.xml", text);
  Document document("in.xml", 0);
  const auto cutter = plan->open(*input, document, batchBytes);
  const auto parser = plan->parser();
  Arena arena;
  ParsedBatch parsed;
  for (Batch batch; cutter->next(batch); arena.reset()) {
    parser->parse(batch, document, arena, parsed);
    use(batch, parsed);
  }
}

// An element is `name(@attribute(value)text child(...))`, a name is `{uri}local`, and null is `~`.
inline void transcribe(const Node& node, bool places, std::string& out) {
  if (node.kind == NodeKind::Declaration) return;
  if (node.kind == NodeKind::TextRun) {
    out += node.text();
    return;
  }
  if (!node.resumed) {
    if (node.attribute) out += '@';
    if (node.element->wildcard && !node.detail->name.uri.empty()) out.append("{").append(node.detail->name.uri) += '}';
    out += nameOf(node);
    if (places) out += ':' + std::to_string(node.line) + ':' + std::to_string(node.column);
    out += '(';
  }
  std::vector<const Node*> children;
  if (node.ordered) {
    for (const Node* child = node.detail->first; child != nullptr; child = child->detail->following) {
      children.push_back(child);
    }
  } else {
    for (std::uint32_t i = 0; i < node.element->content->children.size(); ++i) {
      for (const Node* child = node.child(i); child != nullptr; child = child->next) children.push_back(child);
    }
    std::ranges::sort(children, [](const Node* one, const Node* other) {
      return std::tie(one->line, one->column) < std::tie(other->line, other->column);
    });
  }
  bool hasRuns = node.partial();
  for (const Node* child : children) {
    transcribe(*child, places, out);
    hasRuns = hasRuns || (node.ordered && !child->attribute && child->kind != NodeKind::Declaration);
  }
  if (!hasRuns) out += node.kind == NodeKind::Null ? "~" : node.text();
  if (!node.unfinished) out += ')';
}

struct Reading {
  const Projections* projections = &wholeDocument();
  std::size_t batchBytes = 1 << 17;
  bool places = false;
  Options options;
};

// The transcript, or `!line:column: message` for a document that is refused.
inline std::string transcript(std::string_view text, const Reading& reading = {}) {
  std::string out;
  try {
    readBatches(text, *reading.projections, reading.batchBytes, reading.options,
                [&](const Batch&, const ParsedBatch& parsed) { transcribe(*parsed.root, reading.places, out); });
  } catch (const Error& error) {
    const Diagnostic& first = error.diagnostics.front();
    return '!' + std::to_string(first.place.line) + ':' + std::to_string(first.place.column) + ": " + first.message;
  }
  return out;
}

constexpr std::string_view kDeclaration = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";

// The root of each batch, copied by a fragment writer of its own.
inline std::string copied(const std::string& text, const Projections& projections, std::size_t batchBytes) {
  const Element& root = *projections.root().element;
  const auto plan = makeWritePlan(root, {});
  std::string out;
  readBatches(text, projections, batchBytes, {}, [&](const Batch&, const ParsedBatch& parsed) {
    const auto writer = plan->writer()->fragment({&root});
    writer->copy(root, *parsed.root);
    out += writer->out.view();
  });
  return out.substr(kDeclaration.size());
}

}  // namespace graft::core::xml
