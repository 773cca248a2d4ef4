#include "formats/xlsx/number_formats.h"

#include <cmath>
#include <format>

#include "values/convert.h"

namespace graft::core {
namespace {

constexpr std::int64_t kDaysFrom1900To1904 = 1462;
constexpr std::int64_t kSerialOfYear10000 = 2'958'466;
// Excel counts a 29 February 1900, which never was.
constexpr std::int64_t kFalseLeapDay = 60;

// Digits that are already the shortest spelling of their double, as nearly all are.
bool isShortest(std::string_view text) {
  if (text.starts_with('-')) text.remove_prefix(1);
  if (text.empty() || text.size() > 15) return false;
  std::size_t point = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] >= '0' && text[i] <= '9') continue;
    if (text[i] != '.' || point != 0 || i == 0) return false;
    point = i;
  }
  if (text[0] == '0' && text.size() > 1 && point != 1) return false;
  return point == 0 || text.back() > '0';
}

// Other programs store long identifiers as numbers, with digits that a double would lose.
bool isLongInteger(std::string_view text) {
  if (text.starts_with('-')) text.remove_prefix(1);
  return text.size() > 15 && text.size() <= 38 && text[0] != '0' &&
         text.find_first_not_of("0123456789") == std::string::npos;
}

void setValue(Cell& cell, const Value& value, Arena& arena, Buffer& scratch) {
  scratch.clear();
  appendValue(scratch, value);
  const NodeKind kind = value.kind() == Value::Kind::Date       ? NodeKind::Date
                        : value.kind() == Value::Kind::Time     ? NodeKind::Time
                        : value.kind() == Value::Kind::DateTime ? NodeKind::DateTime
                                                                : NodeKind::Number;
  cell.set(arena.copy(scratch.view()), kind);
}

// A format that hides the time does not drop it.
Value::Kind kindOfMoment(const Moment& moment, NumberFormat format) {
  const bool midnight = moment.seconds % kSecondsPerDay == 0 && moment.nanoseconds == 0;
  return midnight && format.date && !format.time && moment.offset == Moment::kLocal ? Value::Kind::Date
                                                                                    : Value::Kind::DateTime;
}

// False if Excel cannot show the number as a date either.
bool setSerial(Cell& cell, double serial, NumberFormat format, bool epoch1904, Arena& arena, Buffer& scratch) {
  if (!(std::abs(serial) < kSerialOfYear10000) || (serial < 0 && !(format.elapsed && epoch1904))) return false;
  std::int64_t milliseconds = std::llround(std::abs(serial) * kSecondsPerDay * 1000);
  if (!format.fraction) milliseconds = (milliseconds + 500) / 1000 * 1000;
  Moment moment{.seconds = milliseconds / 1000,
                .nanoseconds = static_cast<std::uint32_t>(milliseconds % 1000 * 1'000'000)};
  const std::int64_t day = moment.seconds / kSecondsPerDay;
  if (format.elapsed && (day > 0 || serial < 0)) {
    std::string text = std::format("{}{:02}:{:02}:{:02}", serial < 0 ? "-" : "", moment.seconds / 3600,
                                   moment.seconds / 60 % 60, moment.seconds % 60);
    if (moment.nanoseconds != 0) text += std::format(".{:03}", milliseconds % 1000);
    cell.set(arena.copy(text), NodeKind::Text);
    return true;
  }
  if (day == 0 && !(epoch1904 && format.date)) {
    setValue(cell, Value::ofMoment(Value::Kind::Time, moment), arena, scratch);
    return true;
  }
  const std::int64_t shift = epoch1904 ? kDaysFrom1900To1904 : day < kFalseLeapDay ? 1 : 0;
  if (day + shift >= kSerialOfYear10000) return false;
  moment.seconds += (shift - kUnixEpochSerial) * kSecondsPerDay;
  setValue(cell, Value::ofMoment(kindOfMoment(moment, format), moment), arena, scratch);
  if (!epoch1904 && day == kFalseLeapDay)
    cell.set(arena.copy("1900-02-29" + std::string(cell.text().substr(10))), NodeKind::Text);
  return true;
}

}  // namespace

NumberFormat builtInFormat(std::uint32_t id) {
  const auto within = [id](std::uint32_t first, std::uint32_t last) { return id >= first && id <= last; };
  // From 27 on they are East Asian and Thai.
  const bool date = within(14, 17) || within(27, 31) || within(34, 36) || within(50, 58) || within(71, 74) || id == 81;
  const bool time = within(18, 22) || within(32, 33) || within(45, 47) || within(75, 80);
  return {date || id == 22 || id == 77, time, id == 46 || id == 79, id == 47 || id == 80};
}

NumberFormat parseNumberFormat(std::string_view code) {
  NumberFormat format;
  bool month = false;
  for (std::size_t at = 0; at < code.size() && code[at] != ';'; ++at) {
    const char letter = code[at];
    const auto isOneOf = [letter](std::string_view letters) { return letters.contains(letter); };
    if (isOneOf("\\_*")) {
      ++at;
    } else if (isOneOf("\"[")) {
      const std::string_view inside = code.substr(at + 1, code.find(letter == '[' ? ']' : '"', at + 1) - at - 1);
      const bool unit = !inside.empty() && inside.find_first_not_of("hHmMsS") == std::string_view::npos;
      if (letter == '[' && unit) format.elapsed = format.time = true;
      at += inside.size() + 1;
    } else if (isOneOf("#?")) {
      return {};  // a number with a unit that is not in quotes
    }
    format.date = format.date || isOneOf("dDyY");
    format.time = format.time || isOneOf("hHsS");
    month = month || isOneOf("mM");
    format.fraction = format.fraction || (format.time && code.substr(std::min(at, code.size())).starts_with(".0"));
  }
  format.date = format.date || (month && !format.time);
  return format;
}

bool setNumber(Cell& cell, std::string_view stored, NumberFormat format, bool epoch1904, Arena& arena,
               Buffer& scratch) {
  const bool moment = format.date || format.time;
  if (!moment && (isShortest(stored) || isLongInteger(stored))) {
    cell.set(stored, NodeKind::Number);
    return true;
  }
  const std::optional<Value> number = tryParseValue(stored, Type::Double);
  if (!number || number->missing() || !std::isfinite(number->real())) return false;
  if (!moment || !setSerial(cell, number->real(), format, epoch1904, arena, scratch))
    setValue(cell, *number, arena, scratch);
  return true;
}

bool setIsoMoment(Cell& cell, std::string_view stored, NumberFormat format, Arena& arena, Buffer& scratch) {
  if (stored.starts_with('T')) stored.remove_prefix(1);
  const Type type = stored.contains('T')                    ? Type::DateTime
                    : stored.size() > 2 && stored[2] == ':' ? Type::Time
                                                            : Type::Date;
  std::optional<Value> value = tryParseValue(stored, type);
  if (!value || value->missing()) return false;
  if (type == Type::DateTime) value = Value::ofMoment(kindOfMoment(value->moment(), format), value->moment());
  setValue(cell, *value, arena, scratch);
  return true;
}

}  // namespace graft::core
