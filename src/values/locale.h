// What a locale calls months and days, and how it marks numbers. ICU's data is touched only when a locale is named.
#pragma once

#include <unicode/uversion.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

U_NAMESPACE_BEGIN
class Locale;
U_NAMESPACE_END

namespace graft::core {

struct Spelling;

// The names of the months, the days of the week or the halves of the day, each numbered from 1.
struct NameSet {
  struct Reading {
    std::string text;  // without a final dot
    int number;
  };

  std::vector<std::string> full;
  std::vector<std::string> abbreviated;
  std::vector<Reading> readings;  // every form that is read, the longest first
};

struct CalendarNames {
  NameSet months;
  NameSet loneMonths;  // for writing only: some languages inflect a month that stands beside a day
  NameSet weekdays;    // from Monday
  NameSet halves;
};

// These throw a definition Error for an unknown locale.
icu::Locale knownLocale(std::string_view name);
// An empty locale is English.
std::shared_ptr<const CalendarNames> calendarNames(std::string_view locale);
Spelling numberSpelling(std::string_view locale);

}  // namespace graft::core
