
#include <format>
#include <functional>

#include "diagnostics/fail.h"
#include "functions/declare.h"
#include "functions/families.h"
#include "functions/operations.h"
#include "values/compare.h"
#include "values/convert.h"

namespace graft::core {
namespace {

// The second operand of a comparison, which is mostly a literal.
class Operand {
 public:
  explicit Operand(const Argument& argument)
      : expression_(argument.constant ? nullptr : argument.expression),
        constant_(argument.constant.value_or(Value())) {}

  template <class Use>
  Value with(Evaluation& evaluation, Use use) const {
    return expression_ == nullptr ? use(constant_) : use(expression_->evaluate(evaluation));
  }

 private:
  const Expression* expression_;
  Value constant_;
};

inline bool equal(const Value& left, const Value& right) {
  return left.isText() && right.isText() ? left.text() == right.text() : equalValues(left, right);
}

template <bool Expected>
class Equality final : public Expression {
 public:
  explicit Equality(Arguments arguments) : left_(arguments[0].expression), right_(arguments[1]) {}
  Value evaluate(Evaluation& evaluation) const override {
    const Value left = left_->evaluate(evaluation);
    return right_.with(evaluation,
                       [&](const Value& right) { return Value::ofBoolean(equal(left, right) == Expected); });
  }

 private:
  const Expression* left_;
  Operand right_;
};

template <class Holds>
class Ordering final : public Expression {
 public:
  explicit Ordering(Arguments arguments) : left_(arguments[0].expression), right_(arguments[1]) {}
  Value evaluate(Evaluation& evaluation) const override {
    const Value left = left_->evaluate(evaluation);
    const Node* leftNode = evaluation.lastRead;
    return right_.with(evaluation, [&](const Value& right) {
      if (left.missing() || right.missing()) return Value::ofBoolean(false);
      if (left.isText() && leftNode != nullptr) evaluation.lastRead = leftNode;  // the one that may not convert
      bool ordered = true;
      const int order = orderOperands(left, right, ordered);
      return Value::ofBoolean(ordered && Holds()(order, 0));
    });
  }

 private:
  const Expression* left_;
  Operand right_;
};

class Membership final : public Expression {
 public:
  explicit Membership(Arguments arguments)
      : value_(arguments[0].expression), candidates_(arguments.begin() + 1, arguments.end()) {}
  Value evaluate(Evaluation& evaluation) const override {
    const Value value = value_->evaluate(evaluation);
    const auto differs = [&](const Value& candidate) { return !equal(value, candidate); };
    for (const Argument& candidate : candidates_) {
      if (candidate.constant ? !differs(*candidate.constant) : !candidate.expression->each(evaluation, differs)) {
        return Value::ofBoolean(true);
      }
    }
    return Value::ofBoolean(false);
  }

 private:
  const Expression* value_;
  std::vector<Argument> candidates_;
};

// A literal that no date or boolean could equal would quietly filter out every record.
void checkLiteral(const Argument& literal, Type other) {
  const Value value = literal.constant.value_or(Value());
  if (!value.isText() || (other != Type::Boolean && !isTemporal(other))) return;
  try {
    parseValue(value.text(), other == Type::Date ? Type::DateTime : other);
  } catch (const Error&) {
    failUsage(std::format("{} is not a {}", quotedText(value.text()), typeName(other)),
              other == Type::Boolean ? "write true or false"
                                     : R"(write it as in "2024-12-31T23:59:00", "2024-12-31" or "23:59")");
  }
}

Type checkComparable(Arguments arguments) {
  const auto group = [](Type type) {
    return isNumeric(type) ? Type::Decimal : type == Type::Date ? Type::DateTime : type;
  };
  const Argument& left = arguments[0];
  for (const Argument& right : arguments.subspan(1)) {
    checkLiteral(left, right.type);
    checkLiteral(right, left.type);
    if (left.type > Type::String && right.type > Type::String && group(left.type) != group(right.type)) {
      failUsage(std::format("cannot compare {} with {}", typeName(left.type), typeName(right.type)),
                isTemporal(left.type) && isNumeric(right.type) ? R"(a date goes in quotes: "2024-12-31")" : "");
    }
  }
  return Type::Boolean;
}

Function comparison(const char* name, const char* summary, std::vector<Example> examples) {
  return {.name = name,
          .summary = summary,
          .parameters = {{"a"}, {"b"}},
          .examples = std::move(examples),
          .check = checkComparable};
}

}  // namespace

void addComparisonFunctions(Registry& registry) {
  Family family(registry, "logic");
  family.addNode<Equality<true>>(
      comparison("Equal",
                 "`a == b`. Two strings compare as text; a string and a number, as numbers. No value equals no value "
                 "and empty text.",
                 {{R"("007" == "7")", "false"}, {R"("007" == 7)", "true"}, {R"(Equal(null, ""))", "true"}}));
  family.addNode<Equality<false>>(comparison("NotEqual", "`a != b`. Always the opposite of `==`.",
                                             {{R"("N/C" != 0)", "true"}, {R"(NotEqual(null, "N/C"))", "true"}}));
  family.addNode<Ordering<std::less<>>>(
      comparison("Lesser", "`a < b`. Strings that spell numbers compare as numbers. False if either has no value.",
                 {{R"("9" < "10")", "true"}, {R"("apple" < "pear")", "true"}, {"Lesser(null, 1)", "false"}}));
  family.addNode<Ordering<std::less_equal<>>>(
      comparison("LesserOrEqual", "`a <= b`. False if either has no value.", {{"2.50 <= 2.5", "true"}}));
  family.addNode<Ordering<std::greater<>>>(comparison("Greater", "`a > b`. False if either has no value.",
                                                      {{R"(ToDate("2024-03-01") > "2024-02-29")", "true"}}));
  family.addNode<Ordering<std::greater_equal<>>>(
      comparison("GreaterOrEqual", "`a >= b`. False if either has no value.", {{R"("12" >= 12.5)", "false"}}));
  family.addNode<Membership>({
      .name = "In",
      .summary = "Whether the value equals one of the candidates. A candidate may have several values.",
      .parameters = {{"value"}, {.name = "candidate", .several = true}},
      .repeated = 1,
      .examples = {{R"(In("FR", "DE", "FR"))", "true"}, {R"(In(4, Split("1,2,3", ",")))", "false"}},
      .check = checkComparable,
  });
}

}  // namespace graft::core
