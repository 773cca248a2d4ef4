// One value while a map runs. It is 24 bytes, trivially copied, and owns nothing: text is a view into the batch,
// an arena or the map.
#pragma once

#include <bit>
#include <cstdint>
#include <string_view>

namespace graft::core {

struct Node;
struct List;

__extension__ using Int128 = __int128;

// What a structure or the checker promises of a value. Any: only known when the map runs. None: there is no value
// (a container, or the literal null).
enum class Type : std::uint8_t { None, Any, String, Int32, Int64, Decimal, Double, Boolean, Date, Time, DateTime };

// units / 10^scale, with at most 38 digits and a scale of 0 to 38.
struct Decimal {
  Int128 units = 0;
  int scale = 0;
};

// A date (at midnight), a time (on day 0) or both, as a clock on the wall shows it.
struct Moment {
  static constexpr std::int16_t kLocal = INT16_MIN;

  std::int64_t seconds = 0;  // since 1970-01-01T00:00 on that same clock
  std::uint32_t nanoseconds = 0;
  std::int16_t offset = kLocal;     // minutes east of UTC
  std::uint8_t fractionDigits = 0;  // how many digits of the second to write, at least
  bool zulu = false;                // an offset of 0 is written "Z"
};

class Value {
 public:
  // Node and List occur only inside the evaluator: conversions and ordinary functions never see them.
  enum class Kind : std::uint8_t {
    Absent,
    Null,
    Text,
    Integer,
    Decimal,
    Double,
    Boolean,
    Date,
    Time,
    DateTime,
    Node,
    List
  };

  Value() : Value(Kind::Absent, 0) {}
  static Value null() { return {Kind::Null, 0}; }
  static Value ofText(std::string_view text) { return {Kind::Text, wordOf(text.data()), text.size()}; }
  static Value ofInteger(std::int64_t number) { return {Kind::Integer, wordOf(number)}; }
  static Value ofDecimal(Decimal number) {
    return {Kind::Decimal, static_cast<Word>(number.units), static_cast<Word>(number.units >> 64), number.scale};
  }
  static Value ofDouble(double number) { return {Kind::Double, wordOf(number)}; }
  static Value ofBoolean(bool truth) { return {Kind::Boolean, truth ? 1U : 0U}; }
  // `kind` is Date, Time or DateTime.
  static Value ofMoment(Kind kind, const Moment& moment) {
    return {kind, wordOf(moment.seconds),
            moment.nanoseconds | Word{static_cast<std::uint16_t>(moment.offset)} << 32 |
                Word{moment.fractionDigits} << 48 | Word{moment.zulu} << 56};
  }
  static Value ofNode(const Node* node) { return {node == nullptr ? Kind::Absent : Kind::Node, wordOf(node)}; }
  static Value ofList(const List* list) { return {Kind::List, wordOf(list)}; }

  Kind kind() const { return static_cast<Kind>(tag_); }
  // Absent or null.
  bool missing() const { return kind() <= Kind::Null; }
  bool isText() const { return kind() == Kind::Text; }
  bool isNumber() const { return kind() >= Kind::Integer && kind() <= Kind::Double; }
  bool isMoment() const { return kind() >= Kind::Date && kind() <= Kind::DateTime; }
  bool isTrue() const { return kind() == Kind::Boolean && boolean(); }

  std::string_view text() const { return {first<const char*>(), words_[1]}; }
  std::int64_t integer() const { return first<std::int64_t>(); }
  Decimal decimal() const {
    return {static_cast<Int128>(static_cast<std::int64_t>(words_[1])) << 64 | words_[0], static_cast<int>(tag_ >> 32)};
  }
  double real() const { return first<double>(); }
  bool boolean() const { return words_[0] != 0; }
  Moment moment() const {
    const Word rest = words_[1];
    return {integer(), static_cast<std::uint32_t>(rest), static_cast<std::int16_t>(rest >> 32),
            static_cast<std::uint8_t>(rest >> 48), (rest >> 56) != 0};
  }
  // Null unless the kind is Node.
  const Node* node() const { return kind() == Kind::Node ? first<const Node*>() : nullptr; }
  const List* list() const { return first<const List*>(); }

 private:
  // A value is written as it is copied, in one piece of 16 bytes and one of 8. A processor that reads a piece just
  // after it was written in smaller ones must wait until those have reached its cache.
  using Word = std::uint64_t;
  using Words [[gnu::vector_size(16), gnu::aligned(8)]] = Word;

  Value(Kind kind, Word first, Word second = 0, int scale = 0)
      : words_{first, second}, tag_(static_cast<Word>(kind) | static_cast<Word>(scale) << 32) {}

  template <class T>
  static Word wordOf(T field) {
    return std::bit_cast<Word>(field);
  }
  template <class T>
  T first() const {
    return std::bit_cast<T>(Word{words_[0]});
  }

  Words words_;
  Word tag_;  // the kind, and above it a decimal's scale
};

static_assert(sizeof(Value) == 24 && alignof(Value) == 8);

}  // namespace graft::core
