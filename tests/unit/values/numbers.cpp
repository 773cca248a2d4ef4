#include <algorithm>
#include <bit>
#include <catch2/catch.hpp>
#include <charconv>
#include <cmath>
#include <cstdlib>

#include "samples.h"
#include "values/decimal.h"
#include "values/guess.h"

using namespace graft::core;
using namespace graft::core::testing;
using Catch::Contains;

namespace {

Decimal number(std::string_view text) { return decimalValue(text).decimal(); }
std::string text(Decimal number) { return toText(Value::ofDecimal(number)); }
std::string parsed(std::string_view text, Type type, const Spelling& spelling = {}) {
  return toText(parseValue(text, type, spelling));
}
std::string refusal(std::string_view text, Type type, const Spelling& spelling = {}) {
  return errorOf([&] { parseValue(text, type, spelling); });
}

// The model: school arithmetic on strings of digits, where zero is empty.
using Digits = std::string;

Digits stripped(const Digits& digits) { return digits.substr(std::min(digits.find_first_not_of('0'), digits.size())); }
bool below(const Digits& a, const Digits& b) { return a.size() != b.size() ? a.size() < b.size() : a < b; }
Digits shifted(const Digits& digits, int places) { return stripped(digits + std::string(places, '0')); }

Digits combine(const Digits& a, const Digits& b, int factor) {
  Digits result(std::max(a.size(), b.size()) + 2, '0');
  int carry = 0;
  for (std::size_t i = 1; i <= result.size(); ++i) {
    carry += (i <= a.size() ? a[a.size() - i] - '0' : 0) + factor * (i <= b.size() ? b[b.size() - i] - '0' : 0);
    const int digit = (carry % 10 + 10) % 10;
    result[result.size() - i] = static_cast<char>('0' + digit);
    carry = (carry - digit) / 10;
  }
  return stripped(result);
}

Digits times(const Digits& a, const Digits& b) {
  Digits product;
  for (const char digit : b) product = combine(shifted(product, 1), a, digit - '0');
  return product;
}

Digits over(const Digits& a, const Digits& b, Digits& rest) {
  Digits quotient;
  rest.clear();
  for (const char digit : a) {
    rest += digit;
    rest = stripped(rest);
    quotient += '0';
    for (; !below(rest, b); ++quotient.back()) rest = combine(rest, b, -1);
  }
  return stripped(quotient);
}

Digits roundedOver(const Digits& a, const Digits& b) {
  Digits rest;
  const Digits quotient = over(a, b, rest);
  return combine(quotient, "1", below(combine(rest, rest, 1), b) ? 0 : 1);
}

struct Model {
  bool negative;
  Digits digits;
  int scale;

  Digits at(int wanted) const { return shifted(digits, wanted - scale); }
  std::string text() const {
    std::string result = std::string(std::max(0, scale + 1 - static_cast<int>(digits.size())), '0') + digits;
    if (scale > 0) result.insert(result.size() - scale, ".");
    return (negative && !digits.empty() ? "-" : "") + result;
  }
};

Model randomModel(Dice& dice) {
  const int most = dice.upTo(1) == 0 ? 19 : 38;
  const int favourite = dice.upTo(2) * 9;  // runs of 0 and 9 reach the carries
  Digits digits;
  for (int count = dice.upTo(most); count > 0; --count) {
    digits += static_cast<char>('0' + (favourite < 10 && dice.upTo(4) > 0 ? favourite : dice.upTo(9)));
  }
  return {dice.upTo(1) == 0, stripped(digits), dice.upTo(most)};
}

// An exact result, as the language brings it to 38 digits.
std::string fitted(const Model& exact) {
  for (int scale = std::min(exact.scale, 38); scale >= 0; --scale) {
    const Digits unit = shifted("1", exact.scale - scale);
    const Digits kept = roundedOver(exact.digits, unit);
    if (scale < 18 && shifted(kept, exact.scale - scale) != exact.digits) break;
    if (kept.size() <= 38) return Model{exact.negative, kept, scale}.text();
  }
  return "overflow";
}

Model modelSum(const Model& a, const Model& b) {
  const int scale = std::max(a.scale, b.scale);
  const bool first = !below(a.at(scale), b.at(scale));
  const Model& large = first ? a : b;
  return {large.negative, combine(large.at(scale), (first ? b : a).at(scale), a.negative == b.negative ? 1 : -1),
          scale};
}

std::string modelQuotient(const Model& a, const Model& b) {
  for (int scale = 18; scale >= 0; --scale) {
    Model quotient{a.negative != b.negative,
                   roundedOver(shifted(a.digits, scale + b.scale), shifted(b.digits, a.scale)), scale};
    if (quotient.digits.size() > 38) continue;
    if (quotient.digits.empty()) return "0";
    for (; quotient.scale > 0 && quotient.digits.back() == '0'; --quotient.scale) quotient.digits.pop_back();
    return quotient.text();
  }
  return "overflow";
}

std::string outcome(Decimal (*operation)(Decimal, Decimal), Decimal left, Decimal right) {
  try {
    return text(operation(left, right));
  } catch (const graft::Error&) {
    return "overflow";
  }
}

}  // namespace

