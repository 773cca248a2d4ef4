#include "importers/samples/type_guess.h"

#include <algorithm>
#include <mutex>
#include <utility>

#include "syntax/printing.h"
#include "values/ascii.h"
#include "values/guess.h"

namespace graft::core {
namespace {

using Candidate = TypeGuess::Candidate;
using Reading = TypeGuess::Reading;

std::vector<Reading> readingsWithoutPattern() {
  std::vector<Reading> readings;
  for (const Type type :
       {Type::Int64, Type::Decimal, Type::Double, Type::Boolean, Type::Date, Type::Time, Type::DateTime}) {
    readings.push_back({type});
  }
  // Every spelling reads a single digit.
  for (const Spelling& spelling : guessNumberSpellings("1")) {
    Reading& reading = readings.emplace_back(Reading{Type::Decimal, spelling});
    if (!spelling.decimalMark.empty()) reading.options["decimal"] = spellText(spelling.decimalMark);
    if (!spelling.groupingMark.empty()) reading.options["grouping"] = spellText(spelling.groupingMark);
  }
  return readings;
}

const Reading& readingFor(const DateGuess& date) {
  static std::mutex mutex;
  static std::map<std::string, Reading> readings;
  const std::lock_guard lock(mutex);
  Reading& reading = readings[date.pattern];
  if (reading.type == Type::None) {
    reading = {date.type, {compileDatePattern(date.pattern)}, {{"pattern", spellText(date.pattern)}}, date.monthFirst};
  }
  return reading;
}

std::vector<Candidate> candidatesFor(std::string_view text) {
  static const std::vector<Reading> readings = readingsWithoutPattern();
  std::vector<Candidate> candidates;
  candidates.reserve(readings.size());
  for (const Reading& reading : readings) candidates.push_back({&reading});
  if (tryParseValue(text, Type::Double)) return candidates;
  for (const DateGuess& date : guessDatePatterns(text)) candidates.push_back({&readingFor(date)});
  return candidates;
}

// "007" is a code.
bool hasLeadingZero(std::string_view text) { return text.size() > 1 && text[0] == '0' && ascii::isDigit(text[1]); }

// Whether the two can read one text as different values.
bool conflict(const Reading& left, const Reading& right) {
  return left.monthFirst != right.monthFirst || left.spelling.decimalMark != right.spelling.decimalMark;
}

std::string spell(const Reading& reading) { return spellType(std::string(typeName(reading.type)), reading.options); }

}  // namespace

// Whether a short text is a number does not depend on which digits follow its first, so most need no parsing.
bool TypeGuess::isNewShape(std::string_view text) {
  constexpr std::size_t kLongest = 18;
  constexpr std::size_t kSlots = 32;
  if (text.size() > kLongest || isTemporal(candidates_.back().reading->type)) return true;
  std::uint64_t hash = 1;
  bool significant = false;
  for (const char c : text) {
    significant = significant || (c > '0' && c <= '9');
    hash = (hash ^ static_cast<unsigned char>(significant && ascii::isDigit(c) ? '1' : c)) * 0x9E3779B97F4A7C15;
  }
  shapes_.resize(kSlots);
  return std::exchange(shapes_[hash >> 59], hash) != hash;
}

void TypeGuess::add(std::string_view text) {
  if (started_ && candidates_.empty()) return;
  const std::string_view bare = ascii::trimmed(text);
  if (bare.empty()) {
    blanks_ = true;
    return;
  }
  if (!started_) {
    started_ = true;
    candidates_ = candidatesFor(bare);
  } else if (!isNewShape(text)) {
    return;
  }
  thread_local Buffer written;
  for (Candidate& candidate : candidates_) {
    const Reading& reading = *candidate.reading;
    const std::optional<Value> value = tryParseValue(bare, reading.type, reading.spelling);
    if (!value || (!isTemporal(reading.type) && hasLeadingZero(bare))) {
      candidate.reading = nullptr;
    } else if (candidate.writesBack) {
      written.clear();
      appendValue(written, *value, reading.spelling);
      candidate.writesBack = written.view() == text && reading.type != Type::Double;
    }
  }
  std::erase_if(candidates_, [](const Candidate& candidate) { return candidate.reading == nullptr; });
}

void TypeGuess::merge(const TypeGuess& other) {
  blanks_ = blanks_ || other.blanks_;
  if (!other.started_) return;
  if (!std::exchange(started_, true)) candidates_ = other.candidates_;
  std::vector<Candidate> common;
  for (const Candidate& own : candidates_) {
    for (const Candidate& theirs : other.candidates_) {
      if (own.reading == theirs.reading) common.push_back({own.reading, own.writesBack && theirs.writesBack});
    }
  }
  candidates_ = std::move(common);
}

void TypeGuess::describe(Sketch& sketch, bool apply, bool datesOnly) const {
  if (candidates_.empty()) return;
  const auto exact = std::ranges::find_if(candidates_, [this](const Candidate& candidate) {
    return candidate.writesBack && !conflict(*candidate.reading, *candidates_.front().reading);
  });
  const Reading& best = *(exact != candidates_.end() ? *exact : candidates_.front()).reading;
  if (datesOnly && !isTemporal(best.type)) return;
  const auto rival = std::ranges::find_if(candidates_, [&best](const Candidate& candidate) {
    return !best.options.empty() && conflict(best, *candidate.reading);
  });
  if (apply && exact != candidates_.end() && !blanks_ && rival == candidates_.end()) {
    sketch.type = typeName(best.type);
    sketch.options.insert(best.options.begin(), best.options.end());
  } else {
    sketch.remark = "looks like " + spell(best) + (rival == candidates_.end() ? "" : " or " + spell(*rival->reading));
  }
}

}  // namespace graft::core
