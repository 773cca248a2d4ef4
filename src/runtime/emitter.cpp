#include "runtime/emitter.h"

#include <algorithm>
#include <format>

#include "diagnostics/fail.h"
#include "maps/scope.h"
#include "runtime/loops.h"
#include "runtime/node_checks.h"
#include "structures/element_values.h"
#include "structures/validation.h"

namespace graft::core {
namespace {

constexpr std::size_t kFlushBytes = std::size_t{128} << 10;

}  // namespace

const Name* Emitter::nameFor(const Element& element, const Node* source) {
  if (!element.wildcard) return nullptr;
  if (source == nullptr || source->detail == nullptr) {
    failData("an element named `*` takes its name from the input element that `*` copies into it");
  }
  return &source->detail->name;
}

void placeError(Error& error, const Context& context) {
  const Node* place = context.lastRead != nullptr ? context.lastRead : context.record;
  if (place != nullptr && error.fault == Fault::Data) placeAt(error.diagnostics[0], *place);
}

Emitter::Emitter(const Code& code, Context& context, Writer& writer, const WritePlan& plan, bool mirrors)
    : code_(code),
      context_(context),
      writer_(writer),
      order_(static_cast<std::size_t>(plan.childOrder())),
      mirrors_(mirrors) {}

void Emitter::recover(Error& error) {
  placeError(error, context_);
  Diagnostic& diagnostic = error.diagnostics[0];
  if (error.fault == Fault::Data && diagnostic.target.empty() && statement_ != nullptr) {
    if (making_ != nullptr) path_.push_back(making_);
    for (const Element* step : path_) diagnostic.target += (diagnostic.target.empty() ? "" : "/") + step->name;
    if (diagnostic.statement.line == 0) diagnostic.statement = statement_->place();
  }
  path_.resize(std::min(path_.size(), outerDepth_));
  making_ = nullptr;
  statement_ = nullptr;
  lack_ = {};
}

void Emitter::document(const Element& root, const Element* branch, StreamedOutput* streamed, WrittenCounts& written) {
  streamed_ = streamed;
  written_ = &written;
  branch_ = branch;
  const Production& production = code_.program.root;
  try {
    bool wrote = false;
    if (branch == nullptr) {
      wrote = produce(production, root) > 0;
    } else if (branch->repeats()) {
      wrote = container(*production.body, root, true, branch);
    } else {
      act(*production.body);
      for (const Child& each : production.body->children) wrote = wrote || (each.element == branch && child(each) > 0);
    }
    if (lack_.element != nullptr) failLack();
    if (!wrote) {
      writer_.open(root, nullptr);
      writer_.close(root);
    }
  } catch (Error& error) {
    recover(error);
    throw;
  }
}

bool Emitter::turn(const Production& production, const Element& element) {
  const Node* item = context_.locals[production.loop->item].node();
  const Restore place(item_, item != nullptr ? item : item_);
  const Restore depth(loops_, loops_ + 1);
  const Arena::Mark scratch = context_.arena->mark();
  if (loops_ == 1 && streamed_ == nullptr) outerDepth_ = path_.size();
  bool wrote = false;
  if (context_.blame == nullptr) {
    wrote = occurrence(production, element);
  } else {  // the loop may go on after an error
    const Writer::Mark mark = writer_.mark();
    const Restore outer(outerDepth_, path_.size());
    try {
      wrote = occurrence(production, element);
      if (wrote && lack_.element != nullptr) failLack();
    } catch (Error& error) {
      recover(error);
      writer_.rollback(mark);
      throw;
    }
  }
  if (wrote && lack_.element != nullptr) failLack();
  found_ = found_ || wrote;
  statement_ = nullptr;
  context_.rewind(scratch, item_);
  if (streamed_ != nullptr && wrote && writer_.out.size() > kFlushBytes && (context_.blame == nullptr || loops_ == 1)) {
    streamed_->flush();
  }
  return wrote;
}

std::uint64_t Emitter::produce(const Production& production, const Element& element) {
  statement_ = &production.span;
  if (!code_.holds(production.guard, context_)) return 0;
  std::uint64_t count = 0;
  const std::optional<std::uint64_t> streamed =
      streamed_ != nullptr && loops_ == 0 ? streamed_->emit(production) : std::nullopt;
  if (streamed) {
    count = *streamed;
    found_ = found_ || count > 0;
  } else if (production.loop == nullptr) {
    return occurrence(production, element) ? 1 : 0;
  } else {
    code_[production.loop].run(context_, [&] {
      count += turn(production, element) ? 1 : 0;
      statement_ = &production.span;
      return true;
    });
  }
  if (written_ != nullptr && loops_ == 0 && production.loop != nullptr) {
    const Element* branch = branch_ != nullptr ? branch_ : path_.size() > 1 ? path_[1] : &element;
    written_->emplace_back(branch, count);
  }
  return count;
}

std::uint64_t Emitter::child(const Child& child) {
  const Element& element = *child.element;
  const bool repeats = element.repeats() && !child.productions.empty();
  std::uint64_t count = 0;
  if (repeats) writer_.beginRepeat(element);
  for (const Production& production : child.productions) count += produce(production, element);
  if (repeats) writer_.endRepeat(element);
  if (count > element.max && element.max != kUnbounded) {
    context_.lastRead = item_;
    making_ = &element;
    failData(std::format("the map gives {} `{}` elements, but the output structure allows {}", count, element.name,
                         element.max),
             "narrow the loop, or allow more in the output structure");
  }
  if (count >= element.min || path_.empty() || (readsPart && loops_ == 0 && element.repeats())) return count;
  statement_ = child.productions.empty() ? statement_ : &child.productions[0].span;
  if (element.repeats() || (element.content->type == Type::None && !element.content->nullable)) {
    lack({.element = &element, .count = count});
    return count;
  }
  return noValue(element, false, false) ? 1 : 0;
}

bool Emitter::occurrence(const Production& production, const Element& element) {
  statement_ = &production.span;
  context_.lastRead = item_;
  if (production.value != nullptr) {
    making_ = &element;
    return leaf(element, code_[production.value].evaluate(context_), production.value->readsData);
  }
  // What several inputs add up to is a copy of none of them.
  const auto hasOneOriginal = [&] {
    return context_.run.input.roots.size() == 1 || !isFixedPath(*production.original);
  };
  if (production.original != nullptr && (production.body == nullptr || (mirrors_ && hasOneOriginal()))) {
    const Node* node = code_[production.original].evaluate(context_).node();
    if (production.body == nullptr && node == nullptr) return noValue(element, false, true);
    if (node != nullptr && (production.body == nullptr || node->ordered) && copy(*node, element)) return true;
  }
  const Body& body = *production.body;
  if (production.bindings.empty()) return container(body, element, production.loop != nullptr);
  auto* values = reinterpret_cast<Value*>(context_.arena->allocate(production.bindings.size() * sizeof(Value)));
  for (std::size_t i = 0; i < production.bindings.size(); ++i)
    values[i] = code_[production.bindings[i].value].evaluate(context_);
  // A copy of nothing is hollow, and in a recursive structure it would have no end.
  if (body.source != nullptr && body.source->slot == production.bindings[0].slot && values[0].node() == nullptr &&
      production.bindings.size() == 1 && (element.min == 0 || element.repeats())) {
    return false;
  }
  const CallFrame frame(context_, body.firstSlot, body.endSlot);
  for (std::size_t i = 0; i < production.bindings.size(); ++i) context_.locals[production.bindings[i].slot] = values[i];
  return container(body, element, production.loop != nullptr);
}

bool Emitter::copy(const Node& node, const Element& element) {
  context_.lastRead = &node;
  if (node.kind == NodeKind::Broken) failBroken(node);
  if (element.content->type != Type::Any) {
    bool valid = true;
    validateTree(node, *context_.arena, [&](const Node& /*place*/, const Diagnostic& /*violation*/) { valid = false; });
    if (!valid && strictCopies) failData("the copy would not be valid");
    if (!valid) return false;
  }
  making_ = &element;
  writer_.copy(element, node);
  making_ = nullptr;
  return found_ = true;
}

bool Emitter::leaf(const Element& element, const Value& value, bool readsData) {
  const Value fitted = value.missing() ? value : fitValue(value, *element.content, *context_.arena);
  if (fitted.missing()) return noValue(element, fitted.kind() == Value::Kind::Null, readsData);
  writer_.leaf(element, fitted, nameFor(element, item_));
  found_ = found_ || readsData;
  making_ = nullptr;
  return true;
}

bool Emitter::noValue(const Element& element, bool isNull, bool readsData) {
  const Content& content = *element.content;
  const bool required = element.min > 0 && !element.repeats();
  making_ = nullptr;
  if ((content.nullable || content.type == Type::Any) && (isNull || required)) {
    writer_.leaf(element, Value::null(), nameFor(element, item_));
    found_ = found_ || (isNull && readsData);
    return true;
  }
  if (!required) return false;
  if (allowsEmpty(content)) {
    writer_.leaf(element, Value::ofText({}), nameFor(element, item_));
  } else {
    lack({.element = &element});
  }
  return true;
}

void Emitter::lack(Lack lack) {
  if (lack_.element != nullptr) return;
  lack_ = lack;
  lack_.statement = statement_;
  lackPath_ = path_;
}

void Emitter::failLack() {
  const Element& element = *lack_.element;
  path_ = lackPath_;
  making_ = lack_.choice == nullptr ? &element : nullptr;
  statement_ = lack_.statement;
  context_.lastRead = item_;
  if (lack_.choice != nullptr) {
    std::string names;
    for (const std::uint32_t member : lack_.choice->members) {
      names += (names.empty() ? "`" : ", `") + element.content->children[member]->name + '`';
    }
    failData(std::format("`{}` takes one of {}, but the map gives {}", element.name, names, lack_.count));
  }
  if (element.repeats()) {
    failData(std::format("the output structure requires at least {} `{}`, but the map gives {}", element.min,
                         element.name, lack_.count),
             "if there may be fewer, make it `0..*` in the output structure");
  }
  failData("there is no value for `" + element.name + "`, which the output structure requires",
           "make it optional with `0..1` in the output structure, or give it a default with Coalesce");
}

}  // namespace graft::core
