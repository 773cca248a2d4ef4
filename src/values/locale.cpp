#include "values/locale.h"

#include <unicode/dcfmtsym.h>
#include <unicode/dtfmtsym.h>
#include <unicode/ures.h>

#include <algorithm>
#include <span>

#include "diagnostics/fail.h"
#include "values/convert.h"

namespace graft::core {
namespace {

using Symbols = icu::DateFormatSymbols;

std::string utf8(const icu::UnicodeString& text) {
  std::string result;
  return text.toUTF8String(result);
}

void addReading(NameSet& names, std::string text, int number) {
  if (text.ends_with('.')) text.pop_back();
  const auto same = [&](const NameSet::Reading& reading) { return reading.text == text; };
  if (text.empty() || std::ranges::any_of(names.readings, same)) return;
  const auto shorter = [&](const NameSet::Reading& reading) { return reading.text.size() < text.size(); };
  const auto place = std::ranges::find_if(names.readings, shorter);
  names.readings.insert(place, {std::move(text), number});
}

NameSet englishNames(std::vector<std::string> full) {
  NameSet names{.full = std::move(full)};
  for (const std::string& name : names.full) {
    names.abbreviated.push_back(name.substr(0, 3));
    addReading(names, name, static_cast<int>(names.abbreviated.size()));
    addReading(names, names.abbreviated.back(), static_cast<int>(names.abbreviated.size()));
  }
  return names;
}

CalendarNames englishCalendar() {
  CalendarNames names;
  names.months = englishNames({"January", "February", "March", "April", "May", "June", "July", "August", "September",
                               "October", "November", "December"});
  addReading(names.months, "Sept", 9);
  names.loneMonths = names.months;
  names.weekdays = englishNames({"Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"});
  names.halves = englishNames({"AM", "PM"});
  addReading(names.halves, "a.m.", 1);
  addReading(names.halves, "p.m.", 2);
  return names;
}

// Adds the names to those that are read, and returns them. Reading ignores only ASCII's case, so the others are added.
std::vector<std::string> learn(NameSet& names, std::span<const icu::UnicodeString> forms, const icu::Locale& locale) {
  std::vector<std::string> texts;
  for (const icu::UnicodeString& form : forms) {
    texts.push_back(utf8(form));
    const icu::UnicodeString upper = icu::UnicodeString(form).toUpper(locale);
    const icu::UnicodeString lower = icu::UnicodeString(form).toLower(locale);
    const icu::UnicodeString capital = upper.tempSubString(0, 1) + lower.tempSubString(1);
    for (const auto* each : {&form, &upper, &lower, &capital})
      addReading(names, utf8(*each), static_cast<int>(texts.size()));
  }
  return texts;
}

CalendarNames localCalendar(const icu::Locale& locale) {
  UErrorCode status = U_ZERO_ERROR;
  const Symbols symbols(locale, status);
  if (U_FAILURE(status)) failUsage("cannot load the locale " + quotedText(locale.getName()));
  CalendarNames names;
  int count = 0;
  const auto months = [&](Symbols::DtContextType context, Symbols::DtWidthType width) {
    return learn(names.months, {symbols.getMonths(count, context, width), 12}, locale);
  };
  const auto weekdays = [&](Symbols::DtContextType context, Symbols::DtWidthType width) {
    // ICU counts from 1, and from Sunday.
    const std::span<const icu::UnicodeString> days(symbols.getWeekdays(count, context, width), 8);
    const icu::UnicodeString fromMonday[] = {days[2], days[3], days[4], days[5], days[6], days[7], days[1]};
    return learn(names.weekdays, fromMonday, locale);
  };
  names.months.full = months(Symbols::FORMAT, Symbols::WIDE);
  names.months.abbreviated = months(Symbols::FORMAT, Symbols::ABBREVIATED);
  names.loneMonths.full = months(Symbols::STANDALONE, Symbols::WIDE);
  names.loneMonths.abbreviated = months(Symbols::STANDALONE, Symbols::ABBREVIATED);
  names.weekdays.full = weekdays(Symbols::FORMAT, Symbols::WIDE);
  names.weekdays.abbreviated = weekdays(Symbols::FORMAT, Symbols::ABBREVIATED);
  weekdays(Symbols::STANDALONE, Symbols::WIDE);
  names.halves.full = names.halves.abbreviated = learn(names.halves, {symbols.getAmPmStrings(count), 2}, locale);
  addReading(names.halves, "AM", 1);
  addReading(names.halves, "PM", 2);
  return names;
}

}  // namespace

// ICU answers for an unknown locale with the machine's own, which must never matter.
icu::Locale knownLocale(std::string_view name) {
  icu::Locale locale = icu::Locale::createCanonical(std::string(name).c_str());
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUResourceBundlePointer bundle(ures_open(nullptr, locale.getLanguage(), &status));
  if (U_FAILURE(status) || status == U_USING_DEFAULT_WARNING || *locale.getLanguage() == '\0') {
    failUsage("unknown locale " + quotedText(name), R"(name a language, and perhaps a country: "de", "pt-BR")");
  }
  return locale;
}

std::shared_ptr<const CalendarNames> calendarNames(std::string_view locale) {
  if (!locale.empty() && locale != "en")
    return std::make_shared<const CalendarNames>(localCalendar(knownLocale(locale)));
  static const auto english = std::make_shared<const CalendarNames>(englishCalendar());
  return english;
}

Spelling numberSpelling(std::string_view locale) {
  icu::Locale known = knownLocale(locale);
  UErrorCode status = U_ZERO_ERROR;
  known.setKeywordValue("numbers", "latn", status);
  const icu::DecimalFormatSymbols symbols(known, status);
  Spelling spelling{.decimalMark = utf8(symbols.getSymbol(icu::DecimalFormatSymbols::kDecimalSeparatorSymbol)),
                    .groupingMark = utf8(symbols.getSymbol(icu::DecimalFormatSymbols::kGroupingSeparatorSymbol))};
  // The marks as people type them; reading takes the typographic ones too.
  if (spelling.groupingMark == "\u00A0" || spelling.groupingMark == "\u202F") spelling.groupingMark = " ";
  if (spelling.groupingMark == "\u2019") spelling.groupingMark = "'";
  return spelling;
}

}  // namespace graft::core
