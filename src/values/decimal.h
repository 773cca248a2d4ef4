// Exact arithmetic on decimals. A result that does not fit 38 digits, and a division by zero, throw a data Error.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "values/value.h"

namespace graft::core {

constexpr int kDecimalDigits = 38;
constexpr int kQuotientScale = 18;

inline constexpr auto kPowersOfTen = [] {
  std::array<Int128, kDecimalDigits + 1> powers{1};
  for (int i = 1; i <= kDecimalDigits; ++i) powers[i] = powers[i - 1] * 10;
  return powers;
}();

inline bool fitsInt64(Int128 number) { return number == static_cast<std::int64_t>(number); }
// Of an Integer or a Decimal.
inline Decimal exactNumber(const Value& number) {
  return number.kind() == Value::Kind::Integer ? Decimal{number.integer(), 0} : number.decimal();
}
inline Decimal negated(Decimal number) { return {-number.units, number.scale}; }

// A sum has the larger scale and a product the sum of the scales. Where that takes more than 38 digits, zeros at the
// end and decimals past the 18th give way, so that quotients can be multiplied and added.
Decimal addDecimals(Decimal left, Decimal right);
Decimal multiplyDecimals(Decimal left, Decimal right);
// Up to 18 decimals, without trailing zeros.
Decimal divideDecimals(Decimal dividend, Decimal divisor);
// Has the sign of the dividend.
Decimal decimalRemainder(Decimal dividend, Decimal divisor);
int compareDecimals(Decimal left, Decimal right);

enum class Rounding : std::uint8_t { HalfAwayFromZero, Down, Up };
// To at most `places` decimals; -2 rounds to hundreds. Down is towards the lesser number.
Decimal roundDecimal(Decimal number, int places, Rounding rounding = Rounding::HalfAwayFromZero);
// The same number with exactly `scale` decimals, if there is one.
std::optional<Decimal> rescaled(Decimal number, int scale);
Decimal withoutTrailingZeros(Decimal number);

[[noreturn]] void failDivisionByZero();

}  // namespace graft::core
