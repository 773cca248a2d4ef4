
#include <algorithm>
#include <cmath>
#include <format>

#include "diagnostics/fail.h"
#include "functions/declare.h"
#include "functions/families.h"
#include "functions/operations.h"
#include "values/convert.h"
#include "values/decimal.h"
#include "values/number_text.h"

namespace graft::core {
namespace {

using Kind = Value::Kind;

// An integer if all are, a double if one is, and else a decimal, unless a type is only known when the map runs.
Type arithmeticType(Arguments arguments) {
  Type type = Type::Int64;
  bool known = true;
  for (const Argument& argument : arguments) {
    if (isNumeric(argument.type)) type = std::max(type, argument.type);
    if (argument.type == Type::String) type = std::max(type, Type::Decimal);
    known = known && argument.type != Type::Any;
  }
  return known || type == Type::Double ? type : Type::Any;
}

Type quotientType(Arguments arguments) {
  const Type type = arithmeticType(arguments);
  return type == Type::Int64 ? Type::Decimal : type;
}

Type firstArgumentType(Arguments arguments) { return arithmeticType(arguments.first(1)); }

template <Value (*Operation)(const Value&, const Value&), Type (*TypeOf)(Arguments) = arithmeticType>
class Arithmetic final : public Expression {
 public:
  explicit Arithmetic(Arguments arguments) : operands_(expressionsOf(arguments)), type_(TypeOf(arguments)) {}
  Value evaluate(Evaluation& evaluation) const override { return through(operands_.size() - 1, evaluation); }

 private:
  Value through(std::size_t last, Evaluation& evaluation) const {
    const Value left = last == 1 ? operands_[0]->evaluate(evaluation) : through(last - 1, evaluation);
    const Value right = operands_[last]->evaluate(evaluation);
    const Value result = left.missing() || right.missing() ? Value() : Operation(left, right);
    if (type_ == Type::Int64 && result.kind() == Kind::Decimal) {
      failValue("overflow: the result is out of the range of int64", toText(result), "use ToDecimal on one side");
    }
    return result;
  }

  std::vector<const Expression*> operands_;
  Type type_;
};

template <int Sign>
class Extreme final : public Expression {
 public:
  explicit Extreme(Arguments arguments) : operands_(expressionsOf(arguments)) {}
  Value evaluate(Evaluation& evaluation) const override {
    Value best;
    for (const Expression* operand : operands_) {
      const Value value = operand->evaluate(evaluation);
      bool ordered = !value.missing();
      if (ordered && (best.missing() || Sign * orderOperands(value, best, ordered) > 0)) best = value;
      if (!ordered) return {};
    }
    return best;
  }

 private:
  std::vector<const Expression*> operands_;
};

Type extremeType(Arguments arguments) {
  Type type = Type::None;
  for (const Argument& argument : arguments) type = commonType(type, argument.type);
  return type;
}

Value absolute(Number number) {
  const bool negative = number.kind() == Kind::Double ? number.real() < 0 : exactNumber(number).units < 0;
  return negative ? subtractNumbers(Value::ofInteger(0), number) : Value(number);
}

// A double is rounded as the decimal that it is written as, so 1.005 goes up as it does on paper.
Value roundDouble(double number, int places) {
  const std::optional<Decimal> written = decimalOfDouble(number);
  if (written) return Value::ofDouble(realNumber(Value::ofDecimal(roundDecimal(*written, places))));
  constexpr double kAlwaysWhole = 0x1p53;
  const double units = std::round(number * std::pow(10.0, places));
  if (std::abs(units) >= kAlwaysWhole) return Value::ofDouble(number);
  return Value::ofDouble(readDouble(std::format("{}e{}", static_cast<Integer>(units), -places)).value_or(number));
}

Value roundNumber(Number number, std::optional<Integer> wanted) {
  const int places =
      static_cast<int>(std::clamp<Integer>(wanted.value_or(0), -2 * Integer{kDecimalDigits}, kDecimalDigits));
  if (number.kind() == Kind::Double) return roundDouble(number.real(), places);
  if (number.kind() == Kind::Integer && !wanted) return number;
  const Decimal rounded = roundDecimal(exactNumber(number), places);
  return Value::ofDecimal(rescaled(rounded, places).value_or(rounded));
}

Type roundedType(Arguments arguments) {
  return arguments.size() == 1 ? firstArgumentType(arguments) : quotientType(arguments.first(1));
}

template <Rounding Direction>
Value roundToWhole(Number number) {
  if (number.kind() == Kind::Integer) return number;
  if (number.kind() == Kind::Decimal) return Value::ofDecimal(roundDecimal(number.decimal(), 0, Direction));
  return Value::ofDouble(Direction == Rounding::Up ? std::ceil(number.real()) : std::floor(number.real()));
}

Decimal decimalPower(Decimal base, std::uint64_t exponent) {
  Decimal result{1, 0};
  for (; exponent > 0; exponent /= 2) {
    if (exponent % 2 == 1) result = multiplyDecimals(result, base);
    if (exponent > 1) base = multiplyDecimals(base, base);
  }
  return result;
}

// A number as `digits` / `tens`. With the zeros after its point moved to `tens`, a small one keeps all its digits.
struct Fraction {
  Decimal digits{1, 0};
  Decimal tens{1, 0};

