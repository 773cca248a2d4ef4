#include "values/decimal.h"

#include <algorithm>

#include "diagnostics/fail.h"
#include "values/wide.h"

namespace graft::core {
namespace {

constexpr Int128 kTooLarge = kPowersOfTen[kDecimalDigits];
constexpr int kInt64Digits = 18;

UInt128 magnitude(Decimal number) { return number.units < 0 ? -number.units : number.units; }
Wide magnitudeAt(Decimal number, int scale) { return Wide(magnitude(number)) * Wide::powerOfTen(scale - number.scale); }
Decimal withSign(UInt128 units, bool negative, int scale) {
  return {negative ? -static_cast<Int128>(units) : static_cast<Int128>(units), scale};
}

[[noreturn]] void failOverflow() {
  failData("overflow: the result has more than 38 digits", "Round the numbers first, or use ToDouble for an estimate");
}

// Brings both to the larger scale if that is sure to leave room for their sum.
bool alignQuickly(Decimal& left, Decimal& right) {
  Decimal& coarse = left.scale < right.scale ? left : right;
  const Decimal& fine = left.scale < right.scale ? right : left;
  const int shift = fine.scale - coarse.scale;
  if (magnitude(fine) >= kTooLarge / 2 ||
      magnitude(coarse) >= static_cast<UInt128>(kPowersOfTen[kDecimalDigits - shift] / 2))
    return false;
  coarse = {coarse.units * kPowersOfTen[shift], fine.scale};
  return true;
}

Wide divideRounding(const Wide& dividend, const Wide& divisor, bool& exact) {
  Wide remainder;
  const Wide quotient = dividend.divide(divisor, remainder);
  exact = remainder == 0;
  return remainder + remainder < divisor ? quotient : quotient + 1;
}

// How many digits must go, at least, to leave 38.
int excessDigits(const Wide& units) { return std::max(0, (units.bits() - 1) * 3 / 10 + 1 - kDecimalDigits); }

Decimal narrow(const Wide& units, bool negative, int scale) {
  for (int dropped = std::max(excessDigits(units), scale - kDecimalDigits); dropped <= scale; ++dropped) {
    bool exact = true;
    const Wide kept = divideRounding(units, Wide::powerOfTen(dropped), exact);
    if (!exact && scale - dropped < kQuotientScale) break;
    if (kept < kTooLarge) return withSign(kept.low(), negative, scale - dropped);
  }
  failOverflow();
}

}  // namespace

void failDivisionByZero() { failData("division by zero", "test the divisor first: IfThen(b != 0, a / b)"); }

Decimal addDecimals(Decimal left, Decimal right) {
  if (alignQuickly(left, right)) return {left.units + right.units, left.scale};
  const int scale = std::max(left.scale, right.scale);
  const Wide first = magnitudeAt(left, scale);
  const Wide second = magnitudeAt(right, scale);
  if ((left.units < 0) == (right.units < 0)) return narrow(first + second, left.units < 0, scale);
  return first < second ? narrow(second - first, right.units < 0, scale)
                        : narrow(first - second, left.units < 0, scale);
}

Decimal multiplyDecimals(Decimal left, Decimal right) {
  const int scale = left.scale + right.scale;
  if (fitsInt64(left.units) && fitsInt64(right.units) && scale <= kDecimalDigits) {
    return {static_cast<Int128>(static_cast<std::int64_t>(left.units)) * static_cast<std::int64_t>(right.units), scale};
  }
  return narrow(Wide(magnitude(left)) * magnitude(right), (left.units < 0) != (right.units < 0), scale);
}

Decimal divideDecimals(Decimal dividend, Decimal divisor) {
  if (divisor.units == 0) failDivisionByZero();
  const bool negative = (dividend.units < 0) != (divisor.units < 0);
  const int shift = kQuotientScale + divisor.scale - dividend.scale;
  if (shift >= 0 && shift <= kDecimalDigits &&
      magnitude(dividend) < static_cast<UInt128>(kPowersOfTen[kDecimalDigits - shift])) {
    const UInt128 quotient = (magnitude(dividend) * kPowersOfTen[shift] + magnitude(divisor) / 2) / magnitude(divisor);
    return withoutTrailingZeros(withSign(quotient, negative, kQuotientScale));
  }
  const int common = std::max(dividend.scale, divisor.scale);
  for (int scale = kQuotientScale; scale >= 0;) {
    bool exact = true;
    const Wide quotient = divideRounding(magnitudeAt(dividend, common + scale), magnitudeAt(divisor, common), exact);
    if (quotient < kTooLarge) return withoutTrailingZeros(withSign(quotient.low(), negative, scale));
    scale -= std::max(1, excessDigits(quotient));
  }
  failOverflow();
}

Decimal decimalRemainder(Decimal dividend, Decimal divisor) {
  if (divisor.units == 0) failDivisionByZero();
  if (alignQuickly(dividend, divisor)) return {dividend.units % divisor.units, dividend.scale};
  const int scale = std::max(dividend.scale, divisor.scale);
  Wide remainder;
  magnitudeAt(dividend, scale).divide(magnitudeAt(divisor, scale), remainder);
  return withSign(remainder.low(), dividend.units < 0, scale);
}

int compareDecimals(Decimal left, Decimal right) {
  if (left.scale == right.scale || (left.units < 0) != (right.units < 0) || alignQuickly(left, right)) {
    return left.units < right.units ? -1 : static_cast<int>(left.units > right.units);
  }
  const int scale = std::max(left.scale, right.scale);
  const Wide first = magnitudeAt(left, scale);
  const Wide second = magnitudeAt(right, scale);
  if (first == second) return 0;
  return (first < second) == (left.units < 0) ? 1 : -1;
}

Decimal roundDecimal(Decimal number, int places, Rounding rounding) {
  if (places >= number.scale) return number;
  const int dropped = number.scale - places;
  // Past 38 digits any unit above twice the number gives the same answer.
  const UInt128 unit = dropped <= kDecimalDigits ? kPowersOfTen[dropped] : ~UInt128{0};
  const bool negative = number.units < 0;
  UInt128 kept = magnitude(number) / unit;
  const UInt128 rest = magnitude(number) - kept * unit;
  if (rounding == Rounding::HalfAwayFromZero ? 2 * rest >= unit
                                             : rest != 0 && negative == (rounding == Rounding::Down)) {
    ++kept;
  }
  if (places >= 0 || kept == 0) return withSign(kept, negative, std::max(places, 0));
  if (-places > kDecimalDigits) failOverflow();
  return multiplyDecimals(withSign(kept, negative, 0), {kPowersOfTen[-places], 0});
}

std::optional<Decimal> rescaled(Decimal number, int scale) {
  if (scale == number.scale) return number;
  if (scale < 0 || scale > kDecimalDigits) return std::nullopt;
  if (scale < number.scale) {
    const Int128 unit = kPowersOfTen[number.scale - scale];
    if (number.units % unit != 0) return std::nullopt;
    return Decimal{number.units / unit, scale};
  }
  const int added = scale - number.scale;
  if (magnitude(number) >= static_cast<UInt128>(kPowersOfTen[kDecimalDigits - added])) return std::nullopt;
  return Decimal{number.units * kPowersOfTen[added], scale};
}

Decimal withoutTrailingZeros(Decimal number) {
  // An odd number, as half of all quotients are, needs no division.
  if ((number.units & 1) != 0) return number;
  for (int step = 32; step > 0; step /= 2) {
    if (step > number.scale || (number.units & ((Int128{1} << step) - 1)) != 0) continue;
    const Int128 unit = kPowersOfTen[step];
    const Int128 shorter = step <= kInt64Digits && fitsInt64(number.units)
                               ? static_cast<std::int64_t>(number.units) / static_cast<std::int64_t>(unit)
                               : number.units / unit;
    if (shorter * unit == number.units) number = {shorter, number.scale - step};
  }
  return number;
}

}  // namespace graft::core
