#include "runtime/packing.h"

#include <utility>

#include "runtime/varint.h"

namespace graft::core {
namespace {

// The first byte is the kind, with these.
constexpr unsigned kKindMask = 0x1F;
constexpr unsigned kHasChildren = 0x20;
constexpr unsigned kOwnLine = 0x40;  // else that of its parent
constexpr unsigned kUnusual = 0x80;  // a second byte has the flags

enum Flag : unsigned {
  kResumed = 1,
  kUnfinished = 2,
  kOrdered = 4,
  kAttribute = 8,
  kInArray = 16,
  kNamed = 32,
  kPart = 64
};

// Before each child; a bound one has its index added.
enum Marker : unsigned { kEnd = 0, kUnbound = 1, kBound = 2 };

void packHead(Buffer& out, const Node& node, const Node* parent, bool children, bool ordered) {
  const bool ownPart = parent == nullptr ? node.part != 0 : node.part != parent->part;
  const unsigned flags = (node.resumed ? kResumed : 0U) | (node.unfinished ? kUnfinished : 0U) |
                         (ordered ? kOrdered : 0U) | (node.attribute ? kAttribute : 0U) |
                         (node.inArray ? kInArray : 0U) | (node.detail != nullptr ? kNamed : 0U) |
                         (ownPart ? kPart : 0U);
  const bool ownLine = parent == nullptr || node.line != parent->line;
  char* to = out.room(node.size + 5 * kLongestVarint);
  *to++ = static_cast<char>(static_cast<unsigned>(node.kind) | (children ? kHasChildren : 0U) |
                            (ownLine ? kOwnLine : 0U) | (flags != 0 ? kUnusual : 0U));
  if (flags != 0) *to++ = static_cast<char>(flags);
  if (ownPart) to = putVarint(to, node.part);
  if (ownLine) to = putVarint(to, node.line);
  out.commit(putBytes(putVarint(to, node.column), node.text()));
  if (node.detail == nullptr) return;
  const Name& name = node.detail->name;
  for (const std::string_view part : {name.local, name.prefix, name.uri}) appendBytes(out, part);
}

void pack(Buffer& out, const Node& node, const Node* parent, const Projection* projection,
          std::vector<const Node*>* packed) {
  const Content& content = *node.element->content;
  const bool ordered = node.ordered && (projection == nullptr || projection->verbatim || content.type == Type::Any);
  const bool children = ordered || !content.children.empty();
  packHead(out, node, parent, children, ordered);
  if (packed != nullptr) packed->push_back(&node);
  if (!children) return;
  for (const Node* child = ordered ? node.detail->first : nullptr; child != nullptr; child = child->detail->following) {
    if (child->rejected) continue;
    appendVarint(out, child->element == &anyElement() ? kUnbound : kBound + child->element->index);
    pack(out, *child, &node, nullptr, packed);
  }
  for (std::uint32_t index = 0; !ordered && index < content.children.size(); ++index) {
    const Projection* below = projection == nullptr ? nullptr : projection->children[index];
    if (projection != nullptr && below == nullptr) continue;
    for (const Node* child = node.child(index); child != nullptr; child = child->next) {
      appendVarint(out, kBound + index);
      pack(out, *child, &node, below, packed);
    }
  }
  out.append(static_cast<char>(kEnd));
}

void reverse(Node*& first) {
  Node* reversed = nullptr;
  while (first != nullptr) reversed = std::exchange(first, std::exchange(first->next, reversed));
  first = reversed;
}

}  // namespace

void packTree(Buffer& out, const Node& node, const Projection* projection, std::vector<const Node*>* packed) {
  pack(out, node, nullptr, projection, packed);
}

void packAlone(Buffer& out, const Node& node, std::vector<const Node*>* packed) {
  packHead(out, node, nullptr, false, false);
  if (packed != nullptr) packed->push_back(&node);
}

Node* Unpacker::tree(const Element& element, Node* parent) {
  const std::vector<const Element*>& elements = element.content->children;
  Node* node = makeNode(*arena, element, parent, elements.size());
  if (made != nullptr) made->push_back(node);
  const unsigned head = static_cast<unsigned char>(*at++);
  const unsigned flags = (head & kUnusual) != 0 ? static_cast<unsigned char>(*at++) : 0U;
  node->part = (flags & kPart) != 0 ? static_cast<std::uint16_t>(takeVarint(at)) : parent->part;
  node->line = (head & kOwnLine) != 0 ? static_cast<std::uint32_t>(takeVarint(at)) : parent->line;
  node->column = static_cast<std::uint32_t>(takeVarint(at));
  node->setText(takeBytes(at), static_cast<NodeKind>(head & kKindMask));
  node->held = held;
  node->fetched = fetched;
  if (flags != 0) {
    node->resumed = (flags & kResumed) != 0;
    node->unfinished = (flags & kUnfinished) != 0;
    node->ordered = (flags & kOrdered) != 0;
    node->attribute = (flags & kAttribute) != 0;
    node->inArray = (flags & kInArray) != 0;
  }
  if ((flags & kNamed) != 0) {
    node->detail = arena->make<NodeDetail>();
    node->detail->name = {takeBytes(at), takeBytes(at), takeBytes(at)};
  }
  if ((head & kHasChildren) == 0) return node;

  Node** inOrder = node->ordered ? &node->detail->first : nullptr;
  bool several = false;
  for (std::uint64_t marker = takeVarint(at); marker != kEnd; marker = takeVarint(at)) {
    Node* child = tree(marker == kUnbound ? anyElement() : *elements[marker - kBound], node);
    if (inOrder != nullptr) *std::exchange(inOrder, &child->detail->following) = child;
    if (marker == kUnbound || child->kind >= NodeKind::TextRun) continue;
    child->next = std::exchange(node->slots()[marker - kBound], child);
    several = several || child->next != nullptr;
  }
  for (std::size_t index = 0; several && index < elements.size(); ++index) reverse(node->slots()[index]);
  return node;
}

}  // namespace graft::core
