#include <catch2/catch.hpp>
#include <vector>

#include "samples.h"
#include "values/compare.h"

using namespace graft::core;
using namespace graft::core::testing;

namespace {

Value text(std::string_view text) { return Value::ofText(text); }
int sign(int number) { return number < 0 ? -1 : static_cast<int>(number > 0); }

// In ascending order; the values of one row tie.
std::vector<std::vector<Value>> ladder() {
  return {
      {Value(), Value::null(), text("")},
      {Value::ofDouble(-1e300), text("-1e300")},
      {Value::ofInteger(INT64_MIN), decimalValue("-9223372036854775808.0")},
      {Value::ofInteger(-10), text("-10"), text("-1e1")},
      {decimalValue("-1.25")},
      {decimalValue("-1.2"), Value::ofDouble(-1.2)},
      {Value::ofInteger(0), decimalValue("0.00"), Value::ofDouble(-0.0), text("-0"), text("0")},
      {text("0.0999")},
      {decimalValue("0.10"), Value::ofDouble(0.1), text(".1")},
      {decimalValue("0.10000000000000000001")},
      {Value::ofInteger(1), text("1")},
      {Value::ofInteger(7), text("007"), text(" 7 "), text("7"), decimalValue("7.0"), Value::ofDouble(7)},
      {Value::ofInteger(9007199254740992), Value::ofDouble(9007199254740992.0)},
      {Value::ofInteger(9007199254740993)},
      {Value::ofInteger(1'000'000'000'000'000'000), Value::ofDouble(1e18), text("1000000000000000000")},
      {text("123456789012345678901234567890123456789012")},
      {text("123456789012345678901234567890123456789013")},
      {text(" ")},
      {text("10:00")},
      {text("2024-01-01")},
      {text("A")},
      {text("a")},
      {text(std::string_view("a\0", 2))},
      {text("ab")},
      {text("true")},
      {text("é")},
      {text("😀")},
      {Value::ofBoolean(false)},
      {Value::ofBoolean(true)},
      {momentValue("10:00"), momentValue("12:00+02:00")},
      {momentValue("1969-12-31T23:59:59.5")},
      {momentValue("2024-01-01"), momentValue("2024-01-01+02:00"), momentValue("2024-01-01T00:00:00.000"),
       momentValue("2024-01-01T02:00+02:00")},
      {momentValue("2024-01-01T00:00:00.001")},
  };
}

std::string sortKey(const Value& value, bool descending) {
  Buffer key;
  appendSortKey(key, value, descending);
  return std::string(key.view());
}

std::string equalityKey(const Value& value, Type as) {
  Buffer key;
  const bool joins = appendEqualityKey(key, value, as);
  REQUIRE(joins == !toText(value).empty());
  return std::string(key.view());
}

void checkKeys(const Value& left, const Value& right) {
  const int order = sign(compareValues(left, right));
  REQUIRE(sign(sortKey(left, false).compare(sortKey(right, false))) == order);
  REQUIRE(sign(sortKey(left, true).compare(sortKey(right, true))) == -order);
  REQUIRE((order == 0 || !sortKey(left, false).starts_with(sortKey(right, false))));

  const Type as = keyType(typeOf(left), typeOf(right));
  const bool equal = equalValues(left, right);
  REQUIRE(equal == equalValues(right, left));
  REQUIRE(equalityKey(left, as).starts_with(equalityKey(right, as)) == equal);
  REQUIRE((!equal || equalityKey(left, Type::Any) == equalityKey(right, Type::Any)));
}

}  // namespace

TEST_CASE("values of every kind have one order, which their keys keep") {
  const std::vector<std::vector<Value>> rows = ladder();
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (std::size_t j = 0; j < rows.size(); ++j) {
      for (const Value& left : rows[i]) {
        for (const Value& right : rows[j]) {
          CAPTURE(toText(left), toText(right));
          REQUIRE(sign(compareValues(left, right)) == sign(static_cast<int>(i) - static_cast<int>(j)));
          checkKeys(left, right);
        }
      }
    }
  }
}

TEST_CASE("numbers order by value, whatever their type") {
  Dice dice(4);
  Arena arena;
  const auto hundredths = [&](int count) {
    const Value exact = Value::ofDecimal({count, 2});
    const Type types[] = {Type::Decimal, Type::Double, Type::String, count % 100 == 0 ? Type::Int64 : Type::Decimal};
    return convertValue(exact, types[dice.upTo(3)], arena);
  };
  for (int round = 0; round < 3000; ++round) {
    const int first = (dice.upTo(40) - 20) * (dice.upTo(1) == 0 ? 5 : 100);
    const int second = (dice.upTo(40) - 20) * (dice.upTo(1) == 0 ? 5 : 100);
    const Value left = hundredths(first);
    const Value right = hundredths(second);
    CAPTURE(first, second);
    REQUIRE(sign(compareValues(left, right)) == sign(first - second));
    checkKeys(left, right);
  }
}

TEST_CASE("equality reads text as the other side's type") {
  CHECK_FALSE(equalValues(text("007"), text("7")));
  CHECK(equalValues(text("007"), Value::ofInteger(7)));
  CHECK_FALSE(equalValues(text("N/C"), Value::ofInteger(0)));
  CHECK_FALSE(equalValues(text(""), Value::ofInteger(0)));
  CHECK(equalValues(text(""), Value::null()));
  CHECK_FALSE(equalValues(text(" "), Value()));
  CHECK(equalValues(text("TRUE"), Value::ofBoolean(true)));
  CHECK(equalValues(text("2024-01-01T00:00Z"), momentValue("2024-01-01")));
  CHECK_FALSE(equalValues(momentValue("00:00"), momentValue("1970-01-01")));
}
