#include "values/guess.h"

#include <initializer_list>

#include "values/ascii.h"
#include "values/date_pattern.h"

namespace graft::core {
namespace {

std::vector<DatePattern> compileAll(std::initializer_list<std::string_view> patterns) {
  std::vector<DatePattern> compiled;
  for (const std::string_view pattern : patterns) compiled.emplace_back(pattern, "");
  return compiled;
}

const std::vector<DatePattern>& datePatterns() {
  static const std::vector<DatePattern> patterns = compileAll(
      {"y-MM-dd",  "y/MM/dd",       "y/M/d",        "y.MM.dd",        "yyyyMMdd",  "dd.MM.y",  "d.M.y",     "dd.MM.yy",
       "d.M.yy",   "dd/MM/y",       "d/M/y",        "MM/dd/y",        "M/d/y",     "dd/MM/yy", "d/M/yy",    "MM/dd/yy",
       "M/d/yy",   "dd-MM-y",       "d-M-y",        "MM-dd-y",        "M-d-y",     "dd-MMM-y", "d-MMM-y",   "dd-MMM-yy",
       "d-MMM-yy", "dd MMM y",      "d MMM y",      "d MMMM y",       "dd MMMM y", "MMM d, y", "MMM dd, y", "MMMM d, y",
       "MMM d y",  "EEE, dd MMM y", "EEE, d MMM y", "EEEE, MMMM d, y"});
  return patterns;
}

const std::vector<DatePattern>& timePatterns() {
  static const std::vector<DatePattern> patterns =
      compileAll({"HH:mm", "H:mm", "HH:mm:ss", "H:mm:ss", "HH:mm:ss.SSS", "HH:mm:ss.SSSSSS", "hh:mm a", "h:mm a",
                  "hh:mm:ss a", "h:mm:ss a", "h:mma", "HH:mm:ss Z", "HH:mm:ssXXX", "HH:mm:ssZ"});
  return patterns;
}

std::vector<DateGuess> fitting(const std::vector<DatePattern>& patterns, std::string_view text) {
  std::vector<DateGuess> guesses;
  Buffer written;
  for (const DatePattern& pattern : patterns) {
    const std::optional<Value> value = pattern.read(text);
    if (!value) continue;
    written.clear();
    pattern.write(written, *value);
    guesses.push_back({pattern.text(), pattern.type(), pattern.text().starts_with('M'), written.view() == text});
  }
  return guesses;
}

}  // namespace

std::vector<DateGuess> guessDatePatterns(std::string_view text) {
  std::size_t timeStart = text.find(':');
  if (timeStart == std::string_view::npos) return fitting(datePatterns(), text);
  while (timeStart > 0 && ascii::isDigit(text[timeStart - 1])) --timeStart;
  std::vector<DateGuess> times = fitting(timePatterns(), text.substr(timeStart));
  if (timeStart == 0) return times;

  std::vector<DateGuess> guesses;
  const std::string_view before = text.substr(0, timeStart);
  const std::string between = before.ends_with(", ") ? ", " : std::string(1, before.back());
  if (between != ", " && between != " " && between != "T") return guesses;
  for (const DateGuess& date : fitting(datePatterns(), before.substr(0, before.size() - between.size()))) {
    for (const DateGuess& time : times) {
      guesses.push_back({date.pattern + (between == "T" ? "'T'" : between) + time.pattern, Type::DateTime,
                         date.monthFirst, date.writesBack && time.writesBack});
    }
  }
  return guesses;
}

std::vector<Spelling> guessNumberSpellings(std::string_view text) {
  static constexpr std::string_view kMarks[][2] = {{",", ""},  {"", ","},  {"", "'"}, {"", " "},
                                                   {",", "."}, {",", " "}, {",", "'"}};
  std::vector<Spelling> guesses;
  for (const auto& marks : kMarks) {
    Spelling spelling{.decimalMark = std::string(marks[0]), .groupingMark = std::string(marks[1])};
    if (tryParseValue(text, Type::Double, spelling).value_or(Value()).isNumber())
      guesses.push_back(std::move(spelling));
  }
  return guesses;
}

std::string markOptions(const Spelling& spelling) {
  std::string options = spelling.decimalMark.empty() ? "" : "decimal = \"" + spelling.decimalMark + '"';
  if (spelling.groupingMark.empty()) return options;
  return options + (options.empty() ? "" : ", ") + "grouping = \"" + spelling.groupingMark + '"';
}

}  // namespace graft::core
