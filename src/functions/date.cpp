
#include <algorithm>
#include <format>

#include "diagnostics/fail.h"
#include "functions/declare.h"
#include "functions/families.h"
#include "functions/text_work.h"
#include "values/ascii.h"
#include "values/calendar.h"
#include "values/characters.h"
#include "values/convert.h"
#include "values/date_pattern.h"
#include "values/misfit.h"

namespace graft::core {
namespace {

using Kind = Value::Kind;

struct Pattern {
  static constexpr std::size_t kTexts = 2;
  Pattern(Text pattern, Text locale) : spelling{compileDatePattern(pattern, locale)} {}

  Spelling spelling;
};

struct ReadingPattern : Pattern {
  ReadingPattern(Text pattern, Text locale) : Pattern(pattern, locale) {
    const Text why = spelling.pattern->whyUnreadable();
    if (why.empty()) return;
    failUsage(std::format("the pattern {} cannot read a date: {}", quotedText(pattern), why),
              R"(join what is missing to the text: ParseDateTime("2024 " & day, "y d MMM"))");
  }
};

// A part of a date, and a unit of time where it has a length.
struct Part {
  enum Field : std::uint8_t { Year, Quarter, Month, Week, Day, Weekday, DayOfYear, Hour, Minute, Second, Millisecond };
  static constexpr std::size_t kTexts = 1;
  static constexpr std::array<Text, Millisecond + 1> kNames = {
      "year", "quarter", "month", "week", "day", "weekday", "dayOfYear", "hour", "minute", "second", "millisecond"};

  explicit Part(Text name) {
    const Text singular = name.ends_with('s') || name.ends_with('S') ? name.substr(0, name.size() - 1) : name;
    const auto named = [&](Text known) { return ascii::equalIgnoringCase(known, singular); };
    field = static_cast<Field>(std::ranges::find_if(kNames, named) - kNames.begin());
    if (field < kNames.size()) return;
    std::string known;
    for (const Text each : kNames) known += std::format("{}{}", known.empty() ? "the parts are " : ", ", each);
    failUsage(quotedText(name) + " is not a part of a date or time", known);
  }
  void checkFits(const Value& when) const {
    if (when.kind() == Kind::Time && field < Hour)
      failValue(std::format("a time has no {}", kNames[field]), toText(when));
  }

