#include "functions/declare.h"
#include "functions/families.h"
#include "values/calendar.h"
#include "values/convert.h"
#include "values/misfit.h"

namespace graft::core {
namespace {

template <Type To>
Value convert(Arena& arena, const Value& value) {
  return convertValue(value, To, arena);
}

template <Type To>
std::optional<Value> tryConvert(Arena& /*arena*/, const Value& value) {
  return tryConvertValue(value, To);
}

template <Type To>
void addConversion(Family& family, Declaration declaration) {
  declaration.type = always<To>;
  family.add<convert<To>, tryConvert<To>>(declaration);
}

Text toString(Text text) { return text; }

std::optional<Value> tryToDate(const Value& value) {
  const std::optional<Value> when = tryConvertValue(value, Type::DateTime);
  if (!when || when->missing()) return when;
  const Integer seconds = when->moment().seconds;
  return Value::ofMoment(Value::Kind::Date, {seconds - secondOfDay(seconds)});
}

Value toDate(const Value& value) {
  if (const std::optional<Value> date = tryToDate(value)) return *date;
  failToConvert(value, Type::Date);
}

}  // namespace

void addConversionFunctions(Registry& registry) {
  Family family(registry, "conversion");
  family.add<toString>({
      .name = "ToString",
      .summary = "The value as text, in its plain form.",
      .parameters = {"value"},
      .examples = {{R"(ToString(1.50) == "1.5")", "false"}},
  });
  addConversion<Type::Int64>(
      family, {
                  .name = "ToInteger",
                  .summary = "The value as an integer. A fraction is a data error; Round or Floor it first.",
                  .parameters = {"value"},
                  .examples = {{R"(ToInteger(" 007 "))", "7"}, {"ToInteger(12.0)", "12"}},
              });
  addConversion<Type::Decimal>(
      family, {
                  .name = "ToDecimal",
                  .summary = "The value as an exact decimal. For other marks than a decimal point, use ParseNumber.",
                  .parameters = {"value"},
                  .examples = {{R"(ToDecimal("012.50"))", "12.50"}, {R"(ToDecimal("1.5e3"))", "1500"}},
              });
  addConversion<Type::Double>(
      family, {
                  .name = "ToDouble",
                  .summary = "The nearest double.",
                  .parameters = {"value"},
                  .examples = {{R"(ToDouble("45.0"))", "45"}, {"ToDouble(0.1) + 0.2", "0.30000000000000004"}},
              });
  addConversion<Type::Boolean>(family, {
                                           .name = "ToBoolean",
                                           .summary = "Reads true, false, 1 or 0, in any case.",
                                           .parameters = {"value"},
                                           .examples = {{R"(ToBoolean("TRUE"))", "true"}, {"ToBoolean(0)", "false"}},
                                       });
  family.add<toDate, tryToDate>({
      .name = "ToDate",
      .summary =
          "The day of a date, a datetime or ISO 8601 text, without time and offset. For other text, use ParseDateTime.",
      .parameters = {"value"},
      .examples = {{R"(ToDate("2024-12-31T23:30:00-05:00"))", "2024-12-31"}},
      .type = always<Type::Date>,
  });
}

}  // namespace graft::core
