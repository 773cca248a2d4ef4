// Expressions that make, pick from and store several values.
#include "diagnostics/fail.h"
#include "runtime/code.h"
#include "runtime/loops.h"

namespace graft::core {
namespace {

// An expression that is defined by all its values.
class Several : public Expression {
 public:
  Value evaluate(Evaluation& evaluation) const override {
    Value first;
    each(evaluation, [&](const Value& value) {
      first = value;
      return false;
    });
    return first;
  }
};

bool eachInList(const List& list, Context& context, ValueVisitor visit) {
  for (std::size_t i = 0; i < list.size; ++i) {
    const Value& item = list.values[i * list.width];
    if (item.kind() == Value::Kind::Absent) continue;
    if (!(list.group ? context.guarded(item, true, [&] { return visit(item); }) : visit(item))) return false;
  }
  return true;
}

class Records final : public Several {
 public:
  explicit Records(const Expression* held) : held_(held) {}
  bool each(Evaluation& evaluation, ValueVisitor visit) const override {
    const Node* record = std::exchange(contextOf(evaluation).streamed, nullptr);
    return record != nullptr ? visit(Value::ofNode(record)) : held_->each(evaluation, visit);
  }

 private:
  const Expression* held_;
};

class ForEach final : public Several {
 public:
  ForEach(const Term& term, Code& code)
      : term_(term), loop_(code.compile(*term.loop)), value_(code.compile(term.operands[0])) {}

  bool each(Evaluation& evaluation, ValueVisitor visit) const override {
    Context& context = contextOf(evaluation);
    if (context.run.streamed != nullptr && context.streamed == nullptr) {
      if (const Value* result = context.run.streamed->resultOf(term_))
        return eachInList(*result->list(), context, visit);
    }
    // A variable that stands for this term may be used inside a loop over itself.
    const SavedVariables saved(*term_.loop, context);
    if (term_.operands[0]->shape.many) return loop_.run(context, [&] { return value_->each(context, visit); });
    return loop_.run(context, [&] {
      const Value value = value_->evaluate(context);
      return value.kind() == Value::Kind::Absent || visit(value);
    });
  }

 private:
  const Term& term_;
  const LoopCode& loop_;
  const Expression* value_;
};

class Items final : public Several {
 public:
  explicit Items(const Expression* list) : list_(list) {}
  bool each(Evaluation& evaluation, ValueVisitor visit) const override {
    const Value list = list_->evaluate(evaluation);
    return list.kind() != Value::Kind::List || eachInList(*list.list(), contextOf(evaluation), visit);
  }

 private:
  const Expression* list_;
};

class Collect final : public Expression {
 public:
  explicit Collect(const Expression* values) : values_(values) {}
  Value evaluate(Evaluation& evaluation) const override {
    std::vector<Value> values;
    values_->each(evaluation, [&](const Value& value) {
      values.push_back(value);
      return true;
    });
    return Value::ofList(contextOf(evaluation).makeList(values, 1, false));
  }

 private:
  const Expression* values_;
};

class Nth final : public Expression {
 public:
  Nth(const Expression* values, const Expression* position) : values_(values), position_(position) {}
  Value evaluate(Evaluation& evaluation) const override {
    const Value position = position_->evaluate(evaluation);
    Value found;
    std::int64_t left = position.missing() ? 0 : position.integer();
    if (left < 1) return found;
    values_->each(evaluation, [&](const Value& value) {
      if (--left == 0) found = value;
      return left > 0;
    });
    return found;
  }

 private:
  const Expression* values_;
  const Expression* position_;
};

class Only final : public Expression {
 public:
  Only(const Term& term, const Expression* values) : term_(term), values_(values) {}
  Value evaluate(Evaluation& evaluation) const override {
    Value first;
    const Node* firstPlace = nullptr;
    values_->each(evaluation, [&](const Value& value) {
      if (value.node() != nullptr) evaluation.lastRead = value.node();
      if (first.kind() != Value::Kind::Absent) fail(firstPlace == evaluation.lastRead ? nullptr : firstPlace);
      first = value;
      firstPlace = evaluation.lastRead;
      return true;
    });
    evaluation.lastRead = firstPlace != nullptr ? firstPlace : evaluation.lastRead;
    return first;
  }

 private:
  [[noreturn]] void fail(const Node* first) const {
    const std::string_view written = term_.span.text();
    failData((written == "*" ? "the input" : '`' + std::string(written) + '`') +
                 " gives a second value where one is needed" +
                 (first == nullptr ? "" : "; the first is at " + toString(placeOf(*first))),
             "narrow the condition, pick one with `[1]`, or make the output element repeat");
  }

  const Term& term_;
  const Expression* values_;
};

}  // namespace

std::unique_ptr<Expression> makeSequence(const Term& term, Code& code) {
  if (term.kind == Term::Kind::For) return std::make_unique<ForEach>(term, code);
  const Expression* operand = code.compile(term.operands[0]);
  switch (term.kind) {
    case Term::Kind::Records:
      return std::make_unique<Records>(operand);
    case Term::Kind::Items:
      return std::make_unique<Items>(operand);
    case Term::Kind::Collect:
      return std::make_unique<Collect>(operand);
    case Term::Kind::Nth:
      return std::make_unique<Nth>(operand, code.compile(term.operands[1]));
    default:
      return std::make_unique<Only>(term, operand);
  }
}

const Term* driverOf(const Loop& loop) {
  const Term* term = loop.source;
  for (;;) {
    switch (term->kind) {
      case Term::Kind::Records:
        return term;
      case Term::Kind::Child:
      case Term::Kind::Descendant:
      case Term::Kind::Parent:
      case Term::Kind::Read:
      case Term::Kind::Convert:
        term = term->operands[0];
        break;
      case Term::Kind::For:
        if (needsOrder(*term->loop) || holdsTurns(*term->loop) || term->loop->index != kNoSlot) return nullptr;
        term = term->loop->source;
        break;
      default:
        return nullptr;
    }
  }
}

}  // namespace graft::core