  void multiply(Fraction other) {
    digits = multiplyDecimals(digits, other.digits);
    tens = multiplyDecimals(tens, other.tens);
    for (; digits.units != 0 && digits.scale > 0 && digits.units / kPowersOfTen[digits.scale - 1] == 0;
         --digits.scale) {
      tens = multiplyDecimals(tens, {10, 0});
    }
  }
};

Decimal inversePower(Decimal base, std::uint64_t exponent) {
  Fraction result;
  Fraction factor;
  for (factor.multiply({base}); exponent > 0; exponent /= 2) {
    if (exponent % 2 == 1) result.multiply(factor);
    if (exponent > 1) factor.multiply(factor);
  }
  return divideDecimals(result.tens, result.digits);
}

Value power(Number base, Number exponent) {
  const bool exact = base.kind() != Kind::Double && exponent.kind() != Kind::Double;
  const std::optional<Value> whole = exact ? tryConvertValue(exponent, Type::Int64) : std::nullopt;
  if (!whole) return finiteDouble(std::pow(realNumber(base), realNumber(exponent)));
  const auto times = static_cast<std::uint64_t>(whole->integer());
  if (whole->integer() >= 0) return Value::ofDecimal(decimalPower(exactNumber(base), times));
  return Value::ofDecimal(inversePower(exactNumber(base), 0 - times));
}

Type powerType(Arguments arguments) {
  const Type type = quotientType(arguments);
  return type == Type::Double || arithmeticType(arguments.subspan(1)) == Type::Int64 ? type : Type::Any;
}

void addOperators(Family& family) {
  const std::vector<Parameter> operands{{"a", Wants::Number}, {"b", Wants::Number}};
  family.addNode<Arithmetic<addNumbers>>({
      .name = "Add",
      .summary = "`a + b`. Exact, unless one is a double.",
      .parameters = operands,
      .repeated = 1,
      .examples = {{"0.1 + 0.2", "0.3"}, {R"(Add("1.50", 2, 3))", "6.50"}},
      .check = arithmeticType,
  });
  family.addNode<Arithmetic<subtractNumbers>>({
      .name = "Subtract",
      .summary = "`a - b`, with spaces, since `a-b` is a name.",
      .parameters = operands,
      .examples = {{"10 - 0.01", "9.99"}},
      .check = arithmeticType,
  });
  family.addNode<Arithmetic<multiplyNumbers>>({
      .name = "Multiply",
      .summary = "`a * b`. The product has as many decimals as its factors together.",
      .parameters = operands,
      .repeated = 1,
      .examples = {{"2 * 1.10", "2.20"}, {"Multiply(1.5, 1.5, 2)", "4.50"}},
      .check = arithmeticType,
  });
  family.addNode<Arithmetic<divideNumbers, quotientType>>({
      .name = "Divide",
      .summary =
          "`a / b`, with spaces, since `a/b` is a path. Keeps up to 18 decimals. Dividing by zero is a data error.",
      .parameters = operands,
      .examples = {{"10 / 4", "2.5"}, {"2 / 3", "0.666666666666666667"}},
      .check = quotientType,
  });
  family.addNode<Arithmetic<remainderOfNumbers>>({
      .name = "Modulus",
      .summary = "`a % b`. The remainder, with the sign of `a`.",
      .parameters = operands,
      .examples = {{"7 % 3", "1"}, {"Modulus(-7.5, 2)", "-1.5"}},
      .check = arithmeticType,
  });
}

}  // namespace

void addNumberFunctions(Registry& registry) {
  Family family(registry, "number");
  addOperators(family);
  family.add<absolute>({
      .name = "Abs",
      .summary = "The number without its sign.",
      .parameters = {"number"},
      .examples = {{"Abs(-3.50)", "3.50"}},
      .type = firstArgumentType,
  });
  family.add<roundNumber>({
      .name = "Round",
      .summary =
          "Rounds half away from zero, to a whole number or to exactly that many decimals. -2 rounds to hundreds.",
      .parameters = {"number", "places"},
      .examples =
          {{"Round(1.005, 2)", "1.01"}, {"Round(-2.5)", "-3"}, {"Round(7.5, 2)", "7.50"}, {"Round(1250, -2)", "1300"}},
      .type = roundedType,
  });
  family.add<roundToWhole<Rounding::Down>>({
      .name = "Floor",
      .summary = "The greatest whole number that is not greater.",
      .parameters = {"number"},
      .examples = {{"Floor(2.9)", "2"}, {"Floor(-2.1)", "-3"}},
      .type = firstArgumentType,
  });
  family.add<roundToWhole<Rounding::Up>>({
      .name = "Ceiling",
      .summary = "The least whole number that is not less.",
      .parameters = {"number"},
      .examples = {{"Ceiling(2.1)", "3"}, {"Ceiling(-2.9)", "-2"}},
      .type = firstArgumentType,
  });
  family.add<power>({
      .name = "Power",
      .summary = "The base raised to the exponent: a decimal for a whole exponent, and otherwise a double.",
      .parameters = {"base", "exponent"},
      .examples = {{"Power(1.05, 2)", "1.1025"}, {"Power(2, -2)", "0.25"}, {"Power(9, 0.5)", "3"}},
      .type = powerType,
  });
  family.addNode<Extreme<-1>>({
      .name = "Least",
      .summary = "The least argument, in the order of `<`. No value if one has none; Minimum skips those.",
      .parameters = {{"a"}, {"b"}},
      .repeated = 1,
      .examples = {{"Least(3, 1.5, 2)", "1.5"}, {R"(Least("10", "9"))", "9"}},
      .check = extremeType,
  });
  family.addNode<Extreme<1>>({
      .name = "Greatest",
      .summary = "The greatest argument, in the order of `<`. No value if one has none; Maximum skips those.",
      .parameters = {{"a"}, {"b"}},
      .repeated = 1,
      .examples = {{"Greatest(0, -4)", "0"}, {"Greatest(1, null)", ""}},
      .check = extremeType,
  });
}

}  // namespace graft::core
