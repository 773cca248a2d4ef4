#include "tables/tables.h"

#include <set>
#include <stdexcept>

namespace graft::core::testing {
namespace {

std::vector<const Node*> childrenOf(const Node& node) {
  std::vector<const Node*> children;
  if (node.ordered) {
    for (const Node* child = node.detail->first; child != nullptr; child = child->detail->following)
      children.push_back(child);
  }
  for (const Element* element : node.element->content->children) {
    for (const Node* child = node.child(element->index); child != nullptr; child = child->next)
      children.push_back(child);
  }
  return children;
}

std::string valueOf(const Node& node, bool places) {
  const char* const mark = node.kind == NodeKind::Text      ? ""
                           : node.kind == NodeKind::Null    ? "_"
                           : node.kind == NodeKind::Number  ? "#"
                           : node.kind == NodeKind::Boolean ? "%"
                           : node.kind == NodeKind::Broken  ? "!"
                                                            : "~";
  const std::string place = '@' + std::to_string(node.line) + ':' + std::to_string(node.column);
  return mark + std::string(node.text()) + (places || node.kind == NodeKind::Broken ? place : "");
}

std::string contentOf(const Node& node, bool places);

std::string pictureOf(const Node& node, bool places) {
  std::string text = node.element->wildcard ? std::string(nameOf(node)) : node.element->name;
  if (node.kind < NodeKind::Container || node.kind == NodeKind::Broken) text += '=' + valueOf(node, places);
  return childrenOf(node).empty() ? text : text + '{' + contentOf(node, places) + '}';
}

std::string contentOf(const Node& node, bool places) {
  std::string text;
  for (const Node* child : childrenOf(node)) text += (text.empty() ? "" : " ") + pictureOf(*child, places);
  return text;
}

// Containers get a line where they begin, so the picture is the same wherever batches end.
void draw(const Node& container, bool places, std::string& text) {
  for (const Node* child : childrenOf(container)) {
    if (child->inArray) {
      text += (child->kind == NodeKind::Container ? contentOf(*child, places) : valueOf(*child, places)) + '\n';
    } else if (child->kind == NodeKind::Container || child->kind == NodeKind::Array) {
      if (!child->resumed) text += '[' + std::string(nameOf(*child)) + "]\n";
      draw(*child, places, text);
    } else {
      text += pictureOf(*child, places) + '\n';
    }
  }
}

std::string describe(const Diagnostic& diagnostic) {
  return toString(diagnostic.place) + ": " + diagnostic.message +
         (diagnostic.hint.empty() ? "" : "; " + diagnostic.hint) + '\n';
}

}  // namespace

std::string rowsOf(const std::string& columns) { return "rows list { row 0..* { " + columns + " } }"; }

std::string readTable(const TableRead& how, const std::string& bytes) {
  const std::shared_ptr<const Structure> structure = loadStructureText(how.structure);
  Projections projections = projectAll(*structure->root, false);
  projections.all.front().divisible = true;
  std::string text;
  std::set<std::string> remarks;
  try {
    const std::unique_ptr<ReadPlan> plan = formatOf(how.format)->readPlan(projections);
    forEachBatch(*plan, bytes, how.batchBytes, [&](const Batch&, const ParsedBatch& parsed) {
      draw(*parsed.root, how.places, text);
      for (const Stranger& stranger : parsed.strangers) remarks.insert('?' + stranger.name + '\n');
      for (const Diagnostic& warning : parsed.warnings) remarks.insert("warning: " + describe(warning));
    });
  } catch (const Error& error) {
    return text + "error: " + describe(error.diagnostics.front());
  }
  for (const std::string& remark : remarks) text += remark;
  return text;
}

std::string outlineOf(const std::string& format, const std::vector<std::string>& files) {
  std::vector<std::shared_ptr<Input>> owned;
  std::vector<Input*> inputs;
  inputs.reserve(files.size());
  for (const std::string& bytes : files) inputs.push_back(owned.emplace_back(memoryInput("in", bytes)).get());
  std::string text;
  for (const char letter : formatOf(format)->outline(inputs).value_or("")) {
    const bool space = letter == ' ' || letter == '\n';
    if (!space || !text.ends_with(' ')) text += space ? ' ' : letter;
  }
  return text.substr(0, text.size() - 1);
}

std::vector<const Element*> Events::pathTo(const std::string& name) const {
  std::vector<const Element*> path = path_;
  for (const Element* child : path_.back()->content->children) {
    if (child->name == name) path.push_back(child);
  }
  if (path.size() == path_.size()) throw std::invalid_argument("no element " + name);
  return path;
}

Events& Events::open(const std::string& name) {
  path_ = pathTo(name);
  writer_.open(*path_.back(), nullptr);
  return *this;
}

Events& Events::leaf(const std::string& name, const Value& value) {
  writer_.leaf(*pathTo(name).back(), value, nullptr);
  return *this;
}

Events& Events::text(std::string_view text) {
  writer_.text(*path_.back(), Value::ofText(text));
  return *this;
}

Events& Events::close() {
  writer_.close(*path_.back());
  path_.pop_back();
  return *this;
}

std::string writeTable(const std::string& format, const std::string& structure,
                       const std::function<void(Events&)>& send, const std::string& existing) {
  const std::shared_ptr<const Structure> loaded = loadStructureText(structure);
  try {
    const std::unique_ptr<WritePlan> plan = formatOf(format)->writePlan(*loaded->root);
    const std::unique_ptr<Writer> writer = plan->writer();
    writer->open(*loaded->root, nullptr);
    Events events(*writer, {loaded->root});
    send(events);
    events.close();
    std::string bytes;
    StringSink file(bytes);
    const std::unique_ptr<Sink> encoder =
        existing.empty() ? plan->encode(file) : plan->encodeAfter(*memoryInput("old", existing), file);
    if (encoder == nullptr) return std::string(writer->out.view());
    // In pieces that end anywhere.
    for (std::size_t at = 0; at < writer->out.size(); at += 7) encoder->write(writer->out.view().substr(at, 7));
    encoder->finish();
    return bytes;
  } catch (const Error& error) {
    return "error: " + describe(error.diagnostics.front());
  }
}

}  // namespace graft::core::testing
