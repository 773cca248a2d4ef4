#include "values/compare.h"

#include <algorithm>

#include "values/calendar.h"
#include "values/characters.h"
#include "values/convert.h"
#include "values/decimal.h"
#include "values/number_text.h"

namespace graft::core {
namespace {

using Kind = Value::Kind;

// The kinds of value in the order in which they sort. Each is the first byte of its keys.
enum class Rank : char { Nothing, Negative, Zero, Positive, Text, Boolean, Time, Date, SmallInteger };

template <class T>
int order(const T& left, const T& right) {
  return left < right ? -1 : static_cast<int>(right < left);
}

// Any value as it sorts. A number is 0.<digits> * 10^exponent, without zeros at either end of the digits, so numbers of
// every type and length have one form. A double counts as the decimal that it is written as: 0.1 equals 0.1.
class Ranked {
 public:
  explicit Ranked(const Value& value) {
    if (value.isText()) {
      if (!value.text().empty()) takeNumber(trimSpace(value.text()));
    } else if (value.isNumber()) {
      takeNumber({written_, writeNumber(written_, value)});
    } else if (value.isMoment()) {
      rank = value.kind() == Kind::Time ? Rank::Time : Rank::Date;
    } else if (value.kind() == Kind::Boolean) {
      rank = Rank::Boolean;
    }
  }
  Ranked(const Ranked&) = delete;
  Ranked& operator=(const Ranked&) = delete;

  bool isNumber() const { return rank >= Rank::Negative && rank <= Rank::Positive; }
  std::size_t digitCount() const { return whole.size() + fraction.size(); }
  char digit(std::size_t index) const { return index < whole.size() ? whole[index] : fraction[index - whole.size()]; }

  Rank rank = Rank::Nothing;
  std::int64_t exponent = 0;
  std::string_view whole;
  std::string_view fraction;

 private:
  void takeNumber(std::string_view text) {
    const std::optional<NumberText> parts = scanNumber(text);
    rank = Rank::Text;
    if (!parts) return;
    whole = parts->whole;
    fraction = parts->fraction;
    while (whole.starts_with('0')) whole.remove_prefix(1);
    exponent = parts->exponent + static_cast<std::int64_t>(whole.size());
    for (; whole.empty() && fraction.starts_with('0'); --exponent) fraction.remove_prefix(1);
    while (fraction.ends_with('0')) fraction.remove_suffix(1);
    while (fraction.empty() && whole.ends_with('0')) whole.remove_suffix(1);
    rank = digitCount() == 0 ? Rank::Zero : parts->negative ? Rank::Negative : Rank::Positive;
  }

