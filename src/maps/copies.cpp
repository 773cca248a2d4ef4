#include "maps/copies.h"

#include <algorithm>

#include "values/ascii.h"

namespace graft::core {
namespace {

std::string looseName(const Element& element) {
  std::string name;
  for (const char letter : element.local) {
    if (letter == ' ' || letter == '_' || letter == '-') continue;
    name += ascii::toLower(letter);
  }
  return name;
}

const Element* copiedChild(const Content& input, const Element& output, bool attributesOnly) {
  const Element* match = matchByName(input, output);
  return match != nullptr && attributesOnly && input.type != Type::None && !match->attribute ? nullptr : match;
}

}  // namespace

const Element* matchByName(const Content& input, const Element& output) {
  const std::vector<const Element*>& children = input.children;
  if (output.index < children.size() && children[output.index]->name == output.name) return children[output.index];
  for (const Element* child : children) {
    if (child->name == output.name) return child;
  }
  if (output.wildcard) return nullptr;
  const std::string wanted = looseName(output);
  const Element* found = nullptr;
  for (const Element* child : children) {
    if (child->wildcard || looseName(*child) != wanted) continue;
    if (found != nullptr) return nullptr;
    found = child;
  }
  return found;
}

void Copier::fill(Production& production, const Term* source, const Element& output, bool attributesOnly) {
  if (!source->shape.isElement()) return;  // a mistake has been reported
  fillUnmarked(production, source, output, attributesOnly);
  if (production.body == nullptr) return;
  std::vector<const Content*> open;
  std::size_t budget = 2000;
  for (Reach* reach : source->shape.reaches) markRead(*reach, *output.content, attributesOnly, open, budget);
}

void Copier::fillUnmarked(Production& production, const Term* source, const Element& output, bool attributesOnly) {
  const Element& input = *source->shape.reaches[0]->element;
  const Content& from = *input.content;
  const Content& to = *output.content;
  const Span span = production.span;
  const bool mixedKinds =
      std::ranges::any_of(source->shape.reaches, [&](const Reach* reach) { return reach->element->content != &from; });
  if (from.type == Type::Any && to.type == Type::Any && !mixedKinds) {
    production.original = source;
  } else if (to.type != Type::None && to.children.empty() && !output.wildcard) {
    if (from.type == Type::None && !from.children.empty() && !mixedKinds) {
      terms_.mistake(
          span,
          "the input's `" + input.name + "` holds other elements, but the output's `" + output.name + "` takes a value",
          "map it yourself, as in `" + output.name + " = " + input.name + '/' + from.children[0]->name + "`");
    }
    production.value = from.type == Type::None && !mixedKinds ? terms_.constant(span, Value()) : terms_.read(source);
  } else if (mixedKinds) {
    terms_.mistake(span, "these elements are of different kinds, so one statement cannot copy them all");
  } else if (from.type != Type::None && to.type == Type::None && from.children.empty()) {
    terms_.mistake(span,
                   "the input's `" + input.name + "` has a value, but the output's `" + output.name +
                       "` only holds other elements",
                   "say which of its children takes the value");
  } else {
    production.body = body(input, to, attributesOnly, span);
    production.bindings = {{production.body->firstSlot, source}};
    if (&from == &to && (!attributesOnly || from.type == Type::None)) production.original = source;
  }
}

const Body* Copier::body(const Element& input, const Content& output, bool attributesOnly, Span span) {
  const Body*& known = bodies_[{input.content, &output, attributesOnly}];
  if (known != nullptr) return known;
  Body* made = terms_.makeBody(&output);
  known = made;
  made->readsData = true;
  made->firstSlot = terms_.makeSlot();
  made->endSlot = program_.slotCount;  // a loop sets its item anew for each turn, so only the source needs saving
  Term* source = terms_.make(Term::Kind::Local, span, {.reaches = {terms_.makeReach(input, -1)}});
  source->slot = made->firstSlot;
  source->name = ".";
  made->source = source;
  if (output.type != Type::None && input.content->type != Type::None) {
    made->text.push_back({.span = span, .star = true, .value = terms_.read(source)});
  }
  for (const Element* child : output.children) {
    const Element* match = copiedChild(*input.content, *child, attributesOnly);
    if (match == nullptr) continue;
    Production production{.span = span, .star = true};
    Term* item = terms_.make(Term::Kind::Child, span, terms_.child(source, {match}, span)->shape, {source});
    item->elements = {match};
    item->shape.narrowed = true;
    if (child->repeats() || child->wildcard) production.loop = terms_.makeLoop(span, item);
    fillUnmarked(production,
                 production.loop == nullptr ? terms_.single(item) : terms_.local(production.loop->item, item, "."),
                 *child, false);
    made->children.push_back({child, {std::move(production)}});
  }
  complete(*made);
  return made;
}

const Body* Copier::emptyBody(const Content& content) {
  const Body*& known = bodies_[{nullptr, &content, false}];
  if (known != nullptr) return known;
  Body* made = terms_.makeBody(&content);
  complete(*made);
  return known = made;
}

void Copier::complete(Body& body) {
  const std::vector<const Element*>& children = body.content->children;
  std::vector<Child> ordered(children.size());
  for (Child& child : body.children) ordered[child.element->index] = std::move(child);
  for (const Element* element : children) {
    if (ordered[element->index].element != nullptr || element->min == 0) continue;
    ordered[element->index].element = element;
    const Content& content = *element->content;
    if (element->repeats() || content.nullable || (content.type != Type::None && content.children.empty())) continue;
    if (std::ranges::contains(unmapped_, &content)) continue;
    unmapped_.push_back(&content);
    ordered[element->index].productions.push_back({.body = emptyBody(content)});
    unmapped_.pop_back();
  }
  std::erase_if(ordered, [](const Child& child) { return child.element == nullptr; });
  body.children = std::move(ordered);
}

void Copier::markRead(Reach& reach, const Content& output, bool attributesOnly, std::vector<const Content*>& open,
                      std::size_t& budget) {
  const Content& input = *reach.element->content;
  if (output.type != Type::None && output.children.empty()) return;
  reach.copied = !attributesOnly || input.type == Type::None;
  reach.verbatim = reach.verbatim || (reach.copied && &input == &output);
  if (budget == 0 || (reach.copied && &input == &output) || std::ranges::contains(open, &input)) {
    reach.whole = true;
    return;
  }
  --budget;
  open.push_back(&input);
  for (const Element* child : output.children) {
    const Element* match = copiedChild(input, *child, attributesOnly);
    if (match == nullptr) continue;
    Reach& below = *terms_.reachChild(reach, *match);
    below.carried = true;
    markRead(below, *child->content, false, open, budget);
  }
  open.pop_back();
}

}  // namespace graft::core