TEST_CASE("decimal arithmetic agrees with arithmetic on paper") {
  Dice dice(1);
  for (int round = 0; round < 600; ++round) {
    const Model a = randomModel(dice);
    const Model b = randomModel(dice);
    CAPTURE(a.text(), b.text());
    const Decimal left = number(a.text());
    const Decimal right = number(b.text());
    REQUIRE(text(left) == a.text());
    REQUIRE(outcome(addDecimals, left, right) == fitted(modelSum(a, b)));
    REQUIRE(outcome(multiplyDecimals, left, right) ==
            fitted({a.negative != b.negative, times(a.digits, b.digits), a.scale + b.scale}));
    const Model difference = modelSum(a, {!b.negative, b.digits, b.scale});
    REQUIRE(compareDecimals(left, right) == (difference.digits.empty() ? 0 : difference.negative ? -1 : 1));
    const int places = dice.upTo(a.scale);
    REQUIRE(text(roundDecimal(left, places)) ==
            Model{a.negative, roundedOver(a.digits, shifted("1", a.scale - places)), places}.text());
    if (b.digits.empty()) continue;
    REQUIRE(outcome(divideDecimals, left, right) == modelQuotient(a, b));
    Model remainder{a.negative, "", std::max(a.scale, b.scale)};
    over(a.at(remainder.scale), b.at(remainder.scale), remainder.digits);
    REQUIRE(outcome(decimalRemainder, left, right) == remainder.text());
  }
}

TEST_CASE("decimals at their edges") {
  const std::string nines(38, '9');
  CHECK(outcome(addDecimals, number(nines), number("1")) == "overflow");
  CHECK(outcome(addDecimals, number(nines), number("0.1")) == "overflow");
  CHECK(outcome(multiplyDecimals, number(nines), number("1.00")) == nines);
  CHECK(text(divideDecimals(number("1"), number("8"))) == "0.125");
  CHECK(text(divideDecimals(number("-2"), number("3"))) == "-0.666666666666666667");
  CHECK(text(divideDecimals(number("0"), number("3"))) == "0");
  CHECK_THAT(errorOf([] { divideDecimals(number("1"), number("0.0")); }), Contains("zero"));
  CHECK(text(roundDecimal(number("-0.004"), 2)) == "0.00");
  CHECK(text(roundDecimal(number("-1250.5"), -2)) == "-1300");
  CHECK(text(roundDecimal(number(nines), -50)) == "0");
  CHECK_THAT(errorOf([&] { roundDecimal(number(nines), -1); }), Contains("overflow"));
  CHECK(text(roundDecimal(number("-0.1"), 0, Rounding::Down)) == "-1");
  CHECK(text(roundDecimal(number("-0.1"), 0, Rounding::Up)) == "0");
  CHECK(toText(withScale(Value::ofInteger(5), 2)) == "5.00");
  CHECK(toText(withScale(decimalValue("1.500"), 2)) == "1.50");
  CHECK_THAT(errorOf([] { withScale(decimalValue("1.005"), 2); }), Contains("1.005") && Contains("Round(x, 2)"));
}

TEST_CASE("numbers are read from text without loss") {
  CHECK(parsed(" +007.50\n", Type::Decimal) == "7.50");
  CHECK(parsed("\u00A0 12 \u00A0", Type::Int32) == "12");
  CHECK(parsed(".5", Type::Decimal) == "0.5");
  CHECK(parsed("5.", Type::Decimal) == "5");
  CHECK(parsed("-0.0", Type::Decimal) == "0.0");
  CHECK(parsed("1.50E1", Type::Decimal) == "15.0");
  CHECK(parsed("4e-7", Type::Decimal) == "0.0000004");
  CHECK(parsed("1." + std::string(60, '0'), Type::Int32) == "1");
  CHECK(parsed("12.0", Type::Int32) == "12");
  CHECK(parsed("-2147483648", Type::Int32) == "-2147483648");
  CHECK(parsed("-9223372036854775808", Type::Int64) == "-9223372036854775808");
  CHECK(parseValue(" ", Type::Int32).missing());
  CHECK_THAT(refusal("2147483648", Type::Int32), Contains("range of int32") && Contains("int64"));
  CHECK_THAT(refusal("9223372036854775808", Type::Int64), Contains("range of int64"));
  CHECK_THAT(refusal("2.6", Type::Int64), Contains("not an integer"));
  CHECK_THAT(refusal("1e38", Type::Decimal), Contains("38 digits"));
  CHECK_THAT(refusal("1e-39", Type::Decimal), Contains("38 digits"));
  CHECK_THAT(refusal("1e999", Type::Double), Contains("too large"));
  for (const char* wrong : {"-", ".", "+-1", "--1", "1.2.3", "1..", "1e", "e5", "0x10", "1 2", "NaN", "inf", "1-"}) {
    CAPTURE(wrong);
    CHECK_THAT(refusal(wrong, Type::Decimal), Contains("not a number"));
    CHECK_THAT(refusal(wrong, Type::Double), Contains("not a number"));
  }
}

