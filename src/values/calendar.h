// The Gregorian calendar from the year 1 to 9999, and ISO 8601 text.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "values/value.h"

namespace graft::core {

constexpr std::int64_t kSecondsPerDay = 86'400;
constexpr std::int64_t kNanosecondsPerSecond = 1'000'000'000;

struct CivilTime {
  int year = 1970;
  int month = 1;
  int day = 1;
  int hour = 0;
  int minute = 0;
  int second = 0;
};

CivilTime civilTime(std::int64_t seconds);
// Nothing if there is no such day or time.
std::optional<std::int64_t> secondsOf(const CivilTime& time);
int daysInMonth(int year, int month);
// Whether it lies in the years 1 to 9999.
inline bool withinCalendar(Int128 seconds) { return seconds >= -62'135'596'800 && seconds < 253'402'300'800; }
inline std::int64_t secondOfDay(std::int64_t seconds) {
  return (seconds % kSecondsPerDay + kSecondsPerDay) % kSecondsPerDay;
}
// From 1 for Monday to 7 for Sunday.
int dayOfWeek(std::int64_t seconds);
int dayOfYear(std::int64_t seconds);

// Where a date, time or datetime stands among others. One without an offset counts as UTC, and a date's offset does not
// count: a day is the same day everywhere.
inline std::int64_t instantOf(const Value& value) {
  const Moment& moment = value.moment();
  const bool shifted = moment.offset != Moment::kLocal && value.kind() != Value::Kind::Date;
  return shifted ? moment.seconds - moment.offset * 60 : moment.seconds;
}

// Reads the pieces of a date from the front of a text. A method that returns false may have moved on.
struct MomentReader {
  bool take(char letter) {
    if (rest.empty() || rest.front() != letter) return false;
    rest.remove_prefix(1);
    return true;
  }
  bool number(std::size_t fewestDigits, std::size_t mostDigits, int& result) {
    std::size_t count = 0;
    int read = 0;
    for (; count < mostDigits && count < rest.size() && rest[count] >= '0' && rest[count] <= '9'; ++count) {
      read = read * 10 + (rest[count] - '0');
    }
    rest.remove_prefix(count);
    result = read;
    return count >= fewestDigits;
  }
  // The digits after a second's point.
  bool fraction(std::size_t mostDigits, Moment& moment);
  // Z, UTC, GMT, +02, +0200 or +02:00.
  bool offset(Moment& moment);

  std::string_view rest;
};

// A date, a time or both, with `T` or a space between. Seconds and the offset are optional.
std::optional<Value> readIsoMoment(std::string_view text);

// The writers return the end of what they wrote, which is at most this many bytes.
constexpr std::size_t kMomentBytes = 40;
char* writeIsoMoment(char* to, const Value& value);
// +02:00 or +0200
char* writeOffset(char* to, int minutes, bool colon);

}  // namespace graft::core
