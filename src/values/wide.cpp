#include "values/wide.h"

#include <algorithm>
#include <bit>
#include <ranges>

#include "values/decimal.h"

namespace graft::core {

Wide Wide::powerOfTen(int exponent) {
  if (exponent <= kDecimalDigits) return kPowersOfTen[exponent];
  return Wide(kPowersOfTen[kDecimalDigits]) * powerOfTen(exponent - kDecimalDigits);
}

int Wide::bits() const {
  for (int i = kLimbs; i-- > 0;) {
    if (limbs_[i] != 0) return 64 * i + 64 - std::countl_zero(limbs_[i]);
  }
  return 0;
}

UInt128 Wide::bitsFrom(int lowest) const {
  const auto limb = [&](int index) -> UInt128 { return index < kLimbs ? limbs_[index] : 0; };
  const int first = lowest / 64;
  const int shift = lowest % 64;
  return (limb(first + 1) << 64 | limb(first)) >> shift | limb(first + 2) << (64 - shift) << 64;
}

bool Wide::operator<(const Wide& other) const {
  return std::ranges::lexicographical_compare(std::views::reverse(limbs_), std::views::reverse(other.limbs_));
}

Wide Wide::operator+(const Wide& other) const {
  Wide sum;
  UInt128 carry = 0;
  for (int i = 0; i < kLimbs; ++i) {
    carry = (carry >> 64) + limbs_[i] + other.limbs_[i];
    sum.limbs_[i] = static_cast<std::uint64_t>(carry);
  }
  return sum;
}

Wide Wide::operator-(const Wide& other) const {
  Wide difference;
  UInt128 step = 0;
  for (int i = 0; i < kLimbs; ++i) {
    step = static_cast<UInt128>(limbs_[i]) - other.limbs_[i] - (step >> 127);
    difference.limbs_[i] = static_cast<std::uint64_t>(step);
  }
  return difference;
}

Wide Wide::operator*(const Wide& other) const {
  Wide product;
  for (int i = 0; i < kLimbs; ++i) {
    if (limbs_[i] == 0) continue;
    UInt128 carry = 0;
    for (int j = 0; i + j < kLimbs; ++j) {
      carry = (carry >> 64) + static_cast<UInt128>(limbs_[i]) * other.limbs_[j] + product.limbs_[i + j];
      product.limbs_[i + j] = static_cast<std::uint64_t>(carry);
    }
  }
  return product;
}

Wide Wide::divide(const Wide& divisor, Wide& remainder) const {
  Wide quotient;
  if (divisor.bits() <= 64) {
    UInt128 rest = 0;
    for (int i = (bits() + 63) / 64; i-- > 0;) {
      rest = rest << 64 | limbs_[i];
      quotient.limbs_[i] = static_cast<std::uint64_t>(rest / divisor.limbs_[0]);
      rest -= static_cast<UInt128>(quotient.limbs_[i]) * divisor.limbs_[0];
    }
    remainder = rest;
    return quotient;
  }
  // Each round divides the remainder's top 128 bits by the divisor's top 64, rounded up so that it never takes too
  // much.
  const int divisorShift = divisor.bits() - 64;
  const UInt128 top = divisor.bitsFrom(divisorShift) + 1;
  for (remainder = *this; !(remainder < divisor);) {
    const int shift = std::max(divisorShift, remainder.bits() - 128);
    Wide weight;
    weight.limbs_[(shift - divisorShift) / 64] = std::uint64_t{1} << (shift - divisorShift) % 64;
    const Wide step = weight * std::max<UInt128>(1, remainder.bitsFrom(shift) / top);
    remainder = remainder - step * divisor;
    quotient = quotient + step;
  }
  return quotient;
}

}  // namespace graft::core