TEST_CASE("doubles are written in their shortest form") {
  for (const char* form : {"0", "45", "44.8", "-3.5", "0.0001", "0.00001", "0.0000001", "9.9e-8", "0.30000000000000004",
                           "100000000000", "123456789012345680000", "1e+21", "1.7976931348623157e+308", "5e-324"}) {
    CHECK(parsed(form, Type::Double) == form);
  }
  CHECK(parsed("45.0", Type::Double) == "45");
  CHECK(parsed("-0.0", Type::Double) == "0");

  const auto significant = [](const std::string& text) {
    std::string digits = text.substr(0, text.find('e'));
    std::erase_if(digits, [](char letter) { return letter == '.' || letter == '-'; });
    return stripped(digits.substr(0, digits.find_last_not_of('0') + 1));
  };
  Dice dice(2);
  for (int round = 0; round < 20000; ++round) {
    const std::string typed = std::to_string(dice.bits() >> dice.upTo(63)) + "e-" + std::to_string(dice.upTo(9));
    const double real = round % 2 == 0 ? std::strtod(typed.c_str(), nullptr) : std::bit_cast<double>(dice.bits());
    if (!std::isfinite(real)) continue;
    const std::string form = toText(Value::ofDouble(real));
    char shortest[40];
    char* end = std::to_chars(shortest, shortest + sizeof shortest, real, std::chars_format::scientific).ptr;
    if (std::strtod(form.c_str(), nullptr) != real || parseValue(form, Type::Double).real() != real ||
        significant(form) != significant({shortest, end})) {
      FAIL(form << " is not " << std::string(shortest, end));
    }
  }
}

TEST_CASE("numbers with marks") {
  const Spelling german{.decimalMark = ",", .groupingMark = "."};
  const Spelling english{.groupingMark = ","};
  const Spelling french{.decimalMark = ",", .groupingMark = " "};
  CHECK(parsed("-1.234.567,50", Type::Decimal, german) == "-1234567.50");
  CHECK(parsed("1234,5", Type::Double, german) == "1234.5");
  CHECK(parsed("12,34,567", Type::Int32, english) == "1234567");
  CHECK(parsed("1\u202F234,5", Type::Decimal, french) == "1234.5");
  CHECK(written(decimalValue("-123456.7"), german) == "-123.456,7");
  CHECK(written(Value::ofInteger(999), english) == "999");
  for (const char* wrong : {"1.5", "+-1", "0.500", "1234.567", ".234", "1.234.", "1,2,3", "1,234.5"}) {
    CAPTURE(wrong);
    CHECK_FALSE(tryParseValue(wrong, Type::Decimal, german));
  }
  CHECK_FALSE(tryParseValue("1.5", Type::Decimal, {.decimalMark = ","}));
}

TEST_CASE("an error names the option that would read the number") {
  CHECK_THAT(refusal("12,50", Type::Decimal), Contains(R"(decimal = ",")") && !Contains("grouping"));
  CHECK_THAT(refusal("1.234,5", Type::Double), Contains(R"(decimal = ",", grouping = ".")"));
  CHECK_THAT(refusal("1,234", Type::Decimal),
             Contains(R"(decimal = "," to read it as 1.234)") && Contains(R"(grouping = "," to read it as 1234)"));
  CHECK_THAT(refusal("N/C", Type::Double), Contains(R"(null = "N/C")"));
  CHECK_THAT(refusal("12.50 €", Type::Decimal), Contains(R"(Replace(x, "€", ""))"));
  CHECK(guessNumberSpellings("twelve").empty());
}

TEST_CASE("conversions between types lose nothing") {
  Arena arena;
  const auto as = [&](const Value& value, Type type) { return toText(convertValue(value, type, arena)); };
  CHECK(as(Value::ofDouble(0.1), Type::Decimal) == "0.1");
  CHECK(as(Value::ofDouble(12), Type::Int32) == "12");
  CHECK(as(decimalValue("0.1234567890123456789012"), Type::Double) == "0.12345678901234568");
  CHECK(as(Value::ofInteger(1), Type::Boolean) == "true");
  CHECK(as(Value::ofText(" False "), Type::Boolean) == "false");
  CHECK(as(Value::ofBoolean(true), Type::String) == "true");
  CHECK(convertValue(Value::null(), Type::Date, arena).kind() == Value::Kind::Null);
  CHECK(toNumber(Value::ofText(" 12 ")).kind() == Value::Kind::Integer);
  CHECK(toText(toNumber(Value::ofText("9223372036854775808"))) == "9223372036854775808");
  CHECK_THAT(errorOf([&] { as(Value::ofDouble(2.6), Type::Int64); }), Contains("2.6"));
  CHECK_THAT(errorOf([&] { as(Value::ofInteger(std::int64_t{1} << 31), Type::Int32); }), Contains("range"));
  CHECK_THAT(errorOf([&] { as(Value::ofInteger(2), Type::Boolean); }), Contains("not a boolean"));
  CHECK_THAT(errorOf([&] { as(Value::ofInteger(45000), Type::Date); }), Contains("not a date"));
  CHECK_THAT(errorOf([] { toNumber(momentValue("2024-01-01")); }), Contains("not a number"));
}
