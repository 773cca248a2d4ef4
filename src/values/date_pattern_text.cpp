// Reading and writing with a compiled pattern.
#include <algorithm>
#include <array>

#include "diagnostics/fail.h"
#include "values/ascii.h"
#include "values/calendar.h"
#include "values/convert.h"
#include "values/date_pattern.h"
#include "values/decimal.h"
#include "values/locale.h"

namespace graft::core {
namespace {

// One or more, since days are often padded with a space. Recent systems put a no-break space before AM.
bool takeSpaces(std::string_view& text) {
  const std::size_t before = text.size();
  while (!text.empty()) {
    const std::size_t size = text.front() == ' '          ? 1
                             : text.starts_with("\u00A0") ? 2
                             : text.starts_with("\u202F") ? 3
                                                          : 0;
    if (size == 0) break;
    text.remove_prefix(size);
  }
  return text.size() < before;
}

bool takeName(MomentReader& reader, const NameSet& names, bool dotFollows, int& number) {
  for (const NameSet::Reading& name : names.readings) {
    if (name.text.size() > reader.rest.size()) continue;
    if (!ascii::equalIgnoringCase({reader.rest.data(), name.text.size()}, name.text)) continue;
    reader.rest.remove_prefix(name.text.size());
    if (!dotFollows || reader.rest.starts_with("..")) reader.take('.');
    number = name.number;
    return true;
  }
  return false;
}

std::size_t leadingDigits(std::string_view text) { return std::min(text.find_first_not_of("0123456789"), text.size()); }

void appendNumber(Buffer& out, std::uint64_t number, std::size_t fewestDigits) {
  const std::size_t digits = std::max<std::size_t>(fewestDigits, number < 10 ? 1 : number < 100 ? 2 : 3);
  out.commit(ascii::writeDigits(out.room(digits), number, static_cast<int>(digits)));
}

void appendName(Buffer& out, const NameSet& names, int number, std::size_t letters) {
  out.append((letters >= 4 ? names.full : names.abbreviated)[number - 1]);
}

// As in Java: X is +02, XX and Z are +0200, XXX and ZZZZZ are +02:00, and all but Z write UTC as "Z".
void appendOffset(Buffer& out, int minutes, bool numeric, std::size_t letters) {
  if (minutes == 0 && !numeric) return out.append('Z');
  char* end = writeOffset(out.room(kMomentBytes), minutes, !numeric && letters >= 3);
  out.commit(!numeric && letters == 1 && minutes % 60 == 0 ? end - 2 : end);
}

}  // namespace

struct DatePattern::Reading {
  MomentReader reader;
  std::array<int, Fraction> numbers{1970, 0, 1, 1};
  Moment moment;
};

inline bool DatePattern::scan(std::string_view text, Reading& reading) const {
  MomentReader reader{text};
  for (const Step& step : steps_) {
    if (step.field <= Second) {
      std::size_t mostDigits = step.mostDigits;
      if (step.digitsAfter > 0) mostDigits = std::min(mostDigits, leadingDigits(reader.rest) - step.digitsAfter);
      if (!reader.number(step.fewestDigits, mostDigits, reading.numbers[step.field])) return false;
    } else if (step.field == Space) {
      if (!takeSpaces(reader.rest)) return false;
    } else {
      reading.reader = reader;
      if (!scanWord(step, reading)) return false;
      reader = reading.reader;
    }
    if (step.then != 0 && !reader.take(step.then)) return false;
  }
  return reader.rest.empty();
}

bool DatePattern::scanWord(const Step& step, Reading& reading) const {
  MomentReader& reader = reading.reader;
  if (step.field == Fraction) return reader.fraction(step.mostDigits, reading.moment);
  if (step.field == Offset || step.field == NumericOffset) return reader.offset(reading.moment);
  if (step.field == Literal) {
    return std::ranges::all_of(step.literal, [&](char letter) { return reader.take(letter); });
  }
  const NameSet& names = step.field == Half      ? names_->halves
                         : step.field == Weekday ? names_->weekdays
                                                 : names_->months;
  return takeName(reader, names, step.then == '.', reading.numbers[step.field]);
}

inline std::optional<Value> DatePattern::assemble(const Reading& reading) const {
  const auto& numbers = reading.numbers;
  CivilTime time{numbers[Year],   numbers[has(MonthName) ? MonthName : Month],
                 numbers[Day],    numbers[has(Hour) ? Hour : HalfDayHour],
                 numbers[Minute], numbers[Second]};
  if (has(ShortYear)) time.year = numbers[ShortYear] + (numbers[ShortYear] < 69 ? 2000 : 1900);
  if (has(Half)) {
    const bool afternoon = numbers[Half] == 2;
    if (time.hour > (afternoon && has(Hour) ? 23 : 12) || (afternoon && time.hour == 0)) return std::nullopt;
    time.hour = time.hour % 12 + (afternoon ? 12 : 0);
  }
  const std::optional<std::int64_t> seconds = secondsOf(time);
  if (!seconds || !whyUnreadable_.empty()) return std::nullopt;
  Moment moment = reading.moment;
  moment.seconds = *seconds;
  if (has(DayOfYear)) {
    if (!has(Day)) moment.seconds += (numbers[DayOfYear] - dayOfYear(moment.seconds)) * kSecondsPerDay;
    if (dayOfYear(moment.seconds) != numbers[DayOfYear]) return std::nullopt;
  }
  if (has(Weekday) && dayOfWeek(moment.seconds) != numbers[Weekday]) return std::nullopt;
  return Value::ofMoment(momentKind(type_), moment);
}

std::optional<Value> DatePattern::read(std::string_view text) const {
  Reading reading;
  if (!scan(text, reading)) return std::nullopt;
  return assemble(reading);
}

bool DatePattern::hasShape(std::string_view text) const {
  Reading reading;
  return scan(text, reading);
}

void DatePattern::write(Buffer& out, const Value& value) const {
  const Moment& moment = value.moment();
  if (value.kind() == Value::Kind::Time && type_ != Type::Time) {
    failValue("a time has no date for the pattern " + quotedText(text_), toText(value));
  }
  if (moment.offset == Moment::kLocal && (has(Offset) || has(NumericOffset))) {
    failValue("a local time has no offset for the pattern " + quotedText(text_), toText(value),
              R"(say where it is local: ToTimeZone(t, "Europe/Paris", "Europe/Paris"))");
  }
  const CivilTime time = civilTime(moment.seconds);
  const int halfDayHour = has(Half) ? (time.hour + 11) % 12 + 1 : time.hour;
  const std::array<int, Second + 1> numbers{
      time.year, time.year % 100, time.month,  time.day,   has(DayOfYear) ? dayOfYear(moment.seconds) : 0,
      time.hour, halfDayHour,     time.minute, time.second};
  for (const Step& step : steps_) {
    if (step.field <= Second) {
      appendNumber(out, numbers[step.field], std::max(step.letters, step.fewestDigits));
    } else if (step.field == MonthName) {
      appendName(out, has(Day) ? names_->months : names_->loneMonths, time.month, step.letters);
    } else if (step.field == Weekday) {
      appendName(out, names_->weekdays, dayOfWeek(moment.seconds), step.letters);
    } else if (step.field == Half) {
      appendName(out, names_->halves, time.hour / 12 + 1, 1);
    } else if (step.field == Fraction) {
      appendNumber(out, moment.nanoseconds / static_cast<std::uint32_t>(kPowersOfTen[9 - step.letters]), step.letters);
    } else if (step.field == Offset || step.field == NumericOffset) {
      appendOffset(out, moment.offset, step.field == NumericOffset && step.letters < 5, step.letters);
    } else {
      out.append(step.literal);
    }
    if (step.then != 0) out.append(step.then);
  }
}

}  // namespace graft::core
