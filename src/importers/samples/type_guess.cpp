#include "importers/samples/type_guess.h"

#include <algorithm>
#include <utility>

#include "syntax/printing.h"
#include "values/ascii.h"
#include "values/guess.h"

namespace graft::core {
namespace {

using Candidate = TypeGuess::Candidate;

std::vector<Candidate> candidatesFor(std::string_view text) {
  std::vector<Candidate> candidates;
  for (const Type type :
       {Type::Int64, Type::Decimal, Type::Double, Type::Boolean, Type::Date, Type::Time, Type::DateTime}) {
    candidates.push_back({type});
  }
  for (const Spelling& spelling : guessNumberSpellings(text)) {
    Candidate& candidate = candidates.emplace_back(Candidate{Type::Decimal, spelling});
    if (!spelling.decimalMark.empty()) candidate.options["decimal"] = spellText(spelling.decimalMark);
    if (!spelling.groupingMark.empty()) candidate.options["grouping"] = spellText(spelling.groupingMark);
  }
  if (tryParseValue(text, Type::Double)) return candidates;
  for (const DateGuess& date : guessDatePatterns(text)) {
    candidates.push_back(
        {date.type, {compileDatePattern(date.pattern)}, {{"pattern", spellText(date.pattern)}}, date.monthFirst});
  }
  return candidates;
}

// "007" is a code.
bool hasLeadingZero(std::string_view text) { return text.size() > 1 && text[0] == '0' && ascii::isDigit(text[1]); }

// Whether the two can read one text as different values.
bool conflict(const Candidate& left, const Candidate& right) {
  return left.monthFirst != right.monthFirst || left.spelling.decimalMark != right.spelling.decimalMark;
}

std::string spell(const Candidate& candidate) {
  return spellType(std::string(typeName(candidate.type)), candidate.options);
}

}  // namespace

// Whether a short text is a number does not depend on which digits follow its first, so most need no parsing.
bool TypeGuess::isNewShape(std::string_view text) {
  constexpr std::size_t kLongest = 18;
  constexpr std::size_t kSlots = 64;
  if (text.size() > kLongest || isTemporal(candidates_.back().type)) return true;
  std::uint64_t hash = 1;
  bool significant = false;
  for (const char c : text) {
    significant = significant || (c > '0' && c <= '9');
    hash = (hash ^ static_cast<unsigned char>(significant && ascii::isDigit(c) ? '1' : c)) * 0x9E3779B97F4A7C15;
  }
  shapes_.resize(kSlots);
  return std::exchange(shapes_[hash >> 58], hash) != hash;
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
    const std::optional<Value> value = tryParseValue(bare, candidate.type, candidate.spelling);
    if (!value || (!isTemporal(candidate.type) && hasLeadingZero(bare))) {
      candidate.type = Type::None;
    } else if (candidate.writesBack) {
      written.clear();
      appendValue(written, *value, candidate.spelling);
      candidate.writesBack = written.view() == text && candidate.type != Type::Double;
    }
  }
  std::erase_if(candidates_, [](const Candidate& candidate) { return candidate.type == Type::None; });
}

void TypeGuess::merge(const TypeGuess& other) {
  blanks_ = blanks_ || other.blanks_;
  if (!other.started_) return;
  if (!std::exchange(started_, true)) candidates_ = other.candidates_;
  std::vector<Candidate> common;
  for (const Candidate& own : candidates_) {
    for (const Candidate& theirs : other.candidates_) {
      if (own.type != theirs.type || own.options != theirs.options) continue;
      common.emplace_back(own).writesBack = own.writesBack && theirs.writesBack;
    }
  }
  candidates_ = std::move(common);
}

void TypeGuess::describe(Sketch& sketch, bool apply, bool datesOnly) const {
  if (candidates_.empty()) return;
  const auto exact = std::find_if(candidates_.begin(), candidates_.end(), [this](const Candidate& candidate) {
    return candidate.writesBack && !conflict(candidate, candidates_.front());
  });
  const Candidate& best = exact != candidates_.end() ? *exact : candidates_.front();
  if (datesOnly && !isTemporal(best.type)) return;
  const auto rival = std::find_if(candidates_.begin(), candidates_.end(), [&best](const Candidate& candidate) {
    return !best.options.empty() && conflict(best, candidate);
  });
  if (apply && best.writesBack && !blanks_ && rival == candidates_.end()) {
    sketch.type = typeName(best.type);
    sketch.options.insert(best.options.begin(), best.options.end());
  } else {
    sketch.remark = "looks like " + spell(best) + (rival == candidates_.end() ? "" : " or " + spell(*rival));
  }
}

}  // namespace graft::core
