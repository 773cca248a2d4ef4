// Short ways to make values and to see what went wrong.
#pragma once

#include <cstdint>
#include <random>
#include <string>

#include "graft/errors.h"
#include "values/convert.h"

namespace graft::core::testing {

inline Value decimalValue(std::string_view text) { return parseValue(text, Type::Decimal); }
inline Value momentValue(std::string_view text) { return toMoment(Value::ofText(text)); }

inline std::string written(const Value& value, const Spelling& spelling) {
  Buffer out;
  appendValue(out, value, spelling);
  return std::string(out.view());
}

// What the action throws, with its hint.
template <class Action>
std::string errorOf(Action action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}
  std::uint64_t bits() { return engine_(); }
  // From 0 to `most`.
  int upTo(int most) { return static_cast<int>(engine_() % (most + 1)); }

 private:
  std::mt19937_64 engine_;
};

}  // namespace graft::core::testing
