// What the operators do with values of any kind; the aggregates do the same. All arguments have a value.
#pragma once

#include "values/value.h"

namespace graft::core {

// Two integers give an integer if it fits 64 bits, and else a decimal, as a quotient always is. With a double on a
// side the result is a double.
Value addNumbers(const Value& left, const Value& right);
Value subtractNumbers(const Value& left, const Value& right);
Value multiplyNumbers(const Value& left, const Value& right);
Value divideNumbers(const Value& left, const Value& right);
Value remainderOfNumbers(const Value& left, const Value& right);
// A double, unless it is infinite or not a number, which is a data Error.
Value finiteDouble(double number);

// The order of `<`: below, at or above 0. Text beside another kind of value is read as that kind. It is a data Error if
// it is none, or if the two have no order, as a date and a number. Blank text so read has no value: `ordered` is false.
int orderOperands(const Value& left, const Value& right, bool& ordered);

}  // namespace graft::core
