#include "values/misfit.h"

#include <algorithm>
#include <format>
#include <vector>

#include "diagnostics/fail.h"
#include "values/ascii.h"
#include "values/calendar.h"
#include "values/characters.h"
#include "values/date_pattern.h"
#include "values/decimal.h"
#include "values/guess.h"
#include "values/number_text.h"

namespace graft::core {
namespace {

struct Misfit {
  std::string problem;  // follows the value
  std::string hint;
};

std::string withArticle(Type type) {
  if (type == Type::Any) return "a date or time";
  if (type == Type::Int32 || type == Type::Int64) return "an integer";
  return isNumeric(type) ? "a number" : "a " + std::string(typeName(type));
}

std::string nullHint(std::string_view text) {
  constexpr std::size_t kLongestPlaceholder = 16;
  const bool wordy = text.size() <= kLongestPlaceholder && std::ranges::none_of(text, ascii::isDigit);
  if (!wordy) return {};
  return std::format("if it stands for no value, give the element the option null = {}", quotedText(text));
}

std::string marksHint(std::string_view text) {
  std::vector<std::string> readings;
  std::string hint;
  for (const Spelling& spelling : guessNumberSpellings(text)) {
    std::string reading = toText(parseValue(text, Type::Double, spelling));
    if (std::ranges::contains(readings, reading)) continue;
    hint += std::format("{} {} to read it as {}", hint.empty() ? "give the element" : ", or", markOptions(spelling),
                        reading);
    readings.push_back(std::move(reading));
  }
  if (!hint.empty()) return hint + "; in a map, use ParseNumber";
  for (const std::string_view sign : {"$", "€", "£", "¥", "%"}) {
    if (!text.starts_with(sign) && !text.ends_with(sign)) continue;
    return std::format(R"(read it as a string and remove the sign: Replace(x, "{}", ""))", sign);
  }
  return nullHint(text);
}

// The guess that fits best for each order of day and month.
std::string patternHint(std::string_view text) {
  std::vector<DateGuess> guesses = guessDatePatterns(text);
  std::ranges::stable_partition(guesses, [](const DateGuess& guess) { return guess.writesBack; });
  if (guesses.empty()) return nullHint(text);
  const DateGuess& best = guesses.front();
  for (const DateGuess& other : guesses) {
    if (other.monthFirst == best.monthFirst) continue;
    return std::format(R"(give the element pattern = "{}" if the day comes first, or pattern = "{}" if the month does)",
                       (best.monthFirst ? other : best).pattern, (best.monthFirst ? best : other).pattern) +
           "; in a map, use ParseDateTime";
  }
  return std::format(R"(give the element pattern = "{}"; in a map, use ParseDateTime with it)", best.pattern);
}

Misfit numberMisfit(std::string_view text, Type type, const Spelling& spelling) {
  Buffer plain;
  if (!appendWithoutMarks(plain, text, spelling) || !scanNumber(plain.view())) {
    const bool needless = scanNumber(text).has_value();
    return {"is not " + withArticle(type) + (markOptions(spelling).empty() ? "" : " with " + markOptions(spelling)),
            needless ? "it is a number without those marks" : marksHint(text)};
  }
  if (type == Type::Double) return {"is too large for a double"};
  const std::optional<Decimal> number = readDecimal(plain.view());
  if (!number) return {"has more than the 38 digits of a decimal", "use string to keep it, or double to round it"};
  if (!rescaled(*number, 0)) return {"is not an integer", "use decimal, or Round it"};
  return {std::format("is out of the range of {}", typeName(type)),
          type == Type::Int32 ? "use int64 or decimal" : "use decimal"};
}

Misfit momentMisfit(const Value& moment, Type type) {
  if (moment.kind() == Value::Kind::DateTime && type == Type::Date) {
    return {"has a time of day, which a date would lose", "use datetime, or drop the time with ToDate"};
  }
  return {std::format("is {}, not {}", withArticle(typeOf(moment)), withArticle(type)),
          type == Type::Time ? R"(take the time with FormatDateTime(t, "HH:mm:ss"))" : ""};
}

Misfit dateMisfit(std::string_view text, Type type, const DatePattern* pattern) {
  if (const std::optional<Value> moment = pattern ? pattern->read(text) : readIsoMoment(text))
    return momentMisfit(*moment, type);
  if (pattern == nullptr) {
    static const DatePattern iso("y-M-d", "");
    const std::string_view day = text.substr(0, text.find_first_of("T "));
    const std::size_t yearDigits = day.find_first_not_of("0123456789");
    if (day.starts_with("0000-") ||
        (yearDigits > 4 && yearDigits < 7 && std::count(day.begin(), day.end(), '-') == 2)) {
      return {"is outside the years 1 to 9999"};
    }
    if (iso.hasShape(day) && !iso.read(day)) return {"names a day that does not exist"};
    const std::string hint = patternHint(text);
    return {"is not " + withArticle(type), hint.empty() ? "without a pattern, the form is 2024-12-31T23:59:00" : hint};
  }
  const std::string name = quotedText(pattern->text());
  if (!pattern->whyUnreadable().empty()) {
    return {std::format("cannot be read with the pattern {}: {}", name, pattern->whyUnreadable())};
  }
  const bool shaped = pattern->hasShape(text);
  return {(shaped ? "names a day or time that does not exist, by the pattern " : "does not fit the pattern ") + name,
          patternHint(text)};
}

}  // namespace

void failToConvert(const Value& value, Type type, const Spelling& spelling) {
  const std::string whole = toText(value);
  const std::string_view text = trimSpace(whole);
  Misfit misfit{"is not " + withArticle(type)};
  if (type == Type::Boolean) {
    misfit.hint = R"(a boolean is true, false, 1 or 0; for other words compare, as in x == "yes")";
  } else if (isNumeric(type)) {
    if (value.isText() || value.isNumber()) misfit = numberMisfit(text, type, spelling);
  } else if (value.isMoment()) {
    misfit = momentMisfit(value, type);
  } else {
    misfit = dateMisfit(text, type, spelling.pattern.get());
  }
  failValue(quotedText(text) + " " + misfit.problem, whole, std::move(misfit.hint));
}

}  // namespace graft::core
