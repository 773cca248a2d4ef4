// Data, bound to a structure. Nodes live in an arena, and their text in that arena or in the batch.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "graft/errors.h"
#include "structures/structure.h"
#include "values/arena.h"

namespace graft::core {

struct Batch;

struct Name {
  std::string_view local;
  std::string_view prefix;
  std::string_view uri;
};

// What only some nodes need: wildcards, `any` content and verbatim subtrees.
struct NodeDetail {
  Name name;                  // as in the source; empty for the items of an array
  Node* first = nullptr;      // if the node is `ordered`: all its children, bound or not, in the source's order
  Node* following = nullptr;  // in the parent's list of that kind
};

enum class NodeKind : std::uint8_t {
  Text,  // has text, which is read by the element's type and spelling; it may have children too
  Null,
  // Typed by the format, and spelled the plain way whatever the element's options: JSON's digits, "true", ISO 8601.
  Number,
  Boolean,
  Date,
  Time,
  DateTime,
  Container,  // has no text of its own
  Array,      // a JSON array or a table: a `list`, or an array in `any` content
  Broken,     // could not be read (a ragged row, a bad line, an error cell). The text says why; using it is an error
  // These stand only in ordered lists:
  TextRun,      // text between child elements
  Declaration,  // xmlns:<name.prefix>="<text>"
  EmptyArray,   // `[]` for the repeating `element`
};

// A node is followed in memory by one slot for each child of its element's content: the first occurrence of that child,
// or null. Further occurrences are linked by `next`, also those of a single element: the evaluator reports them.
struct Node {
  const Element* element = nullptr;  // anyElement() for an unbound node in an ordered list
  Node* parent = nullptr;            // the root's is its Document's node, whose element is null
  Node* next = nullptr;
  NodeDetail* detail = nullptr;
  const char* data = nullptr;  // decoded, valid UTF-8. For a mixed or `any` XML element, all the text inside it
  std::uint32_t size = 0;
  std::uint32_t line = 0;  // where it starts in the file; in a workbook, its row and column
  std::uint32_t column = 0;
  std::uint32_t offset = 0;  // its source text in Batch::text; needed only where its Projection is a `record`
  std::uint32_t length = 0;
  std::uint16_t part = 0;  // in a workbook: 1 + its index in Document::parts
  NodeKind kind = NodeKind::Container;
  bool resumed : 1 = false;     // began in an earlier batch
  bool unfinished : 1 = false;  // goes on in a later batch
  bool ordered : 1 = false;     // detail->first lists its children
  bool attribute : 1 = false;   // for an unbound node; a bound one's element says
  bool inArray : 1 = false;     // JSON: an item of an array, not a lone value
  bool rejected : 1 = false;    // taken out of its slot; whoever walks an ordered list skips it
  bool held : 1 = false;        // is no part of a batch
  bool fetched : 1 = false;     // a passing copy of something that is held as bytes

  std::string_view text() const { return {data, size}; }
  void setText(std::string_view text, NodeKind textKind = NodeKind::Text) {
    data = text.data();
    size = static_cast<std::uint32_t>(text.size());
    kind = textKind;
  }
  bool partial() const { return resumed || unfinished; }
  Node** slots() { return reinterpret_cast<Node**>(this + 1); }
  Node* child(std::uint32_t index) const { return reinterpret_cast<Node* const*>(this + 1)[index]; }
};

// One input. Its `node` is the parent of each batch's root.
struct Document {
  struct Top : Node {
    const Document* document = nullptr;
  };

  Document(std::string name, std::size_t number) : name(std::move(name)), number(number) { node.document = this; }
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;

  std::string name;
  std::size_t number;              // among the run's inputs
  std::vector<std::string> parts;  // a workbook's sheets; filled before the first batch is given out
  bool tabular = false;            // an absent leaf is an empty cell, not a missing element
  bool lookup = false;             // not one of the main inputs
  std::int64_t lineShift = 0;      // added to lines, when this is a piece of a larger file
  // Set if a record's source text means nothing without the rest of the file: what to show in its place.
  std::string (*spellRecord)(const Batch& batch, const Node& record) = nullptr;
  Top node;
};

// A node with empty slots. The caller links it to the parent.
inline Node* makeNode(Arena& arena, const Element& element, Node* parent, std::size_t slotCount) {
  Node* node = new (arena.allocate(sizeof(Node) + slotCount * sizeof(void*))) Node;
  node->element = &element;
  node->parent = parent;
  for (std::size_t i = 0; i < slotCount; ++i) node->slots()[i] = nullptr;
  return node;
}
inline Node* makeNode(Arena& arena, const Element& element, Node* parent) {
  return makeNode(arena, element, parent, element.content->children.size());
}

const Document& documentOf(const Node& node);
Place placeOf(const Node& node);
// "orders/order/@id"
std::string pathOf(const Node& node);
// The name in the source for a wildcard or `any` content, else the element's; without prefix or `@`.
std::string_view nameOf(const Node& node);
// Gives the diagnostic the node's place and path, unless it has a place.
void placeAt(Diagnostic& diagnostic, const Node& node);

}  // namespace graft::core
