#include "formats/json/binder.h"

#include <format>

#include "formats/json/shapes.h"

namespace graft::core::json {
namespace {

bool isBracket(char first) { return first == '{' || first == '['; }

}  // namespace

void Binder::start(const Batch& batch, std::string_view text, Arena& arena, ParsedBatch& parsed) {
  arena_ = &arena;
  parsed_ = &parsed;
  parsed.root = nullptr;
  parsed.seen.assign(bindings_.size(), 0);
  parsed.strangers.clear();
  parsed.warnings.clear();
  strangers_.clear();
  begin_ = lineStart_ = text.data();
  end_ = begin_ + text.size();
  cut_ = !batch.closing.empty();
  line_ = batch.line;
  columnShift_ = batch.column;
  lineEnd_ = findByte(begin_, end_, '\n');
}

void Binder::forgetStrangers(std::size_t count) {
  for (std::vector<Stranger>& reported = parsed_->strangers; reported.size() > count; reported.pop_back()) {
    strangers_.erase({reported.back().under, reported.back().name});
  }
}

void Binder::nextLine() {
  ++line_;
  lineStart_ = lineEnd_ + 1;
  columnShift_ = 1;
  lineEnd_ = findByte(lineStart_, end_, '\n');
}

inline void Binder::place(Node& node, const char* at) {
  if (at < begin_) {
    node.resumed = true;
    return;
  }
  std::tie(node.line, node.column) = locate(std::min(at, end_));
  node.offset = at - begin_;
}

inline void Binder::list(Siblings& siblings, Node& node, std::string_view key) {
  node.detail = arena_->make<NodeDetail>();
  node.detail->name.local = key;
  if (!siblings.parent->ordered) return;
  (siblings.latestListed != nullptr ? siblings.latestListed->detail->following : siblings.parent->detail->first) =
      &node;
  siblings.latestListed = &node;
}

// For a slot that is taken already.
void Binder::link(Siblings& siblings, Node& node, std::uint32_t slot) {
  if (siblings.latest->element == node.element) {
    siblings.latest->next = &node;
    return;
  }
  if (siblings.tails == nullptr) {
    const std::size_t count = siblings.parent->element->content->children.size();
    siblings.tails = reinterpret_cast<Node**>(arena_->allocate(count * sizeof(void*)));
    std::fill_n(siblings.tails, count, nullptr);
  }
  Node* tail = siblings.tails[slot] != nullptr ? siblings.tails[slot] : siblings.parent->child(slot);
  while (tail->next != nullptr) tail = tail->next;
  siblings.tails[slot] = tail->next = &node;
}

[[gnu::always_inline]] inline Node* Binder::addInline(Siblings& siblings, const Binding& binding, std::string_view key,
                                                      const char* at) {
  Node* parent = siblings.parent;
  Node* node = makeNode(*arena_, *binding.element, parent, binding.slotCount);
  place(*node, at);
  parsed_->seen[binding.number] = 1;
  if (binding.detailed || parent->ordered) list(siblings, *node, key);
  if (parent->element == nullptr) {
    parsed_->root = node;
  } else if (parent->child(binding.slot) == nullptr) {
    parent->slots()[binding.slot] = node;
  } else {
    link(siblings, *node, binding.slot);
  }
  siblings.latest = node;
  return node;
}

Node* Binder::add(Siblings& siblings, const Binding& binding, std::string_view key, const char* at) {
  return addInline(siblings, binding, key, at);
}

Node* Binder::addAny(Siblings& siblings, std::string_view key, const char* at) {
  static const Element& element = anyElement();
  Node* node = makeNode(*arena_, element, siblings.parent, 0);
  place(*node, at);
  list(siblings, *node, key);
  return node;
}

Node* Binder::addArrayNote(Siblings& siblings, const Binding& binding, std::string_view key) {
  parsed_->seen[binding.number] = 1;
  if (!siblings.parent->ordered) return nullptr;
  Node* note = makeNode(*arena_, *binding.element, siblings.parent, binding.slotCount);
  note->kind = NodeKind::EmptyArray;
  list(siblings, *note, key);
  return note;
}

inline void Binder::readScalar(Node& node) {
  const Scalar scalar = tokens.scalar();
  node.setText(scalar.text, scalar.kind);
}

void Binder::read(Node& node, const Binding& binding) {
  const char first = tokens.peek();
  if (binding.shape == Shape::Scalar && !isBracket(first)) {
    readScalar(node);
  } else {
    readContainer(node, binding, first);
    node.unfinished = isBracket(first) && closedByCut();
  }
  if (binding.record) node.length = std::min(tokens.takenEnd(), end_) - begin_ - node.offset;
}

void Binder::readContainer(Node& node, const Binding& binding, char first) {
  if (binding.shape == Shape::Any) return readAny(node);
  if (first == 'n' || (binding.shape == Shape::Either && !isBracket(first))) return readScalar(node);
  if (binding.shape != Shape::List) {
    return first == '{' && binding.shape != Shape::Scalar ? readObject(node, binding) : refuse(node, binding, first);
  }
  node.kind = NodeKind::Array;
  beginChildren(node, binding);
  Siblings items{&node};
  if (binding.item == nullptr) return tokens.skipValue();
  if (first == '[') {
    readItems(items, *binding.item, {});
  } else if (binding.item->shape == Shape::List) {
    // It could stand for a row or for a column, and in a list of itself for anything.
    refuse(node, binding, first);
  } else {
    read(*add(items, *binding.item, {}, tokens.at()), *binding.item);
  }
}

void Binder::readAny(Node& node) {
  const char first = tokens.peek();
  if (!isBracket(first)) return readScalar(node);
  const bool object = first == '{';
  const char closer = object ? '}' : ']';
  node.kind = object ? NodeKind::Container : NodeKind::Array;
  node.ordered = true;
  Siblings children{&node};
  for (bool more = tokens.enter(closer); more; more = tokens.advance(closer)) {
    const std::string_view key = object ? tokens.key() : std::string_view();
    Node* child = addAny(children, key, tokens.at());
    child->inArray = !object;
    readAny(*child);
  }
  node.unfinished = closedByCut();
}

void Binder::readObject(Node& node, const Binding& binding) {
  beginChildren(node, binding);
  Siblings children{&node};
  const Member* expected = binding.members.empty() ? nullptr : binding.members.data();
  for (bool more = tokens.enter('}'); more; more = tokens.advance('}')) {
    const Member* member = expected;
    if (member == nullptr || !tokens.takeKey(member->spelled.data(), member->spelledSize)) {
      const char* at = tokens.at();
      const std::string_view key = tokens.key();
      member = binding.named(key);
      if (member == nullptr) {
        readOtherKey(children, binding, key, at);
        continue;
      }
    }
    readMember(children, member->binding, member->key);
    expected = binding.expectedAfter(member);
  }
}

void Binder::readOtherKey(Siblings& siblings, const Binding& binding, std::string_view key, const char* at) {
  // A container has no value of its own, but may be null and still have attributes.
  if (key == kTextKey && (binding.shape == Shape::Either || tokens.peek() == 'n')) return readOwnText(siblings);
  if (const Member* wildcard = binding.wildcardFor(key)) {
    return readMember(siblings, wildcard->binding, key.substr(wildcard == binding.anyAttribute ? 1 : 0));
  }
  if (at >= begin_ && (everyStranger_ || strangers_.insert({binding.projection, key}).second)) {
    const auto [line, column] = locate(at);
    parsed_->strangers.push_back({binding.projection, siblings.parent, std::string(key), line, column});
  }
  tokens.skipValue();
}

[[gnu::always_inline]] inline void Binder::readMember(Siblings& siblings, const Binding* binding,
                                                      std::string_view key) {
  if (binding == nullptr) return tokens.skipValue();
  if (binding->repeats && tokens.peek() == '[') return readItems(siblings, *binding, key);
  if (binding->repeats && tokens.peek() == 'n' && !binding->element->wildcard) {
    tokens.scalar();
    if (Node* note = addArrayNote(siblings, *binding, key)) note->setText("null", NodeKind::EmptyArray);
    return;
  }
  Node& node = *addInline(siblings, *binding, key, tokens.at());
  if (binding->shape == Shape::Scalar && !binding->record && !isBracket(tokens.peek())) return readScalar(node);
  read(node, *binding);
}

void Binder::readItems(Siblings& siblings, const Binding& binding, std::string_view key) {
  const bool inList = siblings.parent->kind == NodeKind::Array;
  const auto addNote = [&] { return inList ? nullptr : addArrayNote(siblings, binding, key); };
  const Node* before = siblings.latestListed;
  const bool sameKey = before != nullptr && before->element == binding.element && before->detail->name.local == key;
  const bool resumed = tokens.at() < begin_;
  bool more = tokens.enter(']');
  if (Node* note = resumed || sameKey || !more ? addNote() : nullptr) note->resumed = resumed;
  for (; more; more = tokens.advance(']')) {
    Node* item = add(siblings, binding, key, tokens.at());
    item->inArray = true;
    read(*item, binding);
  }
  if (Node* note = closedByCut() ? addNote() : nullptr) note->unfinished = true;
}

void Binder::readOwnText(Siblings& siblings) {
  Node& node = *siblings.parent;
  if (isBracket(tokens.peek()) || node.kind != NodeKind::Container) {
    tokens.skipValue();
    return node.setText(R"("#text" must be there only once, and be no object or array)", NodeKind::Broken);
  }
  readScalar(node);
  if (!node.ordered) return;
  Node* run = makeNode(*arena_, anyElement(), &node, 0);
  run->setText(node.text(), NodeKind::TextRun);
  list(siblings, *run, kTextKey);
}

void Binder::refuse(Node& node, const Binding& binding, char first) {
  const bool root = node.parent->element == nullptr;
  const char* found = first == '{' ? "an object" : first == '[' ? "an array" : "a plain value";
  const char* wanted = binding.shape == Shape::Object ? "an object"
                       : binding.shape == Shape::List ? "an array of arrays"
                                                      : "one plain value";
  const char* mend = "give it a type, or the type `any`";
  if (first == '{') mend = "give it children, or the type `any`";
  if (first == '[') mend = root || node.inArray ? "make it a `list`" : "let it repeat, with `0..*`";
  const char* at = tokens.at();
  const auto message = [&] { return std::format("found {} where the structure has {}", found, wanted); };
  // A fault of the grammar comes first, unless it would mean reading the whole document.
  if (!root || !isBracket(first)) tokens.skipValue();
  if (root) throw Malformed{std::max(at, begin_), message() + " as its root", mend};
  node.setText(arena_->copy(message() + "; if the data is right, " + mend), NodeKind::Broken);
}

}  // namespace graft::core::json
