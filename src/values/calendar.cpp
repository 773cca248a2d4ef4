#include "values/calendar.h"

#include <chrono>
#include <cstdlib>

#include "values/ascii.h"
#include "values/decimal.h"

namespace graft::core {
namespace {

constexpr int kFractionDigits = 9;

std::int64_t dayNumber(std::int64_t seconds) { return (seconds - secondOfDay(seconds)) / kSecondsPerDay; }

std::int64_t dayNumber(int year, unsigned month, unsigned day) {
  const std::chrono::year_month_day date{std::chrono::year(year), std::chrono::month(month), std::chrono::day(day)};
  return std::chrono::sys_days(date).time_since_epoch().count();
}

bool readIsoTime(MomentReader& reader, CivilTime& time, Moment& moment) {
  if (!reader.number(1, 2, time.hour) || !reader.take(':') || !reader.number(2, 2, time.minute)) return false;
  if (!reader.take(':')) return true;
  if (!reader.number(2, 2, time.second)) return false;
  if (!reader.take('.') && !reader.take(',')) return true;
  if (!reader.fraction(kFractionDigits, moment)) return false;
  while (reader.take('0')) {
  }
  return true;
}

// `first`, then the others with two digits each, as in 2024-12-31 and 23:59:00.
char* writeThree(char* to, int first, int width, char separator, int second, int third) {
  to = ascii::writeDigits(to, first, width);
  *to++ = separator;
  to = ascii::writeDigits(to, second, 2);
  *to++ = separator;
  return ascii::writeDigits(to, third, 2);
}

char* writeFraction(char* to, const Moment& moment) {
  if (moment.nanoseconds == 0 && moment.fractionDigits == 0) return to;
  *to++ = '.';
  char* end = ascii::writeDigits(to, moment.nanoseconds, kFractionDigits);
  while (end > to + moment.fractionDigits && end[-1] == '0') --end;
  return end;
}

}  // namespace

CivilTime civilTime(std::int64_t seconds) {
  const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(dayNumber(seconds)))};
  const auto second = static_cast<int>(secondOfDay(seconds));
  return {static_cast<int>(date.year()),
          static_cast<int>(static_cast<unsigned>(date.month())),
          static_cast<int>(static_cast<unsigned>(date.day())),
          second / 3600,
          second / 60 % 60,
          second % 60};
}

std::optional<std::int64_t> secondsOf(const CivilTime& time) {
  const auto within = [](int number, int least, int most) { return number >= least && number <= most; };
  if (!within(time.year, 1, 9999) || !within(time.month, 1, 12) || time.day < 1 ||
      (time.day > 28 && time.day > daysInMonth(time.year, time.month)) || !within(time.hour, 0, 23) ||
      !within(time.minute, 0, 59) || !within(time.second, 0, 59)) {
    return std::nullopt;
  }
  return dayNumber(time.year, time.month, time.day) * kSecondsPerDay + time.hour * 3600 + time.minute * 60 +
         time.second;
}

int daysInMonth(int year, int month) {
  return static_cast<int>(static_cast<unsigned>((std::chrono::year(year) / month / std::chrono::last).day()));
}

int dayOfWeek(std::int64_t seconds) {
  return static_cast<int>(
      std::chrono::weekday(std::chrono::sys_days(std::chrono::days(dayNumber(seconds)))).iso_encoding());
}

int dayOfYear(std::int64_t seconds) {
  return static_cast<int>(dayNumber(seconds) - dayNumber(civilTime(seconds).year, 1, 1)) + 1;
}

bool MomentReader::fraction(std::size_t mostDigits, Moment& moment) {
  const std::size_t before = rest.size();
  int digits = 0;
  if (!number(1, mostDigits, digits)) return false;
  moment.fractionDigits = static_cast<std::uint8_t>(before - rest.size());
  moment.nanoseconds = static_cast<std::uint32_t>(digits * kPowersOfTen[kFractionDigits - moment.fractionDigits]);
  return true;
}

bool MomentReader::offset(Moment& moment) {
  const bool named = rest.starts_with("UTC") || rest.starts_with("GMT");
  if (named) rest.remove_prefix(3);
  const bool west = take('-');
  if (!west && !take('+')) {
    moment.offset = 0;
    moment.zulu = true;
    return named || take('Z') || take('z');
  }
  int hours = 0;
  int minutes = 0;
  if (!number(2, 2, hours)) return false;
  if ((take(':') || (!rest.empty() && ascii::isDigit(rest.front()))) && !number(2, 2, minutes)) return false;
  moment.offset = static_cast<std::int16_t>((west ? -1 : 1) * (hours * 60 + minutes));
  return hours <= 18 && minutes <= 59;
}

std::optional<Value> readIsoMoment(std::string_view text) {
  MomentReader reader{text};
  CivilTime time;
  Moment moment;
  Value::Kind kind = Value::Kind::Time;
  if (text.size() > 4 && text[4] == '-' && text[1] != ':') {
    if (!reader.number(4, 4, time.year) || !reader.take('-') || !reader.number(1, 2, time.month) || !reader.take('-') ||
        !reader.number(1, 2, time.day)) {
      return std::nullopt;
    }
    kind = reader.take('T') || reader.take(' ') || reader.take('t') ? Value::Kind::DateTime : Value::Kind::Date;
  }
  if (kind != Value::Kind::Date && !readIsoTime(reader, time, moment)) return std::nullopt;
  if (!reader.rest.empty()) {
    reader.take(' ');
    if (!reader.offset(moment) || !reader.rest.empty()) return std::nullopt;
  }
  const bool endOfDay = time.hour == 24 && time.minute == 0 && time.second == 0 && moment.nanoseconds == 0;
  if (endOfDay) time.hour = 0;
  const std::optional<std::int64_t> seconds = secondsOf(time);
  if (!seconds) return std::nullopt;
  moment.seconds = *seconds + (endOfDay && kind == Value::Kind::DateTime ? kSecondsPerDay : 0);
  if (!withinCalendar(moment.seconds)) return std::nullopt;
  return Value::ofMoment(kind, moment);
}

char* writeIsoMoment(char* to, const Value& value) {
  const Moment& moment = value.moment();
  const CivilTime time = civilTime(moment.seconds);
  if (value.kind() != Value::Kind::Time) to = writeThree(to, time.year, 4, '-', time.month, time.day);
  if (value.kind() == Value::Kind::DateTime) *to++ = 'T';
  if (value.kind() != Value::Kind::Date)
    to = writeFraction(writeThree(to, time.hour, 2, ':', time.minute, time.second), moment);
  if (moment.offset == Moment::kLocal) return to;
  if (moment.offset != 0 || !moment.zulu) return writeOffset(to, moment.offset, true);
  *to++ = 'Z';
  return to;
}

char* writeOffset(char* to, int minutes, bool colon) {
  *to++ = minutes < 0 ? '-' : '+';
  to = ascii::writeDigits(to, std::abs(minutes) / 60, 2);
  if (colon) *to++ = ':';
  return ascii::writeDigits(to, std::abs(minutes) % 60, 2);
}

}  // namespace graft::core
