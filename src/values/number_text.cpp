#include "values/number_text.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "values/ascii.h"
#include "values/convert.h"
#include "values/decimal.h"

namespace graft::core {
namespace {

std::string_view takeDigits(std::string_view& text) {
  std::size_t count = 0;
  while (count < text.size() && ascii::isDigit(text[count])) ++count;
  const std::string_view digits(text.data(), count);
  text.remove_prefix(count);
  return digits;
}

bool take(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

// Returns whether it was a minus.
bool takeSign(std::string_view& text) { return !take(text, "+") && take(text, "-"); }

// Writes `digits` with the point `scale` places from their end.
char* writePointed(char* to, std::string_view digits, std::size_t scale) {
  if (digits.size() > scale) {
    to = Buffer::copyBytes(to, {digits.data(), digits.size() - scale});
    if (scale == 0) return to;
    digits.remove_prefix(digits.size() - scale);
  } else {
    *to++ = '0';
  }
  *to++ = '.';
  return Buffer::copyBytes(std::fill_n(to, scale - digits.size(), '0'), digits);
}

char* writeShortDecimal(char* to, std::uint64_t units, int scale) {
  const auto unit = static_cast<std::uint64_t>(kPowersOfTen[scale]);
  to = std::to_chars(to, to + 20, units / unit).ptr;
  if (scale == 0) return to;
  *to++ = '.';
  return ascii::writeDigits(to, units % unit, scale);
}

char* writeShortestDouble(char* to, double size) {
  char text[kNumberBytes];
  const char* end = std::to_chars(text, text + sizeof text, size, std::chars_format::scientific).ptr;
  const std::string_view scientific(text, std::min<std::size_t>(end - text, sizeof text));
  const std::optional<NumberText> parts = scanNumber(scientific);
  if (!parts) return Buffer::copyBytes(to, scientific);
  if (parts->exponent < -7 || parts->exponent >= 21) {
    to = Buffer::copyBytes(to, scientific.substr(0, scientific.find('e') + 2));
    return writeInteger(to, std::abs(parts->exponent));
  }
  text[1] = text[0];
  const std::string_view digits = scientific.substr(1, 1 + parts->fraction.size());
  const std::int64_t scale = static_cast<std::int64_t>(parts->fraction.size()) - parts->exponent;
  return scale >= 0 ? writePointed(to, digits, scale) : std::fill_n(Buffer::copyBytes(to, digits), -scale, '0');
}

std::string_view decimalMarkOf(const Spelling& spelling) {
  if (!spelling.decimalMark.empty()) return spelling.decimalMark;
  return spelling.groupingMark == "." ? "," : ".";
}

// Spreadsheets save the typographic forms of the marks that people type.
bool takeGroupingMark(std::string_view& text, std::string_view mark) {
  if (mark.empty()) return false;
  if (take(text, mark)) return true;
  if (mark == " ") return take(text, "\u00A0") || take(text, "\u202F");
  return mark == "'" && take(text, "\u2019");
}

}  // namespace

std::optional<NumberText> scanNumber(std::string_view text) {
  constexpr std::size_t kExponentDigits = 6;
  NumberText number;
  number.negative = takeSign(text);
  number.whole = takeDigits(text);
  if (take(text, ".")) number.fraction = takeDigits(text);
  if (number.whole.empty() && number.fraction.empty()) return std::nullopt;
  if (take(text, "e") || take(text, "E")) {
    const bool negative = takeSign(text);
    const std::string_view digits = takeDigits(text);
    if (digits.empty() || digits.size() > kExponentDigits) return std::nullopt;
    for (const char digit : digits) number.exponent = number.exponent * 10 + (negative ? '0' - digit : digit - '0');
  }
  if (!text.empty()) return std::nullopt;
  return number;
}

std::optional<Decimal> readDecimal(std::string_view text) {
  std::int64_t shortUnits = 0;
  if (int scale = 0; readShortDecimal(text, shortUnits, scale)) return Decimal{shortUnits, scale};
  const std::optional<NumberText> parts = scanNumber(text);
  if (!parts) return std::nullopt;
  Int128 units = 0;
  std::int64_t scale = static_cast<std::int64_t>(parts->fraction.size()) - parts->exponent;
  for (const std::string_view digits : {parts->whole, parts->fraction}) {
    for (const char digit : digits) {
      if (units < kPowersOfTen[kDecimalDigits - 1]) {
        units = units * 10 + (digit - '0');
      } else if (digit == '0') {
        --scale;
      } else {
        return std::nullopt;
      }
    }
  }
  if (units == 0) return Decimal{0, static_cast<int>(std::clamp<std::int64_t>(scale, 0, kDecimalDigits))};
  for (; scale > kDecimalDigits; --scale, units /= 10) {
    if (units % 10 != 0) return std::nullopt;
  }
  for (; scale < 0; ++scale, units *= 10) {
    if (units >= kPowersOfTen[kDecimalDigits - 1]) return std::nullopt;
  }
  return Decimal{parts->negative ? -units : units, static_cast<int>(scale)};
}

std::optional<double> readDouble(std::string_view text) {
  if (take(text, "+") && text.starts_with('-')) return std::nullopt;
  double number = 0;
  const char* end = text.data() + text.size();
  const auto result = fast_float::from_chars(text.data(), end, number);
  if (result.ec != std::errc() || result.ptr != end || !std::isfinite(number)) return std::nullopt;
  return number;
}

char* writeInteger(char* to, std::int64_t number) { return std::to_chars(to, to + 20, number).ptr; }

char* writeDecimal(char* to, Decimal number) {
  constexpr int kHalf = kDecimalDigits / 2;
  if (number.units < 0) *to++ = '-';
  const Int128 units = number.units < 0 ? -number.units : number.units;
  if (fitsInt64(units) && number.scale <= kHalf)
    return writeShortDecimal(to, static_cast<std::uint64_t>(units), number.scale);
  char text[kDecimalDigits];
  const Int128 high = units / kPowersOfTen[kHalf];
  ascii::writeDigits(text, static_cast<std::uint64_t>(high), kHalf);
  ascii::writeDigits(text + kHalf, static_cast<std::uint64_t>(units - high * kPowersOfTen[kHalf]), kHalf);
  std::string_view digits(text, sizeof text);
  while (digits.size() > 1 && digits.front() == '0') digits.remove_prefix(1);
  return writePointed(to, digits, number.scale);
}

char* writeDouble(char* to, double number) {
  if (number < 0) *to++ = '-';
  const double size = std::abs(number);
  // No two decimals of 15 digits are the same double, so one that reads back is the shortest form.
  if (size < 1e11) {
    const auto units = static_cast<std::int64_t>(std::rint(size * 1e4));
    if (static_cast<double>(units) / 1e4 == size) {
      to = writeInteger(to, units / 10000);
      if (units % 10000 == 0) return to;
      *to++ = '.';
      to = ascii::writeDigits(to, units % 10000, 4);
      while (to[-1] == '0') --to;
      return to;
    }
  }
  return writeShortestDouble(to, size);
}

char* writeNumber(char* to, const Value& number) {
  if (number.kind() == Value::Kind::Integer) return writeInteger(to, number.integer());
  return number.kind() == Value::Kind::Double ? writeDouble(to, number.real()) : writeDecimal(to, number.decimal());
}

double realNumber(const Value& number) {
  if (number.kind() == Value::Kind::Double) return number.real();
  if (number.kind() == Value::Kind::Integer) return static_cast<double>(number.integer());
  const Decimal exact = number.decimal();
  constexpr Int128 kExactInDouble = Int128{1} << 53;
  if (exact.units > -kExactInDouble && exact.units < kExactInDouble && exact.scale <= kQuotientScale) {
    return static_cast<double>(static_cast<std::int64_t>(exact.units)) /
           static_cast<double>(static_cast<std::int64_t>(kPowersOfTen[exact.scale]));
  }
  char text[kNumberBytes];
  return readDouble({text, writeDecimal(text, exact)}).value_or(0);
}

std::optional<Decimal> decimalOfDouble(double number) {
  char text[kNumberBytes];
  return readDecimal({text, writeDouble(text, number)});
}

bool appendWithoutMarks(Buffer& out, std::string_view text, const Spelling& spelling) {
  if (takeSign(text) || take(text, "\u2212")) out.append('-');  // the minus sign of Swedish and others
  std::string_view group = takeDigits(text);
  out.append(group);
  // Groups are checked so that "1,5" is not read as 15. Those before the last may have two digits, as in India.
  for (bool first = true; takeGroupingMark(text, spelling.groupingMark); first = false) {
    if (group.size() > 3 || group.size() < (first ? 1U : 2U) || (first && group.front() == '0')) return false;
    group = takeDigits(text);
    out.append(group);
    if (std::string_view rest = text; group.size() != 3 && !takeGroupingMark(rest, spelling.groupingMark)) return false;
  }
  const bool fraction = take(text, decimalMarkOf(spelling));
  if (fraction) out.append('.');
  out.append(text);
  return (fraction || !group.empty()) && !text.contains('.');
}

void appendWithMarks(Buffer& out, std::string_view plain, const Spelling& spelling) {
  if (takeSign(plain)) out.append('-');
  const std::string_view whole = takeDigits(plain);
  for (std::size_t i = 0; i < whole.size(); ++i) {
    if (i > 0 && (whole.size() - i) % 3 == 0) out.append(spelling.groupingMark);
    out.append(whole[i]);
  }
  if (take(plain, ".")) out.append(decimalMarkOf(spelling));
  out.append(plain);
}

}  // namespace graft::core
