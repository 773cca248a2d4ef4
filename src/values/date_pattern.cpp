// Compiling a pattern. date_pattern_text.cpp reads and writes with it.
#include "values/date_pattern.h"

#include <algorithm>

#include "diagnostics/fail.h"
#include "values/ascii.h"
#include "values/convert.h"
#include "values/locale.h"

namespace graft::core {

DatePattern::DatePattern(std::string_view pattern, std::string_view locale) : text_(pattern) {
  bool quoted = false;
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    const char letter = pattern[i];
    if (pattern.substr(i, 2) == "''") {
      addLiteral(pattern[i++]);
    } else if (letter == '\'') {
      quoted = !quoted;
    } else if (quoted || !ascii::isLower(ascii::toLower(letter))) {
      addLiteral(letter);
    } else {
      const std::size_t letters = std::min(pattern.find_first_not_of(letter, i), pattern.size()) - i;
      addField(letter, letters);
      i += letters - 1;
    }
  }
  if (quoted) fail("has a quote that is not closed", "write '' for the quote itself");
  if (fields_ == 0) fail("has no part of a date or time", R"(a pattern looks like "dd.MM.y HH:mm")");
  checkMonthsAndMinutes();
  fixAdjacentWidths();

  const bool year = has(Year) || has(ShortYear);
  const bool month = has(Month) || has(MonthName);
  const bool date = year || month || has(Day) || has(DayOfYear) || has(Weekday);
  const bool time = has(Hour) || has(HalfDayHour) || has(Minute) || has(Second) || has(Fraction) || has(Half);
  type_ = !date ? Type::Time : time ? Type::DateTime : Type::Date;
  if (has(Day) && !month) whyUnreadable_ = "it has no month";
  if (date && !year) whyUnreadable_ = "it has no year";
  if (has(MonthName) || has(Weekday) || has(Half) || !locale.empty()) names_ = calendarNames(locale);
}

void DatePattern::addField(char letter, std::size_t letters) {
  Step step{.letters = letters};
  const auto number = [&](Field field, std::size_t fewestDigits, std::size_t mostDigits, std::size_t mostLetters) {
    if (letters > mostLetters) {
      fail("has too many letters in " + std::string(letters, letter),
           letter == 'd' ? "the day's name is EEE or EEEE" : "");
    }
    step = {.field = field, .letters = letters, .fewestDigits = fewestDigits, .mostDigits = mostDigits};
  };
  if (letter == 'y' || letter == 'Y') {
    letters == 2 ? number(ShortYear, 2, 2, 2) : number(Year, 4, 4, 4);
  } else if (letter == 'M') {
    letters <= 2 ? number(Month, 1, 2, 2) : number(MonthName, 0, 0, 4);
  } else if (letter == 'D' && letters >= 3) {
    number(DayOfYear, 1, 3, 3);
  } else if (letter == 'd' || letter == 'D') {
    number(Day, 1, 2, 2);
  } else if (letter == 'H' || letter == 'h') {
    number(letter == 'H' ? Hour : HalfDayHour, 1, 2, 2);
  } else if (letter == 'm' || letter == 's') {
    number(letter == 'm' ? Minute : Second, 1, 2, 2);
  } else if (letter == 'S') {
    number(Fraction, 1, 9, 9);
  } else if (letter == 'E' || letter == 'a') {
    step.field = letter == 'E' ? Weekday : Half;
  } else if (letter == 'X' || letter == 'Z') {
    step.field = letter == 'X' ? Offset : NumericOffset;
  } else {
    const std::string text(letters, letter);
    fail("has the unknown letter " + text.substr(0, 1),
         "the letters are y M d H h m s S a E X Z; other text goes in single quotes: '" + text + "'");
  }
  fields_ |= 1U << step.field;
  steps_.push_back(step);
}

void DatePattern::addLiteral(char letter) {
  const Field field = letter == ' ' ? Space : Literal;
  if (field == Literal && letter != 0 && !steps_.empty() && steps_.back().field < Space && steps_.back().then == 0) {
    steps_.back().then = letter;
    return;
  }
  if (steps_.empty() || steps_.back().field != field) steps_.push_back({.field = field});
  steps_.back().literal += letter;
}

// Numbers with nothing between them have all their digits, or "2024111" would be read one way of two. Only the first of
// such a run may be short, if it has a single letter.
void DatePattern::fixAdjacentWidths() {
  const auto adjacent = [&](std::size_t second) {
    return second > 0 && second < steps_.size() && steps_[second].mostDigits > 0 && steps_[second - 1].mostDigits > 0 &&
           steps_[second - 1].then == 0;
  };
  std::size_t digitsAfter = 0;
  for (std::size_t i = steps_.size(); i-- > 0;) {
    Step& step = steps_[i];
    if (!adjacent(i + 1)) digitsAfter = 0;
    if (!adjacent(i) && !adjacent(i + 1)) continue;
    if (step.field == Fraction) step.mostDigits = step.letters;
    if (adjacent(i) || step.letters > 1) {
      step.fewestDigits = step.mostDigits;
      step.letters = step.mostDigits;
    } else if (step.fewestDigits < step.mostDigits) {
      step.digitsAfter = digitsAfter;
    }
    digitsAfter += step.mostDigits;
  }
}

// Spreadsheets and SQL spell months and minutes alike, and the mistake would give wrong dates without a sign.
void DatePattern::checkMonthsAndMinutes() const {
  const auto isHour = [](const Step& step) { return step.field == Hour || step.field == HalfDayHour; };
  const bool dayOrYear = has(Day) || has(Year) || has(ShortYear);
  const auto minutes =
      std::count_if(steps_.begin(), steps_.end(), [](const Step& step) { return step.field == Minute; });
  const auto hours = std::count_if(steps_.begin(), steps_.end(), isHour);
  if (dayOrYear && minutes > hours && !has(Month) && !has(MonthName)) {
    fail("has minutes where the month belongs", "the month is MM, and mm is the minute");
  }
  const auto isMonth = [](const Step& step) { return step.field == Month || step.field == MonthName; };
  const bool needsMonth = dayOrYear && std::count_if(steps_.begin(), steps_.end(), isMonth) == 1;
  for (std::size_t i = 1; i < steps_.size(); ++i) {
    if (steps_[i].field == Month && isHour(steps_[i - 1]) && (steps_[i - 1].then == ':' || !needsMonth)) {
      fail("has the month where minutes belong", "the minute is mm, and MM is the month");
    }
    if (steps_[i].field == Fraction && steps_[i - 1].field == Minute && !has(Second)) {
      fail("has a fraction where seconds belong", "the second is ss, and S is its fraction");
    }
  }
}

void DatePattern::fail(const std::string& problem, std::string hint) const {
  failUsage("the date pattern " + quotedText(text_) + " " + problem, std::move(hint));
}

std::shared_ptr<const DatePattern> compileDatePattern(std::string_view pattern, std::string_view locale) {
  return std::make_shared<const DatePattern>(pattern, locale);
}

}  // namespace graft::core
