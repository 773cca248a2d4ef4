#include "runtime/code.h"

#include <algorithm>

#include "maps/copies.h"
#include "runtime/loops.h"
#include "structures/element_values.h"

namespace graft::core {
namespace {

class Constant final : public Expression {
 public:
  explicit Constant(const Value& value) : value_(value) {}
  Value evaluate(Evaluation& /*evaluation*/) const override { return value_; }

 private:
  Value value_;
};

class ParameterValue final : public Expression {
 public:
  explicit ParameterValue(std::size_t index) : index_(index) {}
  Value evaluate(Evaluation& evaluation) const override { return contextOf(evaluation).run.parameters[index_]; }

 private:
  std::size_t index_;
};

class LocalValue final : public Expression {
 public:
  explicit LocalValue(Slot slot) : slot_(slot) {}
  Value evaluate(Evaluation& evaluation) const override { return contextOf(evaluation).locals[slot_]; }

 private:
  Slot slot_;
};

// Changes each of its operand's values.
template <class Change>
class Changed final : public Expression {
 public:
  Changed(const Expression* operand, Change change) : operand_(operand), change_(change) {}
  Value evaluate(Evaluation& evaluation) const override { return change_(operand_->evaluate(evaluation), evaluation); }
  bool each(Evaluation& evaluation, ValueVisitor visit) const override {
    return operand_->each(evaluation, [&](const Value& value) {
      const Value changed = change_(value, evaluation);
      return changed.kind() == Value::Kind::Absent || visit(changed);
    });
  }

 private:
  const Expression* operand_;
  Change change_;
};

template <class Change>
std::unique_ptr<Expression> changed(const Expression* operand, Change change) {
  return std::make_unique<Changed<Change>>(operand, change);
}

Value readElement(const Value& value, Evaluation& evaluation) {
  const Node* node = value.node();
  if (node == nullptr) return value;
  evaluation.lastRead = node;
  return readValue(*node, *evaluation.arena);
}

Value presenceOf(const Value& value, Evaluation& evaluation) {
  const Node* node = value.node();
  if (node == nullptr) return value;
  if (node->kind == NodeKind::Null) return Value::null();
  if (node->element->content->type == Type::None) return Value::ofBoolean(true);
  const Value own = readElement(value, evaluation);
  return own.kind() == Value::Kind::Absent ? Value::ofBoolean(true) : own;
}

std::unique_ptr<Expression> makeConversion(const Expression* operand, Wants wants) {
  if (wants == Wants::Presence) return changed(operand, presenceOf);
  if (wants == Wants::Number) {
    return changed(operand, [](const Value& value, Evaluation& /*evaluation*/) { return toNumber(value); });
  }
  return changed(operand, [wants](const Value& value, Evaluation& evaluation) {
    return convertAs(wants, value, *evaluation.arena);
  });
}

class Invocation final : public Expression {
 public:
  Invocation(const Term& term, Code& code) : code_(code), routine_(*term.routine) {
    for (const Term* operand : term.operands) arguments_.push_back(code.compile(operand));
  }

  Value evaluate(Evaluation& evaluation) const override {
    Context& context = contextOf(evaluation);
    if (!routine_.recursive) {
      bind(context);
      return code_[routine_.value].evaluate(context);
    }
    auto* values = reinterpret_cast<Value*>(context.arena->allocate(arguments_.size() * sizeof(Value)));
    for (std::size_t i = 0; i < arguments_.size(); ++i) values[i] = arguments_[i]->evaluate(context);
    const CallFrame frame(context, routine_.firstSlot, routine_.endSlot);
    for (std::size_t i = 0; i < arguments_.size(); ++i) context.locals[routine_.parameters[i]] = values[i];
    return code_[routine_.value].evaluate(context);
  }

  bool each(Evaluation& evaluation, ValueVisitor visit) const override {
    if (routine_.recursive) return Expression::each(evaluation, visit);
    bind(contextOf(evaluation));
    return code_[routine_.value].each(evaluation, visit);
  }

 private:
  void bind(Context& context) const {
    for (std::size_t i = 0; i < arguments_.size(); ++i) {
      context.locals[routine_.parameters[i]] = arguments_[i]->evaluate(context);
    }
  }

  const Code& code_;
  const Routine& routine_;
  std::vector<const Expression*> arguments_;
};

// Inside Try, an error is the map's to handle, and rejects nothing.
class Unblamed final : public Expression {
 public:
  explicit Unblamed(std::unique_ptr<Expression> inner) : inner_(std::move(inner)) {}
  Value evaluate(Evaluation& evaluation) const override {
    const Restore<Blame*> none(contextOf(evaluation).blame, nullptr);
    return inner_->evaluate(evaluation);
  }

 private:
  std::unique_ptr<Expression> inner_;
};

class Traced final : public Expression {
 public:
  Traced(const Term& term, std::unique_ptr<Expression> inner) : term_(term), inner_(std::move(inner)) {}
  Value evaluate(Evaluation& evaluation) const override { return report(inner_->evaluate(evaluation), evaluation); }
  bool each(Evaluation& evaluation, ValueVisitor visit) const override {
    return inner_->each(evaluation, [&](const Value& value) { return visit(report(value, evaluation)); });
  }

