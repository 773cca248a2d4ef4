#include "diagnostics/fail.h"
#include "functions/declare.h"
#include "functions/families.h"
#include "functions/text_work.h"
#include "values/compare.h"
#include "values/convert.h"

namespace graft::core {
namespace {

// A node that evaluates only the arguments that it needs.
class Lazy : public Expression {
 public:
  explicit Lazy(Arguments arguments) : arguments_(expressionsOf(arguments)) {}

 protected:
  std::size_t count() const { return arguments_.size(); }
  // No value for an argument that was left out.
  Value argument(std::size_t index, Evaluation& evaluation) const {
    return index < arguments_.size() ? arguments_[index]->evaluate(evaluation) : Value();
  }

 private:
  std::vector<const Expression*> arguments_;
};

// And stops at the first that is false, and Or at the first that is true.
template <bool Decisive>
struct Connective final : Lazy {
  using Lazy::Lazy;
  Value evaluate(Evaluation& evaluation) const override {
    for (std::size_t i = 0; i < count(); ++i) {
      if (argument(i, evaluation).isTrue() == Decisive) return Value::ofBoolean(Decisive);
    }
    return Value::ofBoolean(!Decisive);
  }
};

struct Conditional final : Lazy {
  using Lazy::Lazy;
  Value evaluate(Evaluation& evaluation) const override {
    return argument(argument(0, evaluation).isTrue() ? 1 : 2, evaluation);
  }
};

struct Choice final : Lazy {
  using Lazy::Lazy;
  Value evaluate(Evaluation& evaluation) const override {
    std::size_t i = 0;
    for (; i + 1 < count(); i += 2) {
      // The last argument stands where a test would, so the checker converts none of them.
      const Value test = argument(i, evaluation);
      if (test.isTrue() || convertValue(test, Type::Boolean, *evaluation.arena).isTrue())
        return argument(i + 1, evaluation);
    }
    return argument(i, evaluation);
  }
};

struct MapValues final : Lazy {
  using Lazy::Lazy;
  Value evaluate(Evaluation& evaluation) const override {
    const Value value = argument(0, evaluation);
    std::size_t i = 1;
    for (; i + 1 < count(); i += 2) {
      if (equalValues(value, argument(i, evaluation))) return argument(i + 1, evaluation);
    }
    return argument(i, evaluation);
  }
};

bool hasAnyValue(const Value& value) { return !value.missing(); }
bool isFilled(const Value& value) { return value.isText() ? !trimSpace(value.text()).empty() : !value.missing(); }

// The first argument that will do, or else the last.
template <bool (*WillDo)(const Value&)>
struct FirstThat final : Lazy {
  using Lazy::Lazy;
  Value evaluate(Evaluation& evaluation) const override {
    for (std::size_t i = 0; i + 1 < count(); ++i) {
      if (const Value value = argument(i, evaluation); WillDo(value)) return value;
    }
    return argument(count() - 1, evaluation);
  }
};

class Try final : public Lazy {
 public:
  explicit Try(Arguments arguments)
      : Lazy(arguments), fallible_(dynamic_cast<const Fallible*>(arguments[0].expression)) {}
  Value evaluate(Evaluation& evaluation) const override {
    try {
      if (fallible_ == nullptr) return argument(0, evaluation);
      if (const std::optional<Value> value = fallible_->attempt(evaluation)) return *value;
    } catch (const Error& error) {
      if (error.fault != Fault::Data) throw;
    }
    return argument(1, evaluation);
  }

