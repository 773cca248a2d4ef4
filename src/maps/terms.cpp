#include "maps/terms.h"

#include <algorithm>

namespace graft::core {
namespace {

// The type after the conversion, or nothing if no value of this type converts.
std::optional<Type> typeAs(Wants wants, Type type) {
  const bool open = type == Type::Any || type == Type::String || type == Type::None;
  switch (wants) {
    case Wants::Text:
      return Type::String;
    case Wants::Integer:
      if (isTemporal(type)) return std::nullopt;
      return type == Type::Int32 ? type : Type::Int64;
    case Wants::Number:
      if (isTemporal(type)) return std::nullopt;
      return isNumeric(type) ? type : Type::Decimal;
    case Wants::Boolean:
      return isTemporal(type) ? std::nullopt : std::optional(Type::Boolean);
    case Wants::Moment:
      if (isTemporal(type)) return type;
      return open ? std::optional(Type::Any) : std::nullopt;
    default:
      return type;
  }
}

std::string describe(Wants wants) {
  if (wants == Wants::Moment) return "a date or time";
  return wants == Wants::Boolean ? "true or false" : "a number";
}

}  // namespace

Value convertAs(Wants wants, const Value& value, Arena& arena) {
  switch (wants) {
    case Wants::Text:
      return convertValue(value, Type::String, arena);
    case Wants::Integer:
      return convertValue(value, Type::Int64, arena);
    case Wants::Number:
      return toNumber(value);
    case Wants::Boolean:
      return convertValue(value, Type::Boolean, arena);
    case Wants::Moment:
      return toMoment(value);
    default:
      return value;
  }
}

std::string pathOf(const Reach& reach) {
  return reach.parent == nullptr ? reach.element->name : pathOf(*reach.parent) + '/' + reach.element->name;
}

bool isContainer(const Shape& shape) {
  return std::ranges::any_of(shape.reaches,
                             [](const Reach* reach) { return reach->element->content->type == Type::None; });
}

bool repeats(const Loop& loop) {
  return loop.source->shape.many || std::ranges::any_of(loop.joins, [](const Join& join) {
           return join.matches == JoinMatches::All || join.kind == JoinKind::Full;
         });
}

bool narrows(const Loop& loop) {
  return loop.source->shape.narrowed || loop.where != nullptr || loop.limit != nullptr || !loop.distinctBy.empty() ||
         !loop.otherwise.empty();
}

TermMaker::TermMaker(Program& program, Mistakes& mistakes)
    : program_(program), mistakes_(mistakes), invalid_(make(Term::Kind::Constant, {}, {})) {}

Term* TermMaker::make(Term::Kind kind, Span span, Shape shape, std::vector<const Term*> operands) {
  Term& term = program_.terms.emplace_back();
  term.kind = kind;
  term.number = static_cast<std::uint32_t>(program_.terms.size() - 1);
  term.span = span;
  term.shape = std::move(shape);
  term.readsData =
      term.shape.isElement() || std::ranges::any_of(operands, [](const Term* each) { return each->readsData; });
  term.operands = std::move(operands);
  return &term;
}

Loop* TermMaker::makeLoop(Span span, const Term* source) {
  Loop& loop = program_.loops.emplace_back();
  loop.number = static_cast<std::uint32_t>(program_.loops.size() - 1);
  loop.span = span;
  loop.source = source;
  loop.item = makeSlot();
  loop.variables = {loop.item};
  return &loop;
}

Body* TermMaker::makeBody(const Content* content) {
  Body& body = program_.bodies.emplace_back();
  body.number = static_cast<std::uint32_t>(program_.bodies.size() - 1);
  body.content = content;
  return &body;
}

Reach* TermMaker::makeReach(const Element& element, int lookup) {
  const auto number = static_cast<std::uint32_t>(program_.reaches.size());
  return &program_.reaches.emplace_back(Reach{.element = &element, .number = number, .lookup = lookup});
}

Reach* TermMaker::reachChild(Reach& parent, const Element& element) {
  Reach*& child = parent.children[element.index];
  if (child == nullptr) {
    child = makeReach(element, parent.lookup);
    child->parent = &parent;
  }
  return child;
}

const Term* TermMaker::mistake(Span span, std::string message, std::string hint) {
  mistakes_.add(span, std::move(message), std::move(hint));
  return invalid_;
}

const Term* TermMaker::constant(Span span, Value value) {
  Term* term = make(Term::Kind::Constant, span, {.type = typeOf(value)});
  term->value = value.isText() ? Value::ofText(program_.texts.emplace_back(value.text())) : value;
  return term;
}

const Term* TermMaker::text(Span span, std::string_view text) { return constant(span, Value::ofText(text)); }

Term* TermMaker::local(Slot slot, const Term* like, std::string name) {
  Term* term = make(Term::Kind::Local, like->span, {.type = like->shape.type, .reaches = like->shape.reaches});
  term->slot = slot;
  term->name = std::move(name);
  term->readsData = like->readsData;
  return term;
}

const Term* TermMaker::call(std::string_view function, Span span, Type type, std::vector<const Term*> arguments) {
  Term* term = make(Term::Kind::Call, span, {.type = type}, std::move(arguments));
  term->function = program_.functions.find(function);
  return term;
}

const Term* TermMaker::both(const Term* left, const Term* right) {
  if (left == nullptr || right == nullptr) return left == nullptr ? right : left;
  return call("And", right->span, Type::Boolean, {left, right});
}

const Term* TermMaker::either(const Term* left, const Term* right) {
  if (left == nullptr || right == nullptr) return nullptr;
  return call("Or", right->span, Type::Boolean, {left, right});
}

const Term* TermMaker::exists(const Term* term) {
  return call("Exists", term->span, Type::Boolean, {convert(term, Wants::Presence)});
}

Term* TermMaker::forEach(const Loop* loop, const Term* value, Span span) {
  Shape shape = value->shape;
  shape.narrowed = (!repeats(*loop) || narrows(*loop)) && (!shape.many || shape.narrowed);
  shape.many = shape.many || repeats(*loop);
  Term* term = make(Term::Kind::For, span, std::move(shape), {value});
  term->loop = loop;
  term->readsData = term->readsData || loop->source->readsData;
  return term;
}

const Term* TermMaker::withValue(const Term& loopTerm, const Term* value, Span span) {
  if (value == invalid_) return invalid_;
  if (value == loopTerm.operands[0]) return &loopTerm;
  Term* term = forEach(loopTerm.loop, value, span);
  if (!loopTerm.shape.many) term->shape = value->shape;
  return term;
}

const Term* TermMaker::child(const Term* from, const std::vector<const Element*>& elements, Span span) {
  if (from->kind == Term::Kind::For) return withValue(*from, child(from->operands[0], elements, span), span);
  Shape shape{.many = from->shape.many, .narrowed = from->shape.narrowed};
  for (Reach* parent : from->shape.reaches) {
    const std::vector<const Element*>& children = parent->element->content->children;
    std::size_t found = 0;
    for (const Element* element : elements) {
      if (element->index >= children.size() || children[element->index] != element) continue;
      shape.reaches.push_back(reachChild(*parent, *element));
      if (++found > 1 || element->repeats()) {
        shape.many = true;
        shape.narrowed = false;
      }
    }
  }
  Term* term = make(Term::Kind::Child, span, std::move(shape), {from});
  term->elements = elements;
  return term;
}

const Term* TermMaker::read(const Term* term) {
  if (!term->shape.isElement()) return term;
  if (term->kind == Term::Kind::For) return withValue(*term, read(term->operands[0]), term->span);
  Shape shape{.type = Type::None, .many = term->shape.many, .narrowed = term->shape.narrowed};
  for (const Reach* reach : term->shape.reaches) shape.type = commonType(shape.type, reach->element->content->type);
  if (shape.type != Type::None) return make(Term::Kind::Read, term->span, std::move(shape), {term});
  const Element& element = *term->shape.reaches[0]->element;
  const std::vector<const Element*>& children = element.content->children;
  return mistake(term->span, "`" + element.name + "` holds other elements and has no value of its own",
                 children.empty() ? "" : "name one of its children, such as `" + children[0]->name + "`");
}

const Term* TermMaker::single(const Term* term) {
  if (!term->shape.many) return term;
  if (term->shape.narrowed) {
    return make(Term::Kind::Only, term->span, {.type = term->shape.type, .reaches = term->shape.reaches}, {term});
  }
  return mistake(term->span, "`" + std::string(term->span.text()) + "` can give several values, but one is needed here",
                 "loop over it with `for`, pick one with `[1]`, or use an aggregate such as First, Sum or Join");
}

const Term* TermMaker::convert(const Term* term, Wants wants) {
  if (term == invalid_ || wants == Wants::Element) return term;
  if (term->kind == Term::Kind::For) return withValue(*term, convert(term->operands[0], wants), term->span);
  const auto hasChildren = [](const Reach* reach) {
    return reach->element->content->type == Type::None || !reach->element->content->children.empty();
  };
  const bool presence = wants == Wants::Presence && std::ranges::any_of(term->shape.reaches, hasChildren);
  if (!presence) term = read(term);
  const std::optional<Type> type = presence ? Type::Any : typeAs(wants, term->shape.type);
  if (!type) {
    return mistake(
        term->span,
        "this is of type " + std::string(typeName(term->shape.type)) + ", but " + describe(wants) + " is needed here",
        wants == Wants::Boolean ? "to test whether there is one, write HasValue(...)" : "");
  }
  const bool unchanged = *type == term->shape.type && (wants != Wants::Moment || *type != Type::Any);
  if (term == invalid_ || (unchanged && !presence)) return term;
  if (term->kind == Term::Kind::Constant) {
    try {
      Arena arena;
      return constant(term->span, convertAs(wants, term->value, arena));
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
      // It is a data error, if and when it is evaluated.
    }
  }
  Term* converted = make(Term::Kind::Convert, term->span,
                         {.type = *type, .many = term->shape.many, .narrowed = term->shape.narrowed}, {term});
  converted->wants = wants;
  return converted;
}

}  // namespace graft::core
