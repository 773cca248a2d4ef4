// Values from text, to text and between types. What does not fit throws a data Error that has the value and a likely
// mend but no place.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "values/arena.h"
#include "values/buffer.h"
#include "values/value.h"

namespace graft::core {

class DatePattern;

// How an element spells its values, where that is not the plain way (ISO 8601, a decimal point, no grouping).
struct Spelling {
  std::shared_ptr<const DatePattern> pattern;
  std::string decimalMark;   // empty: "."
  std::string groupingMark;  // empty: none

  bool plain() const { return !pattern && decimalMark.empty() && groupingMark.empty(); }
};

// Throws a definition Error, with no place, for a bad pattern or an unknown locale. An empty locale is English.
std::shared_ptr<const DatePattern> compileDatePattern(std::string_view pattern, std::string_view locale = {});

// As in structures: "string", "int32", "any"...
std::string_view typeName(Type type);
std::optional<Type> typeNamed(std::string_view name);
inline bool isNumeric(Type type) { return type >= Type::Int32 && type <= Type::Double; }
inline bool isTemporal(Type type) { return type >= Type::Date; }
// Of a temporal type.
inline Value::Kind momentKind(Type type) {
  return type == Type::Date ? Value::Kind::Date : type == Type::Time ? Value::Kind::Time : Value::Kind::DateTime;
}
// None for absent and null.
Type typeOf(const Value& value);

// Text as `type`, which is not None or Any. Unless that is String, surrounding spaces are ignored and blank text is
// absent.
Value parseValue(std::string_view text, Type type, const Spelling& spelling = {});
// The same, but nothing instead of an error.
std::optional<Value> tryParseValue(std::string_view text, Type type, const Spelling& spelling = {});

// `value` as `type`, never losing anything: 12.0 is an integer and 2.6 is not. Absent and null stay as they are, and
// Any takes everything. Text is read the plain way.
Value convertValue(const Value& value, Type type, Arena& arena);
// The same for a type other than String, but nothing instead of an error.
std::optional<Value> tryConvertValue(const Value& value, Type type);
// For arithmetic: a number stays as it is, and text becomes an Integer or an exact Decimal.
Value toNumber(const Value& value);
// A date, time or datetime stays as it is, and ISO 8601 text becomes the one that it spells.
Value toMoment(const Value& value);
// Pads a number to `scale` decimals. To lose a digit other than 0 is an error.
Value withScale(const Value& number, int scale);

// The plain spelling of anything but text, in at most this many bytes. Returns the end.
constexpr std::size_t kPlainBytes = 48;
char* writePlain(char* to, const Value& value);
// Appends nothing for absent and null.
void appendValue(Buffer& out, const Value& value, const Spelling& spelling = {});
std::string toText(const Value& value);

}  // namespace graft::core