 private:
  const Fallible* fallible_;
};

bool negation(Maybe<Wants::Boolean> test) { return !test.isTrue(); }
bool isNull(Maybe<Wants::Presence> value) { return value.missing(); }
bool isPresent(Maybe<Wants::Presence> value) { return value.kind() != Value::Kind::Absent; }
bool hasValue(Maybe<Wants::Presence> value) { return isFilled(value); }
Value fail(Maybe<Wants::Text> message) { failData(isFilled(message) ? toText(message) : "the map called Fail"); }

// The common type of the arguments from First on, in steps of Step, and of the last.
template <std::size_t First, std::size_t Step>
Type branchType(Arguments arguments) {
  Type type = arguments.back().type;
  for (std::size_t i = First; i < arguments.size(); i += Step) type = commonType(type, arguments[i].type);
  return type;
}

void addConditions(Family& family) {
  const Parameter test{"test", Wants::Boolean};
  family.addNode<Connective<false>>({
      .name = "And",
      .summary = "`a and b`. Stops at the first test that is false; no value counts as false.",
      .parameters = {test, test},
      .repeated = 1,
      .examples = {{"1 < 2 and 2 < 3", "true"}, {"And(false, 1 / 0 > 1)", "false"}},
      .check = always<Type::Boolean>,
  });
  family.addNode<Connective<true>>({
      .name = "Or",
      .summary = "`a or b`. Stops at the first test that is true.",
      .parameters = {test, test},
      .repeated = 1,
      .examples = {{"1 > 2 or 2 > 1", "true"}, {"Or(null, false)", "false"}},
      .check = always<Type::Boolean>,
  });
  family.add<negation>({
      .name = "Not",
      .summary = "`not test`. True for false and for no value.",
      .parameters = {"test"},
      .examples = {{"not 1 > 2", "true"}, {"Not(null)", "true"}},
  });
  family.addNode<Conditional>({
      .name = "IfThen",
      .summary = "The value if the test is true, and otherwise no value.",
      .parameters = {test, {"value"}},
      .examples = {{R"(IfThen(3 > 2, "more"))", "more"}, {R"(IfThen(3 < 2, "less"))", ""}},
      .check = branchType<1, 1>,
  });
  family.addNode<Conditional>({
      .name = "IfThenElse",
      .summary = "One value if the test is true, and otherwise the other. Only that one is evaluated.",
      .parameters = {test, {"then"}, {"else"}},
      .examples = {{R"(IfThenElse("N/C" == "N/C", -999, 35))", "-999"}},
      .check = branchType<1, 1>,
  });
  family.addNode<Choice>({
      .name = "Choice",
      .summary = "The value after the first test that is true. If none is, `else`, or no value.",
      .parameters = {{"test"}, {"value"}},
      .repeated = 2,
      .closing = "else",
      .examples = {{R"(Choice(70 >= 90, "A", 70 >= 60, "B", "C"))", "B"}, {R"(Choice(false, "A", "C"))", "C"}},
      .check = branchType<1, 2>,
  });
  family.addNode<MapValues>({
      .name = "MapValues",
      .summary = "The `to` after the first `from` that equals the value. If none does, `else`, or no value.",
      .parameters = {{"value"}, {"from"}, {"to"}},
      .repeated = 2,
      .closing = "else",
      .examples = {{R"(MapValues("D", "C", "credit", "D", "debit", "other"))", "debit"},
                   {R"(MapValues("X", "C", "credit", "D", "debit", "other"))", "other"}},
      .check = branchType<2, 2>,
  });
}

void addFallbacks(Family& family) {
  family.addNode<FirstThat<hasAnyValue>>({
      .name = "Coalesce",
      .summary = "The first argument that has a value. Empty text is a value; ConstantIfBlank passes over it.",
      .parameters = {{"value"}},
      .repeated = 1,
      .examples = {{R"(Coalesce(null, "EUR", "USD"))", "EUR"}},
      .check = branchType<0, 1>,
  });
  family.addNode<FirstThat<isFilled>>({
      .name = "ConstantIfBlank",
      .summary = "The value, or the fallback if it has no value or is only white space.",
      .parameters = {{"value"}, {"fallback"}},
      .examples = {{R"(ConstantIfBlank("  ", "unknown"))", "unknown"}, {R"(ConstantIfBlank("Ann", "unknown"))", "Ann"}},
      .check = branchType<0, 1>,
  });
  family.add<isNull>({
      .name = "IsNull",
      .summary = "True for no value: absent or null.",
      .parameters = {"value"},
      .examples = {{"IsNull(null)", "true"}, {R"(IsNull(""))", "false"}},
  });
  family.add<isPresent>({
      .name = "IsPresent",
      .summary = "True for anything but absent, so also for null and empty text.",
      .parameters = {"value"},
      .examples = {{"IsPresent(null)", "true"}, {"IsPresent(IfThen(false, 1))", "false"}},
  });
  family.add<hasValue>({
      .name = "HasValue",
      .summary = "True for anything but no value and text that is only white space.",
      .parameters = {"value"},
      .examples = {{R"(HasValue(" "))", "false"}, {"HasValue(0)", "true"}},
  });
  family.addNode<Try>({
      .name = "Try",
      .summary = "The value, or the fallback if computing it is a data error. Without a fallback, no value then.",
      .parameters = {{"value"}, {.name = "fallback", .optional = true}},
      .examples = {{R"(Try(ToInteger("N/C"), -1))", "-1"}, {"Try(6 / 3, 0)", "2"}},
      .check = branchType<0, 1>,
  });
  family.add<fail>({
      .name = "Fail",
      .summary = "A data error with this message. It stops the run, or rejects the record.",
      .parameters = {"message"},
      .examples = {{R"(MapValues("C", "C", "credit", Fail("unknown code")))", "credit"}},
      .type = always<Type::None>,
  });
}

}  // namespace

void addLogicFunctions(Registry& registry) {
  Family family(registry, "logic");
  addConditions(family);
  addFallbacks(family);
  family.addDeclaration({
      .name = "Constant",
      .summary = "The value itself. Every literal is short for this.",
      .parameters = {{"value"}},
      .examples = {{R"(Constant("N/C"))", "N/C"}},
      .check = branchType<0, 1>,
  });
}

}  // namespace graft::core
