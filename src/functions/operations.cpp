#include "functions/operations.h"

#include <cmath>
#include <format>

#include "diagnostics/fail.h"
#include "values/compare.h"
#include "values/convert.h"
#include "values/decimal.h"
#include "values/number_text.h"

namespace graft::core {
namespace {

using Kind = Value::Kind;

bool bothIntegers(const Value& left, const Value& right) {
  return left.kind() == Kind::Integer && right.kind() == Kind::Integer;
}
bool eitherDouble(const Value& left, const Value& right) {
  return left.kind() == Kind::Double || right.kind() == Kind::Double;
}

Value wholeNumber(Int128 number) {
  return fitsInt64(number) ? Value::ofInteger(static_cast<std::int64_t>(number)) : Value::ofDecimal({number, 0});
}

double realDivisor(const Value& number) {
  const double divisor = realNumber(number);
  if (divisor == 0) failDivisionByZero();
  return divisor;
}

Value readLike(const Value& text, const Value& other) {
  if (other.isMoment()) return toMoment(text);
  // As exactly as `==` reads it, if a decimal has room for it.
  const bool inexact = other.kind() == Kind::Double && !tryConvertValue(text, Type::Decimal);
  return inexact || other.kind() == Kind::Boolean ? parseValue(text.text(), typeOf(other)) : toNumber(text);
}

}  // namespace

Value finiteDouble(double number) {
  if (std::isnan(number)) failData("the result is not a real number");
  if (std::isinf(number)) failData("overflow: the result is too large for a double");
  return Value::ofDouble(number);
}

Value addNumbers(const Value& left, const Value& right) {
  if (bothIntegers(left, right)) return wholeNumber(Int128{left.integer()} + right.integer());
  if (eitherDouble(left, right)) return finiteDouble(realNumber(left) + realNumber(right));
  return Value::ofDecimal(addDecimals(exactNumber(left), exactNumber(right)));
}

Value subtractNumbers(const Value& left, const Value& right) {
  if (bothIntegers(left, right)) return wholeNumber(Int128{left.integer()} - right.integer());
  if (eitherDouble(left, right)) return finiteDouble(realNumber(left) - realNumber(right));
  return Value::ofDecimal(addDecimals(exactNumber(left), negated(exactNumber(right))));
}

Value multiplyNumbers(const Value& left, const Value& right) {
  if (bothIntegers(left, right)) return wholeNumber(Int128{left.integer()} * right.integer());
  if (eitherDouble(left, right)) return finiteDouble(realNumber(left) * realNumber(right));
  return Value::ofDecimal(multiplyDecimals(exactNumber(left), exactNumber(right)));
}

Value divideNumbers(const Value& left, const Value& right) {
  if (eitherDouble(left, right)) return finiteDouble(realNumber(left) / realDivisor(right));
  return Value::ofDecimal(divideDecimals(exactNumber(left), exactNumber(right)));
}

Value remainderOfNumbers(const Value& left, const Value& right) {
  if (bothIntegers(left, right) && right.integer() > 0) return Value::ofInteger(left.integer() % right.integer());
  if (eitherDouble(left, right)) return finiteDouble(std::fmod(realNumber(left), realDivisor(right)));
  const Decimal remainder = decimalRemainder(exactNumber(left), exactNumber(right));
  return bothIntegers(left, right) ? wholeNumber(remainder.units) : Value::ofDecimal(remainder);
}

int orderOperands(const Value& left, const Value& right, bool& ordered) {
  if (left.isText() != right.isText()) {
    const Value read = left.isText() ? readLike(left, right) : readLike(right, left);
    ordered = !read.missing();
    if (!ordered) return 0;
    return left.isText() ? orderOperands(read, right, ordered) : orderOperands(left, read, ordered);
  }
  ordered = true;
  const bool days = left.isMoment() && right.isMoment() && left.kind() != Kind::Time && right.kind() != Kind::Time;
  if (left.kind() != right.kind() && !(left.isNumber() && right.isNumber()) && !days) {
    failData(std::format("cannot compare the {} {} with the {} {}", typeName(typeOf(left)), toText(left),
                         typeName(typeOf(right)), toText(right)));
  }
  return compareValues(left, right);
}

}  // namespace graft::core
