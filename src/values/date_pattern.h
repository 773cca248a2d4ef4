// A compiled pattern such as "dd.MM.y HH:mm", for reading and writing dates. Immutable, so threads share it.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "values/buffer.h"
#include "values/value.h"

namespace graft::core {

struct CalendarNames;

class DatePattern {
 public:
  // Throws a definition Error with no place.
  DatePattern(std::string_view pattern, std::string_view locale);

  const std::string& text() const { return text_; }
  // What it reads: Date, Time or DateTime.
  Type type() const { return type_; }
  // Empty, or why the pattern can only write: "it has no year".
  std::string_view whyUnreadable() const { return whyUnreadable_; }

  // Nothing unless all of the text fits and names a day and time that exist.
  std::optional<Value> read(std::string_view text) const;
  // Whether the text fits but for naming a day or time that does not exist.
  bool hasShape(std::string_view text) const;
  // Throws a data Error if the value lacks a date or an offset that the pattern asks for.
  void write(Buffer& out, const Value& value) const;

 private:
  // The fields before Fraction are read into Reading::numbers.
  enum Field : std::uint8_t {
    Year,
    ShortYear,
    Month,
    Day,
    DayOfYear,
    Hour,
    HalfDayHour,
    Minute,
    Second,
    MonthName,
    Weekday,
    Half,
    Fraction,
    Offset,
    NumericOffset,
    Space,
    Literal
  };
  struct Step {
    Field field = Literal;
    std::size_t letters = 0;
    std::size_t fewestDigits = 0;  // these are 0 unless it is a number
    std::size_t mostDigits = 0;
    std::size_t digitsAfter = 0;  // to leave for the numbers that follow with nothing between, as in "Hmm"
    char then = 0;                // a single character after the field, which saves a step
    std::string literal;
  };
  struct Reading;

  bool has(Field field) const { return (fields_ >> field & 1U) != 0; }
  void addField(char letter, std::size_t letters);
  void addLiteral(char letter);
  void fixAdjacentWidths();
  void checkMonthsAndMinutes() const;
  [[noreturn]] void fail(const std::string& problem, std::string hint) const;

  bool scan(std::string_view text, Reading& reading) const;
  bool scanWord(const Step& step, Reading& reading) const;
  std::optional<Value> assemble(const Reading& reading) const;

  std::string text_;
  std::vector<Step> steps_;
  std::uint32_t fields_ = 0;
  Type type_ = Type::DateTime;
  std::string_view whyUnreadable_;
  std::shared_ptr<const CalendarNames> names_;
};

}  // namespace graft::core
