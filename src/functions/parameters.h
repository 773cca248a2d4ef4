// The C++ types that a function's body may take, and how each is made of an argument.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

#include "functions/function.h"

namespace graft::core {

using Arguments = std::span<const Argument>;

using Text = std::string_view;
using Integer = std::int64_t;
// An integer, a decimal or a double.
struct Number : Value {};
// A date, a time or a datetime.
struct When : Value {};
// The body is called even if this argument has no value.
template <Wants Conversion>
struct Maybe : Value {};
// Also: bool; Value, for any type; std::optional<T> for an argument that may be left out; and `const T&` (or `const
// T*`, if it may be left out) for something that is compiled from text. Such a T is made of T::kTexts arguments, of
// which those left out are empty, and its constructor throws a definition Error.

// What every reader has: `values` are those of the call's arguments, from its own on.
template <Wants Conversion>
struct PlainReader {
  static constexpr Wants kWants = Conversion;
  static constexpr std::size_t kArguments = 1;
  static constexpr bool kOptional = false;
  static constexpr bool kNeedsValue = true;
  void prepare(Arguments /*arguments*/) {}
};

template <class T>
struct ArgumentReader;

template <>
struct ArgumentReader<Text> : PlainReader<Wants::Text> {
  Text get(const Value* values) const { return values->text(); }
};
template <>
struct ArgumentReader<Integer> : PlainReader<Wants::Integer> {
  Integer get(const Value* values) const { return values->integer(); }
};
template <>
struct ArgumentReader<Value> : PlainReader<Wants::Anything> {
  const Value& get(const Value* values) const { return *values; }
};
template <>
struct ArgumentReader<Number> : PlainReader<Wants::Number> {
  Number get(const Value* values) const { return {*values}; }
};
template <>
struct ArgumentReader<When> : PlainReader<Wants::Moment> {
  When get(const Value* values) const { return {*values}; }
};
template <Wants Conversion>
struct ArgumentReader<Maybe<Conversion>> : PlainReader<Conversion> {
  static constexpr bool kNeedsValue = false;
  Maybe<Conversion> get(const Value* values) const { return {*values}; }
};
template <class T>
struct ArgumentReader<std::optional<T>> : ArgumentReader<T> {
  static constexpr bool kOptional = true;
  std::optional<T> get(const Value* values) const {
    if (values->missing()) return std::nullopt;
    return ArgumentReader<T>::get(values);
  }
};

// One thread's recently compiled things of one type, by their texts. What it gives stays valid for hundreds of calls.
class CompiledCache {
 public:
  using Compile = std::shared_ptr<const void> (*)(const Value* texts);

  CompiledCache();
  ~CompiledCache();
  // The texts come from data, so a mistake in them is a data Error.
  const void* find(std::span<const Value> texts, Compile compile);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

template <class T>
  requires(T::kTexts > 0)
struct ArgumentReader<T> : PlainReader<Wants::Text> {
  static constexpr std::size_t kArguments = T::kTexts;

  void prepare(Arguments arguments) {  // NOLINT(bugprone-derived-method-shadowing-base-method): chosen by type
    std::array<Value, T::kTexts> texts;
    for (std::size_t i = 0; i < texts.size() && i < arguments.size(); ++i) {
      texts[i] = arguments[i].constant.value_or(Value());
      if (!texts[i].isText()) return;
    }
    if (!arguments.empty()) constant_ = compile(texts.data());
  }
  const T& get(const Value* values) const {
    if (constant_) return *static_cast<const T*>(constant_.get());
    thread_local CompiledCache cache;
    return *static_cast<const T*>(cache.find({values, T::kTexts}, compile));
  }

 private:
  static std::shared_ptr<const void> compile(const Value* texts) {
    if constexpr (T::kTexts == 1) {
      return std::make_shared<const T>(texts[0].text());
    } else {
      return std::make_shared<const T>(texts[0].text(), texts[1].isText() ? texts[1].text() : Text());
    }
  }

  std::shared_ptr<const void> constant_;
};
template <class T>
struct ArgumentReader<const T*> : ArgumentReader<T> {
  static constexpr bool kOptional = true;
  const T* get(const Value* values) const { return values->missing() ? nullptr : &ArgumentReader<T>::get(values); }
};

// The text of the argument at `index`, if it is a literal.
inline std::optional<Text> constantText(Arguments arguments, std::size_t index) {
  const Value value = index < arguments.size() ? arguments[index].constant.value_or(Value()) : Value();
  if (!value.isText()) return std::nullopt;
  return value.text();
}

}  // namespace graft::core
