#include "formats/json/copier.h"

#include <algorithm>
#include <tuple>

#include "formats/json/shapes.h"
#include "formats/json/strings.h"
#include "structures/element_values.h"

namespace graft::core::json {
namespace {

const Node* following(const Node* node) { return node->detail->following; }
bool isAttribute(const Node& node) { return node.attribute || (node.element->attribute && node.element->wildcard); }
bool isBlank(std::string_view text) { return std::ranges::all_of(text, isSpace); }

}  // namespace

void Copier::open(Level::Kind kind, bool resumed) {
  layout_.open(layout_.atWrapper() ? Level::Lines : kind);
  layout_.top().filled = resumed;
}

void Copier::close(bool unfinished) { unfinished ? layout_.suspend() : layout_.close(); }

void Copier::copy(const Node& node) {
  if (node.kind == NodeKind::Broken) readValue(node, arena_);
  if (node.kind == NodeKind::Array) return copyItems(node);
  if (node.kind == NodeKind::Container) return copyMembers(node);
  if (!node.ordered) return copyScalar(node);
  node.element->content->type == Type::Any ? copyMarkup(node) : copyMembers(node);
}

// The source's spelling is kept, unless the structure makes the value one of another kind.
void Copier::copyScalar(const Node& node) {
  const Content& content = *node.element->content;
  const bool bare = node.kind == NodeKind::Number || node.kind == NodeKind::Boolean;
  if (node.kind == NodeKind::Null) return layout_.atWrapper() ? void() : layout_.word("null");
  if (content.type == Type::Any) return bare ? layout_.word(node.text()) : layout_.string(node.text());

  arena_.reset();
  const Value value = readValue(node, arena_);
  const NodeKind kind = value.isNumber()                       ? NodeKind::Number
                        : value.kind() == Value::Kind::Boolean ? NodeKind::Boolean
                                                               : NodeKind::Text;
  if (kind != node.kind || content.scale) return layout_.value(fitValue(value, content, arena_), content.spelling);
  bare ? layout_.word(node.text()) : layout_.string(node.text());
}

void Copier::copyItems(const Node& node) {
  const Node* item = node.ordered ? node.detail->first : nullptr;
  const bool lone = item != nullptr && node.element->content->list && !item->inArray && !item->rejected;
  if (lone && !layout_.atWrapper()) return copy(*item);
  open(layout_.atRootOfLines() ? Level::Lines : Level::List, node.resumed);
  for (; item != nullptr; item = following(item)) {
    if (item->rejected) continue;
    if (!item->resumed) layout_.beginItem({});
    copy(*item);
  }
  close(node.unfinished);
}

void Copier::copyMembers(const Node& node) {
  open(Level::Object, node.resumed);
  for (const Node* child = node.ordered ? node.detail->first : nullptr; child != nullptr;) {
    if (child->inArray || (child->kind == NodeKind::EmptyArray && child->size == 0)) {
      child = copyOccurrences(*child);
      continue;
    }
    if (!child->rejected && !child->resumed) layout_.beginItem(child->detail->name, isAttribute(*child));
    if (child->kind == NodeKind::TextRun) {
      copyScalar(node);
    } else if (child->kind == NodeKind::EmptyArray) {
      if (layout_.top().kind != Level::Lines) layout_.word(child->text());
    } else if (!child->rejected) {
      copy(*child);
    }
    child = following(child);
  }
  close(node.unfinished);
}

// Writes one key's array, and gives the child after it.
const Node* Copier::copyOccurrences(const Node& first) {
  const bool lines = layout_.top().kind == Level::Lines;
  if (!first.resumed) layout_.beginItem(first.detail->name, isAttribute(first));
  if (!lines) open(Level::Occurrences, first.resumed);
  const Node* item = first.inArray ? &first : following(&first);
  for (; item != nullptr && item->inArray && item->element == first.element; item = following(item)) {
    if (item->element->wildcard && item->detail->name.local != first.detail->name.local) break;
    if (item->rejected) continue;
    if (!item->resumed) layout_.beginItem({});
    copy(*item);
  }
  const bool unfinished = item != nullptr && item->kind == NodeKind::EmptyArray && item->unfinished;
  if (!lines) close(unfinished);
  return unfinished ? following(item) : item;
}

// An element of XML: its text alone, or an object in which children of one name share an array.
void Copier::copyMarkup(const Node& node) {
  const std::size_t begin = children_.size();
  bool hasText = false;
  bool hasElements = false;
  for (const Node* child = node.detail->first; child != nullptr; child = following(child)) {
    if (child->kind == NodeKind::TextRun) {
      hasText |= !isBlank(child->text());
    } else if (!child->rejected && !(child->kind == NodeKind::Declaration && child->resumed)) {
      hasElements |= child->kind != NodeKind::Declaration && !child->attribute;
      children_.push_back({child, static_cast<std::uint32_t>(children_.size() - begin)});
    }
  }
  const std::size_t end = children_.size();
  if (begin == end) return copyScalar(node);

  groupByName(begin);
  layout_.open(Level::Object);
  for (std::size_t next = begin; next < end;) {
    const Child first = children_[next];
    if (first.node->kind == NodeKind::Declaration) {
      layout_.beginItem({.local = first.node->detail->name.prefix, .prefix = "xmlns"}, true);
      layout_.string(children_[next++].node->text());
      continue;
    }
    const bool several = next + 1 < end && children_[next + 1].firstOfName == first.firstOfName;
    layout_.beginItem(first.node->detail->name, first.node->attribute);
    if (several) layout_.open(Level::Occurrences);
    for (; next < end && children_[next].firstOfName == first.firstOfName; ++next) {
      if (several) layout_.beginItem({});
      copy(*children_[next].node);
    }
    if (several) layout_.close();
  }
  if (hasText || (!hasElements && (node.size > 0 || node.kind == NodeKind::Null))) {
    layout_.beginItem({.local = kTextKey}, false);
    copyScalar(node);
  }
  layout_.close();
  children_.resize(begin);
}

// Brings the children of each name together, where the first of them stands.
void Copier::groupByName(std::size_t begin) {
  const auto nameOf = [](const Child& child) {
    const Node& node = *child.node;
    return std::tuple(node.detail->name.local, node.detail->name.prefix, node.attribute,
                      node.kind == NodeKind::Declaration);
  };
  const auto first = children_.begin() + static_cast<std::ptrdiff_t>(begin);
  std::sort(first, children_.end(), [&](const Child& left, const Child& right) {
    return std::pair(nameOf(left), left.position) < std::pair(nameOf(right), right.position);
  });
  for (auto child = first; child != children_.end(); ++child) {
    const bool again = child != first && nameOf(*child) == nameOf(child[-1]);
    child->firstOfName = again ? child[-1].firstOfName : child->position;
  }
  std::sort(first, children_.end(), [](const Child& left, const Child& right) {
    return std::pair(left.firstOfName, left.position) < std::pair(right.firstOfName, right.position);
  });
}

}  // namespace graft::core::json
