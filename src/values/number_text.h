// Numbers from text and to text. The readers take text without surrounding spaces, and never throw.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "values/buffer.h"
#include "values/decimal.h"
#include "values/value.h"

namespace graft::core {

struct Spelling;

// The parts of `[+-]digits[.digits][e[+-]digits]`, of any length. One of the runs beside the point may be empty.
struct NumberText {
  bool negative = false;
  std::string_view whole;
  std::string_view fraction;
  std::int64_t exponent = 0;
};
std::optional<NumberText> scanNumber(std::string_view text);

// The commonest case, inline: at most 18 characters after the sign, and no exponent.
inline bool readShortDecimal(std::string_view text, std::int64_t& units, int& scale) {
  const bool negative = !text.empty() && text.front() == '-';
  if (negative) text.remove_prefix(1);
  if (text.empty() || text.size() > 18) return false;
  std::int64_t digits = 0;
  int decimals = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto digit = static_cast<unsigned char>(text[i] - '0');
    if (digit <= 9) {
      digits = digits * 10 + digit;
    } else if (text[i] == '.' && decimals == 0 && i + 1 < text.size()) {
      decimals = static_cast<int>(text.size() - i - 1);
    } else {
      return false;
    }
  }
  units = negative ? -digits : digits;
  scale = decimals;
  return true;
}
// Most numbers in data are short and plain. Absent for any other. `type` is numeric.
[[gnu::always_inline]] inline Value readShortNumber(std::string_view text, Type type) {
  constexpr std::size_t kExactInDouble = 15;
  std::int64_t units = 0;
  int scale = 0;
  if (!readShortDecimal(text, units, scale)) return {};
  if (type == Type::Decimal) return Value::ofDecimal({units, scale});
  if (type == Type::Double) {
    if (text.size() > kExactInDouble) return {};
    return Value::ofDouble(static_cast<double>(units) /
                           static_cast<double>(static_cast<std::int64_t>(kPowersOfTen[scale])));
  }
  const bool fits = scale == 0 && (type == Type::Int64 || units == static_cast<std::int32_t>(units));
  return fits ? Value::ofInteger(units) : Value();
}
// Nothing if it is no number, or if it takes more than 38 digits.
std::optional<Decimal> readDecimal(std::string_view text);
// Only finite numbers.
std::optional<double> readDouble(std::string_view text);

// Each writes at most this many bytes, and returns their end.
constexpr std::size_t kNumberBytes = 48;
char* writeInteger(char* to, std::int64_t number);
char* writeDecimal(char* to, Decimal number);
char* writeDouble(char* to, double number);
char* writeNumber(char* to, const Value& number);

// The nearest double.
double realNumber(const Value& number);
// The decimal that a double's shortest form spells, if it has room for it.
std::optional<Decimal> decimalOfDouble(double number);

// Appends the plain form of a number that has the spelling's marks. False if a mark is out of place.
bool appendWithoutMarks(Buffer& out, std::string_view text, const Spelling& spelling);
// The reverse.
void appendWithMarks(Buffer& out, std::string_view plain, const Spelling& spelling);

}  // namespace graft::core
