#include "values/convert.h"

#include <array>
#include <format>

#include "diagnostics/fail.h"
#include "values/ascii.h"
#include "values/calendar.h"
#include "values/characters.h"
#include "values/date_pattern.h"
#include "values/decimal.h"
#include "values/misfit.h"
#include "values/number_text.h"

namespace graft::core {
namespace {

using Kind = Value::Kind;

constexpr std::array<std::string_view, 11> kTypeNames = {"none",   "any",     "string", "int32", "int64",   "decimal",
                                                         "double", "boolean", "date",   "time",  "datetime"};

std::optional<Value> integerAs(Int128 number, Type type) {
  if (type == Type::Int32 ? number != static_cast<std::int32_t>(number) : !fitsInt64(number)) return std::nullopt;
  return Value::ofInteger(static_cast<std::int64_t>(number));
}

std::optional<Value> decimalAs(std::optional<Decimal> number, Type type) {
  if (!number) return std::nullopt;
  if (type == Type::Decimal) return Value::ofDecimal(*number);
  number = rescaled(*number, 0);
  return number ? integerAs(number->units, type) : std::nullopt;
}

std::optional<Value> numberAs(const Value& number, Type type) {
  if (type == Type::Double) return Value::ofDouble(realNumber(number));
  if (type == Type::Boolean) {
    const std::optional<Value> whole = numberAs(number, Type::Int32);
    if (!whole || whole->integer() < 0 || whole->integer() > 1) return std::nullopt;
    return Value::ofBoolean(whole->integer() == 1);
  }
  if (!isNumeric(type)) return std::nullopt;
  if (number.kind() == Kind::Integer && type != Type::Decimal) return integerAs(number.integer(), type);
  return decimalAs(number.kind() == Kind::Double ? decimalOfDouble(number.real()) : exactNumber(number), type);
}

std::optional<Value> momentAs(const Value& value, Type type) {
  if (!isTemporal(type)) return std::nullopt;
  if (value.kind() == momentKind(type)) return value;
  if (value.kind() == Kind::Time || type == Type::Time) return std::nullopt;
  Moment moment = value.moment();
  if (secondOfDay(moment.seconds) != 0 || moment.nanoseconds != 0) return std::nullopt;
  moment.fractionDigits = 0;
  return Value::ofMoment(momentKind(type), moment);
}

std::optional<Value> readNumber(std::string_view text, Type type) {
  if (type != Type::Double) return decimalAs(readDecimal(text), type);
  const std::optional<double> number = readDouble(text);
  if (!number) return std::nullopt;
  return Value::ofDouble(*number);
}

std::optional<Value> readMarkedNumber(std::string_view text, Type type, const Spelling& spelling) {
  thread_local Buffer plain;
  plain.clear();
  if (!appendWithoutMarks(plain, text, spelling)) return std::nullopt;
  return readNumber(plain.view(), type);
}

bool hasMarks(const Spelling& spelling) { return !spelling.decimalMark.empty() || !spelling.groupingMark.empty(); }

const Spelling& plainSpelling() {
  static const Spelling plain;
  return plain;
}

}  // namespace

std::string_view typeName(Type type) { return kTypeNames[static_cast<std::size_t>(type)]; }

std::optional<Type> typeNamed(std::string_view name) {
  for (std::size_t i = 1; i < kTypeNames.size(); ++i) {
    if (kTypeNames[i] == name) return static_cast<Type>(i);
  }
  return std::nullopt;
}

Type typeOf(const Value& value) {
  constexpr Type kByKind[] = {Type::None,    Type::None, Type::String, Type::Int64,    Type::Decimal, Type::Double,
                              Type::Boolean, Type::Date, Type::Time,   Type::DateTime, Type::Any,     Type::Any};
  return kByKind[static_cast<std::size_t>(value.kind())];
}

std::optional<Value> tryParseValue(std::string_view text, Type type, const Spelling& spelling) {
  if (type <= Type::String) return Value::ofText(text);
  text = trimSpace(text);
  if (text.empty()) return Value();
  if (isNumeric(type)) return hasMarks(spelling) ? readMarkedNumber(text, type, spelling) : readNumber(text, type);
  if (type == Type::Boolean) {
    if (text == "1" || ascii::equalIgnoringCase(text, "true")) return Value::ofBoolean(true);
    if (text == "0" || ascii::equalIgnoringCase(text, "false")) return Value::ofBoolean(false);
    return std::nullopt;
  }
  const std::optional<Value> moment = spelling.pattern ? spelling.pattern->read(text) : readIsoMoment(text);
  return moment ? momentAs(*moment, type) : std::nullopt;
}

Value parseValue(std::string_view text, Type type, const Spelling& spelling) {
  if (isNumeric(type) && !hasMarks(spelling)) {
    if (const Value number = readShortNumber(text, type); !number.missing()) return number;
  }
  if (const std::optional<Value> value = tryParseValue(text, type, spelling)) return *value;
  failToConvert(Value::ofText(text), type, spelling);
}

std::optional<Value> tryConvertValue(const Value& value, Type type) {
  if (value.missing() || type <= Type::Any) return value;
  if (value.isText()) return tryParseValue(value.text(), type, plainSpelling());
  if (value.isNumber()) return numberAs(value, type);
  if (value.isMoment()) return momentAs(value, type);
  if (type == Type::Boolean) return value;
  return numberAs(Value::ofInteger(value.boolean() ? 1 : 0), type);
}

Value convertValue(const Value& value, Type type, Arena& arena) {
  if (value.isText()) return type <= Type::String ? value : parseValue(value.text(), type, plainSpelling());
  if (value.missing() || typeOf(value) == type) return value;
  if (type == Type::String) {
    char text[kPlainBytes];
    return Value::ofText(arena.copy({text, writePlain(text, value)}));
  }
  if (const std::optional<Value> converted = tryConvertValue(value, type)) return *converted;
  failToConvert(value, type);
}

Value toNumber(const Value& value) {
  if (value.isText()) {
    std::int64_t units = 0;
    if (int scale = 0; readShortDecimal(value.text(), units, scale)) {
      return scale == 0 ? Value::ofInteger(units) : Value::ofDecimal({units, scale});
    }
    const Value number = parseValue(value.text(), Type::Decimal);
    if (number.missing() || number.decimal().scale != 0) return number;
    return integerAs(number.decimal().units, Type::Int64).value_or(number);
  }
  if (!value.missing() && !value.isNumber()) failToConvert(value, Type::Decimal);
  return value;
}

Value toMoment(const Value& value) {
  if (value.missing() || value.isMoment()) return value;
  if (value.isText()) {
    const std::string_view text = trimSpace(value.text());
    if (text.empty()) return {};
    if (const std::optional<Value> moment = readIsoMoment(text)) return *moment;
  }
  failToConvert(value, Type::Any);
}

Value withScale(const Value& number, int scale) {
  if (!number.isNumber()) return number;
  const std::optional<Decimal> exact =
      number.kind() == Kind::Double ? decimalOfDouble(number.real()) : exactNumber(number);
  if (const std::optional<Decimal> padded = exact ? rescaled(*exact, scale) : std::nullopt)
    return Value::ofDecimal(*padded);
  const std::string text = toText(number);
  if (!exact || exact->scale < scale)
    failValue(std::format("{} has more than 38 digits with a scale of {}", text, scale), text);
  failValue(std::format("{} has more decimals than the scale of {}", text, scale), text,
            std::format("to round it, use Round(x, {})", scale));
}

static_assert(kPlainBytes >= kNumberBytes && kPlainBytes >= kMomentBytes);

char* writePlain(char* to, const Value& value) {
  if (value.kind() == Kind::Integer) return writeInteger(to, value.integer());
  if (value.isNumber()) return writeNumber(to, value);
  if (value.isMoment()) return writeIsoMoment(to, value);
  if (value.kind() != Kind::Boolean) return to;
  return Buffer::copyBytes(to, value.boolean() ? "true" : "false");
}

void appendValue(Buffer& out, const Value& value, const Spelling& spelling) {
  if (value.isText()) {
    out.append(value.text());
  } else if (spelling.pattern && value.isMoment()) {
    spelling.pattern->write(out, value);
  } else if (hasMarks(spelling) && value.isNumber()) {
    char text[kNumberBytes];
    appendWithMarks(out, {text, writeNumber(text, value)}, spelling);
  } else {
    out.commit(writePlain(out.room(kPlainBytes), value));
  }
}

std::string toText(const Value& value) {
  if (value.isText()) return std::string(value.text());
  char text[kPlainBytes];
  return {text, writePlain(text, value)};
}

}  // namespace graft::core
