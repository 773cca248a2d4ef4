#include "formats/xml/binder.h"

#include <algorithm>
#include <format>
#include <utility>

#include "diagnostics/limits.h"
#include "formats/xml/characters.h"
#include "formats/xml/names.h"
#include "values/ascii.h"

namespace graft::core::xml {
namespace {

const char* skipBlank(const char* at) {
  // No other control character gets this far.
  return findKnown(at, [](Lanes lanes) { return (lanes > ' ') | (lanes < 0); });
}

const char* endOfEndTag(const char* begin, const StartTag& tag) {
  const char* at = begin + (tag.name.local.end() - tag.begin) + 1;
  while (*at != '>') ++at;
  return at + 1;
}

bool spellsTrue(std::string_view text) { return ascii::trimmed(text) == "true" || ascii::trimmed(text) == "1"; }

[[noreturn]] void failTooDeep(const char* tag) {
  throw Flaw{tag, std::format("elements are nested more than {} deep", limits::kNesting), "look for missing end tags"};
}

std::string describeName(std::string_view local, std::string_view uri) {
  return uri.empty() ? std::format("`{}` in no namespace", local) : std::format("`{}` in \"{}\"", local, uri);
}

Flaw wrongRoot(const StartTag& tag, const Element& root) {
  const std::string_view uri = writtenUri(root);
  const bool plain = uri.empty() && tag.name.uri.empty();
  Flaw flaw{tag.begin,
            plain ? std::format("the root is `{}`, but the structure's is `{}`", tag.name.local, root.local)
                  : std::format("the root is {}, but the structure's is {}", describeName(tag.name.local, tag.name.uri),
                                describeName(root.local, uri)),
            "check that this is the right file for the structure"};
  if (tag.name.local == root.local) {
    flaw.hint = std::format(R"(to read both, list both in the structure: namespace ["{}", "{}"])", uri, tag.name.uri);
  }
  return flaw;
}

}  // namespace

const char* Binder::bind(pugi::xml_node root, const BatchSource& source, Document& document, Arena& arena,
                         ParsedBatch& parsed) {
  source_ = source;
  arena_ = &arena;
  parsed_ = &parsed;
  tags_.start(source.whole, source.copy, arena);
  lines_.start(source.text, source.start);
  decoded_.clear();
  decoded_.room(source.whole.size());
  collectors_ = depth_ = tailsUsed_ = 0;
  preserveSpace_ = false;
  reported_.clear();
  parsed.seen.assign(vocabulary_.projections().all.size(), 0);
  parsed.strangers.clear();
  parsed.warnings.clear();

  StartTag tag;
  tags_.enter(root, source.whole.begin(), tag);
  const Projection& projection = vocabulary_.projections().root();
  if (vocabulary_.roots().find(tag.name.local, tag.name.space).element == nullptr) {
    throw wrongRoot(tag, *projection.element);
  }
  Node& node = *makeNode(arena, *projection.element, &document.node);
  node.detail = arena.make<NodeDetail>();
  node.detail->name = tag.name;
  place(node, tag.begin);
  parsed.root = &node;
  parsed.seen[projection.number] = 1;
  return bindElement(tag, node, &projection, false);
}

// Gives the element's end, as do bindContent and skipElement.
const char* Binder::bindElement(const StartTag& tag, Node& node, const Projection* projection, bool inOrdered) {
  const Type type = node.element->content->type;
  const bool any = type == Type::Any;
  Frame frame{node, any ? nullptr : projection, any ? nullptr : &vocabulary_.under(*projection),
              inOrdered || any || projection->verbatim};
  const bool outerPreserve = preserveSpace_;
  if (frame.ordered) listDeclarations(frame, tag, inOrdered);
  if (!tags_.attributes().empty()) bindAttributes(frame);

  const char* end = tag.empty ? tag.end : nullptr;
  if (type != Type::None && (tag.empty || !node.resumed)) end = bindPlainText(tag, node);
  if (end == nullptr) end = bindContent(tag, frame);
  // Content outweighs a stray xsi:nil, so that none is lost.
  if (frame.nil && isBlank(node.text())) node.setText({}, NodeKind::Null);
  preserveSpace_ = outerPreserve;
  return endAt(node, end);
}

// Null, with nothing done, if the element holds more than text that needs no decoding.
[[gnu::always_inline]] inline const char* Binder::bindPlainText(const StartTag& tag, Node& node) {
  const char* const stop = tag.empty ? tag.end : findKnown(tag.end, anyOf<'<', '&', '\r'>);
  if (!tag.empty && (stop[0] != '<' || stop[1] != '/')) return nullptr;
  node.setText(textBetween(tag.end, stop));
  if (collectors_ > 0) decoded_.append(node.text());
  return tag.empty ? stop : endOfEndTag(stop, tag);
}

inline const char* Binder::endAt(Node& node, const char* end) const {
  node.length = std::min(end, source_.text.end()) - source_.text.begin() - node.offset;
  return end;
}

const char* Binder::bindContent(const StartTag& tag, Frame& frame) {
  Node& node = frame.node;
  const Content& content = *node.element->content;
  const bool typed = content.type != Type::None;
  frame.tails = tailsUsed_;
  tailsUsed_ += content.children.size();
  if (tails_.size() < tailsUsed_) tails_.resize(tailsUsed_);
  collectors_ += typed ? 1 : 0;
  const std::size_t textBegin = decoded_.size();
  std::size_t runBegin = textBegin;
  bool hasChildren = false;
  // An empty run tells a writer not to indent.
  const auto listRun = [&] {
    const std::string_view run = decoded_.view().substr(runBegin);
    if (!run.empty() || (preserveSpace_ && !typed)) addToList(frame, NodeKind::TextRun, run);
  };

  const char* at = tag.end;
  StartTag inner;
  ++depth_;
  for (pugi::xml_node child = tag.node.first_child(); const char* const begin = findElement(child);
       child = child.next_sibling()) {
    takeText(frame, at, begin);
    tags_.enter(child, begin, inner);
    const Match& match = matchChild(frame, inner.name, false);
    if (match.element == nullptr) noteStranger(frame, "", inner.name, begin);
    if (match.projection == nullptr && frame.projection != nullptr) {
      // A copy lays out the gap as it would if the batch ended here.
      if (frame.ordered && !typed) {
        listRun();
        addToList(frame, NodeKind::TextRun, {}).rejected = true;
        runBegin = decoded_.size();
      }
      at = skipElement(inner);
    } else {
      if (frame.ordered) listRun();
      Node& bound = addChild(frame, match, inner.name, begin);
      if (frame.projection != nullptr) {
        Node*& slot = node.slots()[match.element->index];
        Node*& tail = tails_[frame.tails + match.element->index];
        (slot == nullptr ? slot : tail->next) = &bound;
        tail = &bound;
      }
      const bool bare = match.typed && !match.named && !frame.ordered && !bound.resumed && tags_.attributes().empty();
      at = bare ? bindPlainText(inner, bound) : nullptr;
      at = at != nullptr ? endAt(bound, at) : bindElement(inner, bound, match.projection, frame.ordered);
      runBegin = decoded_.size();
      hasChildren = true;
    }
    tags_.leave(inner);
    frame.nil = false;
  }
  --depth_;

  const char* const endTag = findEndTag(at);
  takeText(frame, at, endTag);
  node.unfinished = endTag >= source_.text.end();
  if (frame.ordered && (hasChildren || !typed || node.partial())) listRun();
  if (typed) node.setText(decoded_.view().substr(textBegin));
  collectors_ -= typed ? 1 : 0;
  tailsUsed_ = frame.tails;
  return endOfEndTag(endTag, tag);
}

const char* Binder::skipElement(const StartTag& tag) {
  if (tag.empty) return tag.end;
  const char* at = tag.end;
  const char* endTag = findKnown(at, anyOf<'<'>);
  if (endTag[1] != '/') {
    StartTag inner;
    ++depth_;
    for (pugi::xml_node child = tag.node.first_child(); const char* const begin = findElement(child);
         child = child.next_sibling()) {
      if (collectors_ > 0) keepText(textBetween(at, begin));
      tags_.enter(child, begin, inner);
      at = skipElement(inner);
      tags_.leave(inner);
    }
    --depth_;
    endTag = findEndTag(at);
  }
  if (collectors_ > 0) keepText(textBetween(at, endTag));
  return endOfEndTag(endTag, tag);
}

void Binder::bindAttributes(Frame& frame) {
  Node* lastWildcard = nullptr;
  for (const Attribute& attribute : tags_.attributes()) {
    const ResolvedName& name = attribute.name;
    if (name.space == kXmlSpace && name.local == "space") preserveSpace_ = attribute.value == "preserve";
    if (frame.node.resumed) continue;
    Match match = matchChild(frame, name, true);
    if (name.space == kXsiSpace && name.local == "nil") {
      frame.nil = spellsTrue(attribute.value);
      if (frame.projection == nullptr) continue;
      if (match.element != nullptr && match.element->wildcard) match = {};
    }
    if (match.element == nullptr) {
      if (name.space != kXsiSpace ||
          (name.local != "nil" && name.local != "schemaLocation" && name.local != "noNamespaceSchemaLocation")) {
        noteStranger(frame, "@", name, attribute.source.begin());
        continue;
      }
      if (!frame.ordered) continue;
      match = unbound_;
    } else if (match.projection == nullptr && frame.projection != nullptr) {
      continue;
    }
    Node& node = addChild(frame, match, name, attribute.source.begin());
    node.setText(attribute.value);
    node.length = attribute.source.size();
    node.attribute = true;
    if (match.projection == nullptr) continue;
    Node** link = &frame.node.slots()[match.element->index];
    if (match.element->wildcard && lastWildcard != nullptr) link = &lastWildcard->next;
    while (*link != nullptr) link = &(*link)->next;
    *link = &node;
    if (match.element->wildcard) lastWildcard = &node;
  }
}

// The top of an ordered subtree lists every declaration in force, since values may use the prefixes. Those from
// further out are `resumed`.
void Binder::listDeclarations(Frame& frame, const StartTag& tag, bool inOrdered) {
  const std::vector<Namespaces::Binding>& bindings = tags_.namespaces().bindings();
  for (std::size_t i = inOrdered ? tag.outerBindings : Namespaces::kPredefined; i < bindings.size(); ++i) {
    if (tags_.namespaces().find(bindings[i].prefix) != &bindings[i]) continue;
    Node& declaration = addToList(frame, NodeKind::Declaration, bindings[i].uri);
    declaration.detail->name.prefix = bindings[i].prefix;
    declaration.resumed = i < tag.outerBindings;
  }
}

inline const Match& Binder::matchChild(const Frame& frame, const ResolvedName& name, bool attribute) const {
  if (frame.children == nullptr) return unbound_;
  return (attribute ? frame.children->attributes : frame.children->elements).find(name.local, name.space);
}

inline Node& Binder::addChild(Frame& frame, const Match& match, const Name& name, const char* begin) {
  Node& node = *makeNode(*arena_, *match.element, &frame.node, match.slots);
  place(node, begin);
  const Projection* const projection = match.projection;
  if (projection != nullptr) parsed_->seen[projection->number] = 1;
  if (frame.ordered || match.named) {
    giveName(node, name);
    if (frame.ordered) append(frame, node);
  }
  return node;
}

Node& Binder::addToList(Frame& frame, NodeKind kind, std::string_view text) {
  Node& node = *makeNode(*arena_, anyElement(), &frame.node, 0);
  node.detail = arena_->make<NodeDetail>();
  node.setText(text, kind);
  append(frame, node);
  return node;
}

void Binder::append(Frame& frame, Node& child) {
  (frame.last == nullptr ? frame.node.detail->first : frame.last->detail->following) = &child;
  frame.last = &child;
  frame.node.ordered = true;
}

void Binder::giveName(Node& node, const Name& name) {
  node.detail = arena_->make<NodeDetail>();
  node.detail->name = name;
  if (node.element->wildcard && node.element != &anyElement() && name.local.contains("_x")) {
    node.detail->name.local = arena_->copy(unescapeName(name.local));
  }
}

inline void Binder::place(Node& node, const char* at) {
  if (at < source_.text.begin()) {
    node.resumed = true;
    return;
  }
  node.offset = at - source_.text.begin();
  const Position position = lines_.at(node.offset);
  node.line = position.line;
  node.column = position.column;
}

void Binder::keepText(std::string_view source) { decoded_.commit(decodeContent(decoded_.room(0), source)); }

// For what stands between two tags.
inline void Binder::takeText(const Frame& frame, const char* begin, const char* end) {
  if (collectors_ > 0 || frame.ordered || (begin != end && skipBlank(begin) != end)) takeUnusualText(frame, begin, end);
}

void Binder::takeUnusualText(const Frame& frame, const char* begin, const char* end) {
  const std::size_t before = decoded_.size();
  keepText(textBetween(begin, end));
  if (frame.node.element->content->type != Type::None) return;
  const std::string_view text = decoded_.view().substr(before);
  const bool blank = skipBlank(begin) == end || isBlank(text);
  if (!blank) noteStranger(frame, "#", {"text"}, skipBlank(begin));
  // Blank text with a line end is layout, which a writer makes anew. The space in `<b>x</b> <i>y</i>` is not.
  const bool layout = blank && !preserveSpace_ && text.contains('\n');
  if (collectors_ == 0 && (layout || !frame.ordered)) decoded_.truncate(before);
}

void Binder::noteStranger(const Frame& frame, std::string_view mark, const Name& name, const char* at) {
  if (at < source_.text.begin()) return;
  const bool every = vocabulary_.projections().everyStranger;
  if (!every && !reported_.insert({frame.projection, mark, name.local, name.uri}).second) return;
  const Position position = lines_.at(at - source_.text.begin());
  std::string spelled(mark);
  if (!name.uri.empty()) spelled.append("{").append(name.uri).append("}");
  spelled += name.local;
  parsed_->strangers.push_back({frame.projection, &frame.node, std::move(spelled), position.line, position.column});
}

// Moves `child` on past any text, and gives where its start tag begins, or null after the last.
inline const char* Binder::findElement(pugi::xml_node& child) const {
  for (; exists(child); child = child.next_sibling()) {
    const char* const begin = tags_.beginOf(child);
    if (begin == nullptr) continue;
    if (depth_ == limits::kNesting) failTooDeep(begin);
    return begin;
  }
  return nullptr;
}

// `at` is after the element's last child.
const char* Binder::findEndTag(const char* at) const {
  while ((at = findKnown(at, anyOf<'<'>))[1] != '/') at = scanMarkup(at, source_.whole.end()).end;
  return at;
}

}  // namespace graft::core::xml