 private:
  Value report(const Value& value, Evaluation& evaluation) const {
    const Context& context = contextOf(evaluation);
    if (context.run.tracer != nullptr && value.kind() != Value::Kind::List) {
      (*context.run.tracer)(term_, value, context.record);
    }
    return value;
  }

  const Term& term_;
  std::unique_ptr<Expression> inner_;
};

}  // namespace

Code::Code(const Program& program, bool tracing)
    : program(program),
      tracing_(tracing),
      expressions_(program.terms.size()),
      loops_(program.loops.size()),
      bodies_(program.bodies.size()) {
  const auto enter = [&](const Term& term) { return compile(&term) != nullptr; };
  Walker walker(program, enter);
  walker.production(program.root);
  compile(program.root.original);
  for (const MapParameter& parameter : program.parameters) {
    if (parameter.fallback != nullptr) walker.term(*parameter.fallback);
  }
  for (const Body& body : program.bodies) compile(body);
}

Code::~Code() = default;

const Expression* Code::compile(const Term* term) {
  if (term == nullptr) return nullptr;
  std::unique_ptr<Expression>& made = expressions_[term->number];
  if (!made) {
    made = make(*term);
    if (tracing_) made = std::make_unique<Traced>(*term, std::move(made));
  }
  return made.get();
}

const LoopCode& Code::compile(const Loop& loop) {
  if (!loops_[loop.number]) loops_[loop.number] = std::make_unique<LoopCode>(loop, *this);
  return *loops_[loop.number];
}

void Code::compile(const Body& body) {
  for (const Action& action : body.actions) {
    if (action.loop != nullptr) compile(*action.loop);
  }
  compile(body.source);
  std::vector<ChildCode> children;
  for (const Child& child : body.children) {
    ChildCode& code = children.emplace_back(ChildCode{&child, child.element});
    for (const Production& production : child.productions) {
      if (production.loop != nullptr) compile(*production.loop);
      compile(production.original);
    }
    if (child.productions.size() != 1 || child.element->repeats() || !body.content->choices.empty()) continue;
    const Production& only = child.productions[0];
    if (only.value == nullptr || only.guard != nullptr || only.loop != nullptr) continue;
    code.value = compile(only.value);
    code.readsData = only.value->readsData;
    const Content& content = *child.element->content;
    if (child.element->wildcard) continue;
    code.fitting = kindThatFits(content);
    code.plainNumber = isNumeric(content.type) && content.unrestricted();
  }
  auto& orders = bodies_[body.number].children;
  orders = {children, children, children};
  auto& attributesFirst = orders[static_cast<std::size_t>(ChildOrder::AttributesFirst)];
  std::ranges::stable_partition(attributesFirst, [](const ChildCode& child) { return child.element->attribute; });
  auto& loopsLast = orders[static_cast<std::size_t>(ChildOrder::LoopsLast)];
  std::ranges::stable_partition(loopsLast, [](const ChildCode& child) {
    const Content& content = *child.element->content;
    return !child.element->repeats() && (content.children.empty() || !holdsLoop(content));
  });
}

std::unique_ptr<Expression> Code::make(const Term& term) {
  using Kind = Term::Kind;
  switch (term.kind) {
    case Kind::Constant:
      return std::make_unique<Constant>(term.value);
    case Kind::Parameter:
      return std::make_unique<ParameterValue>(term.index);
    case Kind::Local:
      return std::make_unique<LocalValue>(term.slot);
    case Kind::Read:
      if (term.operands[0]->kind != Kind::Child) return changed(compile(term.operands[0]), readElement);
      return makePath(term, *this);
    case Kind::Root:
    case Kind::Lookup:
    case Kind::Child:
    case Kind::Parent:
      return makePath(term, *this);
    case Kind::Descendant:
      return makeDescendants(term, *this);
    case Kind::Convert:
      return makeConversion(compile(term.operands[0]), term.wants);
    case Kind::Call:
      return makeCall(term);
    case Kind::Invoke:
      return std::make_unique<Invocation>(term, *this);
    default:
      return makeSequence(term, *this);
  }
}

std::unique_ptr<Expression> Code::makeCall(const Term& term) {
  std::vector<Argument> arguments;
  for (const Term* operand : term.operands) {
    arguments.push_back({compile(operand), operand->shape.type});
    if (operand->kind == Term::Kind::Constant) arguments.back().constant = operand->value;
  }
  std::unique_ptr<Expression> call = term.function->build(arguments);
  if (term.function->name == "Try") return std::make_unique<Unblamed>(std::move(call));
  const bool aggregates =
      term.function->accumulate && (term.operands[0]->shape.many || term.operands[0]->kind == Term::Kind::For);
  return aggregates ? rememberAggregate(term, std::move(call), *this) : std::move(call);
}

}  // namespace graft::core