  Field field;
};

struct Unit : Part {
  explicit Unit(Text name) : Part(name) {
    if (field == Weekday || field == DayOfYear) failUsage(quotedText(name) + " is not a unit of time", R"(use "days")");
  }
  // One of these is 0.
  int months() const { return std::array<int, kNames.size()>{12, 3, 1}[field]; }
  Integer nanoseconds() const {
    constexpr Integer kMilliseconds[] = {0, 0, 0, 604'800'000, 86'400'000, 0, 0, 3'600'000, 60'000, 1'000, 1};
    return kMilliseconds[field] * 1'000'000;
  }
};

std::optional<Value> tryParseDateTime(Text text, const ReadingPattern& pattern) {
  text = trimSpace(text);
  return text.empty() ? Value() : pattern.spelling.pattern->read(text);
}

Value parseDateTime(Text text, const ReadingPattern& pattern) {
  if (const std::optional<Value> value = tryParseDateTime(text, pattern)) return *value;
  failToConvert(Value::ofText(text), pattern.spelling.pattern->type(), pattern.spelling);
}

Type parsedType(Arguments arguments) {
  const std::optional<Text> pattern = constantText(arguments, 1);
  return pattern ? DatePattern(*pattern, "").type() : Type::Any;
}

Text formatDateTime(Arena& arena, When when, const Pattern& pattern) {
  Buffer& out = scratchBuffer();
  pattern.spelling.pattern->write(out, when);
  return arena.copy(out.view());
}

Value makeDateTime(Integer year, Integer month, Integer day, std::optional<Integer> hour, std::optional<Integer> minute,
                   std::optional<Integer> second) {
  const auto field = [](std::optional<Integer> number) {
    return static_cast<int>(std::clamp<Integer>(number.value_or(0), -1, 10'000));
  };
  const std::optional<Integer> seconds =
      secondsOf({field(year), field(month), field(day), field(hour), field(minute), field(second)});
  if (seconds) return Value::ofMoment(hour ? Kind::DateTime : Kind::Date, {*seconds});
  std::string text = std::format("{:04}-{:02}-{:02}", year, month, day);
  if (hour) text += std::format("T{:02}:{:02}:{:02}", *hour, minute.value_or(0), second.value_or(0));
  failValue(text + " names a day or time that does not exist", text);
}

Type madeType(Arguments arguments) { return arguments.size() > 3 ? Type::DateTime : Type::Date; }

Integer extractFromDateTime(When when, const Part& part) {
  part.checkFits(when);
  const Integer seconds = when.moment().seconds;
  // ISO 8601: a week belongs to the year of its Thursday.
  if (part.field == Part::Week) return (dayOfYear(seconds + (4 - dayOfWeek(seconds)) * kSecondsPerDay) + 6) / 7;
  if (part.field == Part::Weekday) return dayOfWeek(seconds);
  if (part.field == Part::DayOfYear) return dayOfYear(seconds);
  if (part.field == Part::Millisecond) return when.moment().nanoseconds / 1'000'000;
  const CivilTime time = civilTime(seconds);
  return std::array{
      time.year, (time.month + 2) / 3, time.month, 0, time.day, 0, 0, time.hour, time.minute, time.second}[part.field];
}

// Nothing if that is outside the calendar.
std::optional<Integer> addMonths(Integer seconds, Int128 months) {
  CivilTime time = civilTime(seconds);
  const Int128 total = time.year * 12 + time.month - 1 + months;
  if (total < 12 || total >= Int128{10'000} * 12) return std::nullopt;
  time.year = static_cast<int>(total) / 12;
  time.month = static_cast<int>(total) % 12 + 1;
  time.day = std::min(time.day, daysInMonth(time.year, time.month));
  return secondsOf(time);
}

Value addToDateTime(When when, Integer count, const Unit& unit) {
  unit.checkFits(when);
  Moment moment = when.moment();
  Int128 seconds = moment.seconds;
  if (unit.months() != 0) {
    seconds = addMonths(moment.seconds, Int128{count} * unit.months()).value_or(INT64_MAX);
  } else if (unit.field == Part::Millisecond) {
    const Integer nanoseconds = moment.nanoseconds + count % 1000 * unit.nanoseconds() + kNanosecondsPerSecond;
    seconds += count / 1000 + nanoseconds / kNanosecondsPerSecond - 1;
    moment.nanoseconds = nanoseconds % kNanosecondsPerSecond;
  } else {
    seconds += Int128{count} * (unit.nanoseconds() / kNanosecondsPerSecond);
  }
  if (when.kind() == Kind::Time) seconds = secondOfDay(static_cast<Integer>(seconds % kSecondsPerDay));
  if (!withinCalendar(seconds)) failValue("the result lies outside the years 1 to 9999", toText(when));
  moment.seconds = static_cast<Integer>(seconds);
  return Value::ofMoment(when.kind() == Kind::Date && unit.field >= Part::Hour ? Kind::DateTime : when.kind(), moment);
}

Type shiftedType(Arguments arguments) {
  const Type type = arguments[0].type;
  if (type != Type::Date) return isTemporal(type) ? type : Type::Any;
  const std::optional<Text> unit = constantText(arguments, 2);
  if (!unit) return Type::Any;
  return Unit(*unit).field >= Part::Hour ? Type::DateTime : Type::Date;
}

Integer dateTimeDifference(When from, When to, const Unit& unit) {
  if ((from.kind() == Kind::Time) != (to.kind() == Kind::Time)) {
    failData(std::format("cannot measure from {} to {}: only one of them has a date", toText(from), toText(to)));
  }
  unit.checkFits(from);
  const Integer start = from.moment().seconds;
  const auto zoned = [](const Value& when) {
    return when.kind() != Kind::Date && when.moment().offset != Moment::kLocal;
  };
  // On the first one's clock. One without an offset is taken to be on the other's.
  const Integer end = zoned(from) && zoned(to) ? start + instantOf(to) - instantOf(from) : to.moment().seconds;
  const auto nanosecondsFrom = [&](Integer seconds) {
    return Int128{end - seconds} * kNanosecondsPerSecond + to.moment().nanoseconds - from.moment().nanoseconds;
  };
  if (unit.months() == 0) return static_cast<Integer>(nanosecondsFrom(start) / unit.nanoseconds());
  const CivilTime first = civilTime(start);
  const CivilTime last = civilTime(end);
  int months = (last.year - first.year) * 12 + last.month - first.month;
  const Int128 beyond = nanosecondsFrom(addMonths(start, months).value_or(end + months));
  if (months > 0 && beyond < 0) --months;
  if (months < 0 && beyond > 0) ++months;
  return months / unit.months();
}

struct CurrentDateTime final : Expression {
  explicit CurrentDateTime(Arguments /*arguments*/) {}
  Value evaluate(Evaluation& evaluation) const override { return evaluation.now; }
};

}  // namespace

void addDateFunctions(Registry& registry) {
  Family family(registry, "date");
  family.add<parseDateTime, tryParseDateTime>({
      .name = "ParseDateTime",
      .summary =
          "Reads text by a date pattern, strictly. Gives a date, a time or a datetime, as the pattern has parts. The "
          "locale gives the names of months and days.",
      .parameters = {"text", "pattern", "locale"},
      .examples = {{R"(ParseDateTime("1/7/2019 3:25 PM", "M/d/y h:m a"))", "2019-01-07T15:25:00"},
                   {R"(ParseDateTime("3 März 2024", "d MMMM y", "de"))", "2024-03-03"}},
      .type = parsedType,
  });
  family.add<formatDateTime>({
      .name = "FormatDateTime",
      .summary = "Writes a date or time by a date pattern.",
      .parameters = {"when", "pattern", "locale"},
      .examples = {{R"(FormatDateTime("2024-12-30T14:05", "dd.MM.y h:mm a"))", "30.12.2024 2:05 PM"},
                   {R"(FormatDateTime("2024-08-01", "EEEE d MMMM", "fr"))", "jeudi 1 août"}},
  });
  family.add<makeDateTime>({
      .name = "MakeDateTime",
      .summary = "A date from its parts, or a local datetime if the hour is given.",
      .parameters = {"year", "month", "day", "hour", "minute", "second"},
      .examples = {{"MakeDateTime(2024, 2, 29)", "2024-02-29"},
                   {"MakeDateTime(2024, 2, 29, 8, 30)", "2024-02-29T08:30:00"}},
      .type = madeType,
  });
  family.add<extractFromDateTime>({
      .name = "ExtractFromDateTime",
      .summary = "One part, as a number: year, quarter, month, week (of ISO 8601), day, weekday (1 is Monday), "
                 "dayOfYear, hour, minute, second or millisecond.",
      .parameters = {"when", "part"},
      .examples = {{R"(ExtractFromDateTime("2024-12-30", "year"))", "2024"},
                   {R"(ExtractFromDateTime("2024-12-30", "week"))", "1"}},
  });
  family.add<addToDateTime>({
      .name = "AddToDateTime",
      .summary = "Moves by years, quarters, months, weeks, days, hours, minutes, seconds or milliseconds; back if the "
                 "count is negative. Adding months stops at the month's end.",
      .parameters = {"when", "count", "unit"},
      .examples = {{R"(AddToDateTime("2024-01-31", 1, "months"))", "2024-02-29"},
                   {R"(AddToDateTime("2024-01-01", -90, "minutes"))", "2023-12-31T22:30:00"}},
      .type = shiftedType,
  });
  family.add<dateTimeDifference>({
      .name = "DateTimeDifference",
      .summary = "The number of whole units from the first to the second; negative if the second is earlier. The units "
                 "are those of AddToDateTime. Offsets count only if both have one.",
      .parameters = {"from", "to", "unit"},
      .examples = {{R"(DateTimeDifference("2024-02-01", "2024-03-01", "days"))", "29"},
                   {R"(DateTimeDifference("1990-06-15", "2024-06-14", "years"))", "33"}},
  });
  family.addNode<CurrentDateTime>({
      .name = "GetCurrentDateTime",
      .summary = "When the run started, in UTC: one instant for the whole run.",
      .examples = {{R"(GetCurrentDateTime() > "2020-01-01")", "true"}},
      .check = always<Type::DateTime>,
  });
}

}  // namespace graft::core
