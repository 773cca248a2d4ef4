#include <algorithm>

#include "diagnostics/fail.h"
#include "runtime/emitter.h"
#include "runtime/loops.h"
#include "structures/element_values.h"
#include "values/number_text.h"

namespace graft::core {
namespace {

bool hasElements(const Body& body) {
  return std::ranges::any_of(body.children, [](const Child& each) { return !each.element->attribute; });
}

// Whether no statement names a child element.
bool onlyCopies(const Body& body) {
  return std::ranges::all_of(body.children, [](const Child& each) {
    return each.element->attribute || each.productions.empty() || each.productions[0].star ||
           each.productions[0].span.source == nullptr;
  });
}

}  // namespace

void Emitter::act(const Body& body) {
  for (const Action& action : body.actions) {
    statement_ = &action.span;
    context_.lastRead = item_;
    const bool active = code_.holds(action.guard, context_);
    if (action.kind == Action::Kind::Pick) context_.locals[action.slot] = Value::ofBoolean(false);
    if (!active) continue;
    if (action.kind == Action::Kind::Pick) {
      pick(action);
    } else if (action.kind == Action::Kind::Let) {
      context_.locals[action.slot] = code_[action.value].evaluate(context_);
    } else if (!code_.holds(action.value, context_)) {
      std::string message = toText(code_[action.message].evaluate(context_));
      context_.lastRead = item_;
      failData(std::move(message));
    }
  }
}

void Emitter::pick(const Action& action) {
  std::optional<SavedVariables> first;
  code_[action.loop].run(context_, [&] {
    if (first) {
      context_.lastRead = context_.locals[action.loop->item].node();
      failData("this loop has a second turn, but its element occurs only once", "narrow it with `where` or `limit 1`");
    }
    first.emplace(*action.loop, context_);
    return true;
  });
  context_.locals[action.slot] = Value::ofBoolean(first.has_value());
}

// The element's own value, fitted to it; absent if it has none.
Value Emitter::ownValue(const Body& body, const Element& element) {
  Value own;
  for (const Production& text : body.text) {
    statement_ = &text.span;
    context_.lastRead = item_;
    if (!code_.holds(text.guard, context_)) continue;
    const Value value = code_[text.value].evaluate(context_);
    if (!own.missing() && !value.missing()) {
      failValue("`" + element.name + "` occurs only once, and this is a second value for it", toText(value));
    }
    if (!own.missing() || value.kind() == Value::Kind::Absent) continue;
    own = value.missing() ? value : fitValue(value, *element.content, *context_.arena);
    const bool written = !own.missing() || (own.kind() == Value::Kind::Null && element.content->nullable);
    found_ = found_ || (text.value->readsData && written);
  }
  return own;
}

void Emitter::children(const Body& body, const Element& element, const Value& own, const Element* only) {
  const Content& content = *body.content;
  std::uint64_t* counts = nullptr;
  if (!content.choices.empty() && only == nullptr && own.kind() != Value::Kind::Null) {
    counts =
        reinterpret_cast<std::uint64_t*>(context_.arena->allocate(content.children.size() * sizeof(std::uint64_t)));
    std::fill_n(counts, content.children.size(), 0);
  }
  const bool nil = own.kind() == Value::Kind::Null;
  bool textDue = own.kind() != Value::Kind::Absent;
  // In a table the element's own column stands before those of its attributes.
  const bool textFirst = order_ == static_cast<std::size_t>(ChildOrder::LoopsLast);
  for (const ChildCode& each : code_[&body].children[order_]) {
    const Element& next = *each.element;
    if ((only != nullptr && &next != only) || (nil && !next.attribute)) continue;
    if (textDue && (textFirst || !next.attribute)) {
      writer_.text(element, own);
      textDue = false;
    }
    if (each.value == nullptr) {
      const std::uint64_t count = child(*each.child);
      if (counts != nullptr) counts[next.index] = count;
      continue;
    }
    statement_ = &each.child->productions[0].span;
    making_ = &next;
    context_.lastRead = item_;
    Value value = each.value->evaluate(context_);
    bool fits = value.kind() == each.fitting;
    if (each.plainNumber && value.isText()) {
      const Value number = readShortNumber(value.text(), next.content->type);
      fits = !number.missing();
      if (fits) value = number;
    }
    if (fits) {
      writer_.leaf(next, value, nullptr);
      found_ = found_ || each.readsData;
      making_ = nullptr;
    } else {
      leaf(next, value, each.readsData);
    }
  }
  if (textDue) writer_.text(element, own);
  if (counts != nullptr) checkChoices(element, counts);
}

void Emitter::checkChoices(const Element& element, const std::uint64_t* counts) {
  for (const Choice& choice : element.content->choices) {
    const auto given = static_cast<std::uint64_t>(std::count_if(
        choice.members.begin(), choice.members.end(), [&](std::uint32_t member) { return counts[member] > 0; }));
    if (given == 0 ? choice.required : given > 1 && !choice.repeats) {
      lack({.element = &element, .count = given, .choice = &choice});
    }
  }
}

// `kept`: it is written even if it finds nothing.
bool Emitter::container(const Body& body, const Element& element, bool kept, const Element* only) {
  const Content& content = *body.content;
  const bool isRoot = path_.empty();
  const bool optional = (element.min == 0 || element.repeats()) && !isRoot;
  const bool foundOutside = std::exchange(found_, false);
  const bool lackedOutside = lack_.element != nullptr;
  path_.push_back(&element);
  act(body);
  Value own = body.text.empty() ? Value() : ownValue(body, element);
  const Node* source = body.source == nullptr ? nullptr : code_[body.source].evaluate(context_).node();
  const bool sourceIsNil = source != nullptr && source->kind == NodeKind::Null && onlyCopies(body);
  if (sourceIsNil && own.missing()) {
    own = Value::null();
    found_ = found_ || content.nullable;
  }
  if (own.kind() == Value::Kind::Null && !content.nullable) own = Value();
  if (own.kind() == Value::Kind::Absent && optional && !body.text.empty() && !body.text[0].star) {
    path_.pop_back();
    found_ = foundOutside;
    return false;
  }
  if (own.kind() == Value::Kind::Absent && content.type != Type::None && (!optional || body.text.empty())) {
    if (!content.nullable && content.type != Type::Any && !allowsEmpty(content)) {
      path_.pop_back();
      lack({.element = &element});
      path_.push_back(&element);
    } else if (content.nullable && !optional) {
      own = Value::null();
    }
  }
  // A null must not take the place of child elements that have values.
  if (own.kind() == Value::Kind::Null && !sourceIsNil && hasElements(body)) own = Value();
  kept = kept || isRoot || (content.list && source != nullptr) ||
         (body.keptBy != nullptr && code_[body.keptBy].evaluate(context_).isTrue());
  if (content.children.empty() && own.kind() != Value::Kind::Absent) {
    path_.pop_back();
    writer_.leaf(element, own, nameFor(element, source != nullptr ? source : item_));
    found_ = found_ || kept || foundOutside;
    return true;
  }
  const Writer::Mark mark = kept ? Writer::Mark() : writer_.mark();
  const Name* name = nameFor(element, source != nullptr ? source : item_);
  if (content.type == Type::None || !content.children.empty()) {
    writer_.open(element, name);
    children(body, element, own, only);
    writer_.close(element);
  } else if (own.kind() != Value::Kind::Absent) {
    writer_.leaf(element, own, name);
  } else {
    writer_.leaf(element, content.type == Type::String ? Value::ofText({}) : Value::null(), name);
  }
  path_.pop_back();

  const bool hollow = !kept && !found_ && body.readsData;
  found_ = found_ || kept;
  if (found_ && lack_.element != nullptr) failLack();
  found_ = found_ || foundOutside;
  if (!hollow || !(optional || content.nullable)) return true;
  writer_.rollback(mark);
  if (!lackedOutside) lack_ = {};
  return !optional && noValue(element, false, false);
}

}  // namespace graft::core
