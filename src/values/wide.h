// Unsigned integers of 384 bits: room for every intermediate of decimal arithmetic (at most 95 digits).
#pragma once

#include <array>
#include <cstdint>

namespace graft::core {

__extension__ using UInt128 = unsigned __int128;

class Wide {
 public:
  Wide(UInt128 number = 0) : limbs_{static_cast<std::uint64_t>(number), static_cast<std::uint64_t>(number >> 64)} {}
  static Wide powerOfTen(int exponent);

  UInt128 low() const { return static_cast<UInt128>(limbs_[1]) << 64 | limbs_[0]; }
  // How many of the lowest bits hold the number.
  int bits() const;

  bool operator==(const Wide& other) const = default;
  bool operator<(const Wide& other) const;
  Wide operator+(const Wide& other) const;
  // `other` is not the greater.
  Wide operator-(const Wide& other) const;
  Wide operator*(const Wide& other) const;
  // Returns the quotient. The divisor is not 0.
  Wide divide(const Wide& divisor, Wide& remainder) const;

 private:
  static constexpr int kLimbs = 6;

  UInt128 bitsFrom(int lowest) const;

  std::array<std::uint64_t, kLimbs> limbs_;  // the lowest first
};

}  // namespace graft::core