  char written_[kNumberBytes];
};

int compareMagnitudes(const Ranked& left, const Ranked& right) {
  if (left.exponent != right.exponent) return order(left.exponent, right.exponent);
  const std::size_t shared = std::min(left.digitCount(), right.digitCount());
  for (std::size_t i = 0; i < shared; ++i) {
    if (left.digit(i) != right.digit(i)) return order(left.digit(i), right.digit(i));
  }
  return order(left.digitCount(), right.digitCount());
}

int compareMoments(const Value& left, const Value& right) {
  if (instantOf(left) != instantOf(right)) return order(instantOf(left), instantOf(right));
  return order(left.moment().nanoseconds, right.moment().nanoseconds);
}

int compareRanked(const Value& left, const Value& right) {
  const Ranked first(left);
  const Ranked second(right);
  if (first.rank != second.rank) return order(first.rank, second.rank);
  if (first.rank == Rank::Negative) return compareMagnitudes(second, first);
  if (first.rank == Rank::Positive) return compareMagnitudes(first, second);
  if (first.rank == Rank::Text) return order(left.text().compare(right.text()), 0);
  if (first.rank == Rank::Boolean) return order(left.boolean(), right.boolean());
  return left.isMoment() ? compareMoments(left, right) : 0;
}

bool isNothing(const Value& value) { return value.missing() || (value.isText() && value.text().empty()); }

// Text as the boolean or moment that it spells, if `type` calls for one. Else the value as it is.
Value readAs(const Value& value, Type type) {
  if (!value.isText() || (type != Type::Boolean && !isTemporal(type))) return value;
  const std::optional<Value> read =
      type == Type::Boolean ? tryParseValue(value.text(), type) : readIsoMoment(trimSpace(value.text()));
  return read && !read->missing() ? *read : value;
}

void appendBigEndian(Buffer& out, std::uint64_t number, int bytes) {
  char* to = out.room(bytes);
  for (int i = bytes; i-- > 0;) *to++ = static_cast<char>(number >> (8 * i));
  out.commit(to);
}

void appendSigned(Buffer& out, std::int64_t number, int bytes) {
  appendBigEndian(out, static_cast<std::uint64_t>(number) + (std::uint64_t{1} << (8 * bytes - 1)), bytes);
}

void invertFrom(Buffer& out, std::size_t start) {
  char* end = out.data() + out.size();
  for (char* byte = out.data() + start; byte != end; ++byte) *byte = static_cast<char>(~*byte);
}

void appendRanked(Buffer& out, const Value& value, const Ranked& ranked) {
  out.append(static_cast<char>(ranked.rank));
  if (ranked.rank == Rank::Negative || ranked.rank == Rank::Positive) {
    const std::size_t start = out.size();
    appendSigned(out, ranked.exponent, 4);
    out.append(ranked.whole);
    out.append(ranked.fraction);
    out.append('\0');
    if (ranked.rank == Rank::Negative) invertFrom(out, start);
  } else if (ranked.rank == Rank::Text && value.isText()) {
    // UTF-8 has no byte 0xFF, so adding 1 frees 0 to end the text.
    char* to = out.room(value.text().size() + 1);
    for (const char byte : value.text()) *to++ = static_cast<char>(byte + 1);
    *to++ = '\0';
    out.commit(to);
  } else if (ranked.rank == Rank::Boolean) {
    out.append(static_cast<char>(value.boolean()));
  } else if (value.isMoment()) {
    appendSigned(out, instantOf(value), 5);
    appendBigEndian(out, value.moment().nanoseconds, 4);
  }
}

void appendTextKey(Buffer& out, std::string_view text) {
  char* to = out.room(text.size() + 1 + 10);
  *to++ = static_cast<char>(Rank::Text);
  std::size_t size = text.size();
  for (; size >= 0x80; size >>= 7) *to++ = static_cast<char>(size | 0x80);
  *to++ = static_cast<char>(size);
  out.commit(Buffer::copyBytes(to, text));
}

// Whole numbers of up to 18 digits, the usual keys, have a form that takes no trip through text.
constexpr int kSmallDigits = 18;

void appendSmallInteger(Buffer& out, std::int64_t number) {
  out.append(static_cast<char>(Rank::SmallInteger));
  appendSigned(out, number, 8);
}

void appendTypedKey(Buffer& out, const Value& value) {
  if (value.kind() == Kind::Integer && value.integer() > -kPowersOfTen[kSmallDigits] &&
      value.integer() < kPowersOfTen[kSmallDigits]) {
    return appendSmallInteger(out, value.integer());
  }
  const Ranked ranked(value);
  if (ranked.rank == Rank::Text && value.isText()) return appendTextKey(out, value.text());
  if (ranked.rank == Rank::Zero) return appendSmallInteger(out, 0);
  const auto digits = static_cast<std::int64_t>(ranked.digitCount());
  if (!ranked.isNumber() || ranked.exponent < digits || ranked.exponent > kSmallDigits)
    return appendRanked(out, value, ranked);
  std::int64_t number = 0;
  for (std::int64_t i = 0; i < ranked.exponent; ++i) number = number * 10 + (i < digits ? ranked.digit(i) - '0' : 0);
  appendSmallInteger(out, ranked.rank == Rank::Negative ? -number : number);
}

}  // namespace

bool equalValues(const Value& left, const Value& right) {
  if (left.isText() && right.isText()) return left.text() == right.text();
  return compareValues(readAs(left, typeOf(right)), readAs(right, typeOf(left))) == 0;
}

int compareValues(const Value& left, const Value& right) {
  if (left.kind() == Kind::Integer && right.kind() == Kind::Integer) return order(left.integer(), right.integer());
  if (left.isNumber() && right.isNumber()) {
    if (left.kind() != Kind::Double && right.kind() != Kind::Double)
      return compareDecimals(exactNumber(left), exactNumber(right));
    const int estimate = order(realNumber(left), realNumber(right));
    if (estimate != 0 || left.kind() == right.kind()) return estimate;
  }
  return compareRanked(left, right);
}

bool appendEqualityKey(Buffer& out, const Value& value, Type as) {
  if (isNothing(value)) {
    out.append(static_cast<char>(Rank::Nothing));
    return false;
  }
  if (as == Type::String && value.isText()) {
    appendTextKey(out, value.text());
  } else if (as == Type::Any) {
    // "1" equals both 1 and true, so those share a key.
    const Value read = readAs(readAs(value, Type::Boolean), Type::DateTime);
    appendTypedKey(out, read.kind() == Kind::Boolean ? Value::ofInteger(read.boolean() ? 1 : 0) : read);
  } else {
    appendTypedKey(out, readAs(value, as));
  }
  return true;
}

Type keyType(Type left, Type right) {
  if (left == Type::Any || right == Type::Any) return Type::Any;
  return std::max({left, right, Type::String});
}

void appendSortKey(Buffer& out, const Value& value, bool descending) {
  const std::size_t start = out.size();
  appendRanked(out, value, Ranked(value));
  if (descending) invertFrom(out, start);
}

}  // namespace graft::core
