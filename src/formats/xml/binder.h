// Walks a tree that pugixml has parsed, and makes Nodes of what the projection reads. pugixml gives the nesting; text
// is taken from the unchanged source between the tags, where it keeps its white space and its place.
#pragma once

#include <set>
#include <string_view>
#include <tuple>
#include <vector>

#include "formats/reading.h"
#include "formats/xml/lines.h"
#include "formats/xml/start_tags.h"

namespace graft::core::xml {

// A batch as a whole document.
struct BatchSource {
  std::string_view whole;      // the opening, the text and the closing; padded
  std::string_view text;       // the batch's own part of it
  const char* copy = nullptr;  // what pugixml has parsed in place
  Position start;
};

class Binder {
 public:
  explicit Binder(const Vocabulary& vocabulary) : vocabulary_(vocabulary), tags_(vocabulary) {}

  // Fills `parsed`, and gives the end of the root. Throws a Flaw.
  const char* bind(pugi::xml_node root, const BatchSource& source, Document& document, Arena& arena,
                   ParsedBatch& parsed);

 private:
  // An element that is being bound.
  struct Frame {
    Node& node;
    const Projection* projection;  // null inside `any` content
    const Vocabulary::Children* children;
    bool ordered;
    bool nil = false;
    Node* last = nullptr;   // of its ordered list
    std::size_t tails = 0;  // where its slots' last nodes are in tails_
  };

  const char* bindElement(const StartTag& tag, Node& node, const Projection* projection, bool inOrdered);
  const char* bindPlainText(const StartTag& tag, Node& node);
  const char* bindContent(const StartTag& tag, Frame& frame);
  void bindAttributes(Frame& frame);
  void listDeclarations(Frame& frame, const StartTag& tag, bool inOrdered);
  const char* skipElement(const StartTag& tag);

  const Match& matchChild(const Frame& frame, const ResolvedName& name, bool attribute) const;
  Node& addChild(Frame& frame, const Match& match, const Name& name, const char* begin);
  Node& addToList(Frame& frame, NodeKind kind, std::string_view text);
  void append(Frame& frame, Node& child);
  void giveName(Node& node, const Name& name);
  const char* endAt(Node& node, const char* end) const;
  void place(Node& node, const char* at);

  void keepText(std::string_view source);
  void takeText(const Frame& frame, const char* begin, const char* end);
  void takeUnusualText(const Frame& frame, const char* begin, const char* end);
  void noteStranger(const Frame& frame, std::string_view mark, const Name& name, const char* at);
  const char* findElement(pugi::xml_node& child) const;
  const char* findEndTag(const char* at) const;

  const Vocabulary& vocabulary_;
  const Match unbound_{&anyElement()};
  StartTagReader tags_;
  LineCursor lines_;
  BatchSource source_;
  Arena* arena_ = nullptr;
  ParsedBatch* parsed_ = nullptr;

  // Text that cannot be a view of the source, in document order, so that an element's text takes in its children's.
  // It has room for the whole source, and so never moves.
  Buffer decoded_;
  std::size_t collectors_ = 0;  // the open elements whose value is all the text inside them
  bool preserveSpace_ = false;  // xml:space
  std::size_t depth_ = 0;
  std::vector<Node*> tails_;
  std::size_t tailsUsed_ = 0;
  std::set<std::tuple<const Projection*, std::string_view, std::string_view, std::string_view>> reported_;
};

}  // namespace graft::core::xml
