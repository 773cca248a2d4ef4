// One value while a map runs. It is 24 bytes, trivially copied, and owns nothing: text is a view into the batch,
// an arena or the map.
#pragma once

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

  Value() : wide_{} {}
  static Value null() { return Value(Kind::Null); }
  static Value ofText(std::string_view text) {
    Value value(Kind::Text);
    value.text_ = {text.data(), text.size()};
    return value;
  }
  static Value ofInteger(std::int64_t number) {
    Value value(Kind::Integer);
    value.integer_ = number;
    return value;
  }
  static Value ofDecimal(Decimal number) {
    Value value(Kind::Decimal);
    value.wide_ = {static_cast<std::uint64_t>(number.units), static_cast<std::int64_t>(number.units >> 64)};
    value.scale_ = number.scale;
    return value;
  }
  static Value ofDouble(double number) {
    Value value(Kind::Double);
    value.double_ = number;
    return value;
  }
  static Value ofBoolean(bool truth) {
    Value value(Kind::Boolean);
    value.integer_ = truth ? 1 : 0;
    return value;
  }
  // `kind` is Date, Time or DateTime.
  static Value ofMoment(Kind kind, const Moment& moment) {
    Value value(kind);
    value.moment_ = moment;
    return value;
  }
  static Value ofNode(const Node* node) {
    Value value(node == nullptr ? Kind::Absent : Kind::Node);
    value.node_ = node;
    return value;
  }
  static Value ofList(const List* list) {
    Value value(Kind::List);
    value.list_ = list;
    return value;
  }

  Kind kind() const { return kind_; }
  // Absent or null.
  bool missing() const { return kind_ <= Kind::Null; }
  bool isText() const { return kind_ == Kind::Text; }
  bool isNumber() const { return kind_ >= Kind::Integer && kind_ <= Kind::Double; }
  bool isMoment() const { return kind_ >= Kind::Date && kind_ <= Kind::DateTime; }
  bool isTrue() const { return kind_ == Kind::Boolean && integer_ != 0; }

  std::string_view text() const { return {text_.data, text_.size}; }
  std::int64_t integer() const { return integer_; }
  Decimal decimal() const { return {static_cast<Int128>(wide_.high) << 64 | wide_.low, scale_}; }
  double real() const { return double_; }
  bool boolean() const { return integer_ != 0; }
  const Moment& moment() const { return moment_; }
  // Null unless the kind is Node.
  const Node* node() const { return kind_ == Kind::Node ? node_ : nullptr; }
  const List* list() const { return list_; }

 private:
  struct TextView {
    const char* data;
    std::size_t size;
  };
  struct Wide {
    std::uint64_t low;
    std::int64_t high;
  };
  explicit Value(Kind kind) : kind_(kind) {}

  union {
    Wide wide_{};
    TextView text_;
    std::int64_t integer_;
    double double_;
    Moment moment_;
    const Node* node_;
    const List* list_;
  };
  Kind kind_ = Kind::Absent;
  std::int32_t scale_ = 0;
};

}  // namespace graft::core
