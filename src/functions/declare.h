// Declaring a built-in function. Most are a plain C++ function, whose signature gives the parameters' conversions, the
// result's type and the node:
//
//   Text padLeft(Arena& arena, Text value, Integer width, std::optional<Text> fill);
//   family.add<padLeft>({.name = "PadLeft", .summary = "...", .parameters = {"text", "width", "fill"}, .examples =
//   ...});
//
// The Arena is optional, and parameters.h lists the other parameter types. If an argument has no value the body is not
// called: the result is false for a body that returns bool, and otherwise no value.
#pragma once

#include <initializer_list>
#include <tuple>
#include <utility>

#include "functions/parameters.h"

namespace graft::core {

struct Declaration {
  struct Sample {
    const char* expression;
    const char* result;
  };

  const char* name;
  const char* summary;
  // Names beyond the body's parameters are optional further texts of the last, which is compiled.
  std::initializer_list<const char*> parameters;
  std::initializer_list<Sample> examples;
  Type (*type)(Arguments) = nullptr;  // for a body that returns a Value
};

template <Type Result>
Type always(Arguments /*arguments*/) {
  return Result;
}

// A node that can report its usual failure without the cost of an exception, for Try.
class Fallible : public Expression {
 public:
  // Nothing where evaluate would throw. It may still throw.
  virtual std::optional<Value> attempt(Evaluation& evaluation) const = 0;
};

// A node with several values, which the checker never asks for just one.
class Sequence : public Expression {
 public:
  Value evaluate(Evaluation& evaluation) const final;
};

std::vector<const Expression*> expressionsOf(Arguments arguments);

// The node that calls Body. Attempt, if given, has the same parameters and returns nothing where Body would throw.
template <auto Body, auto Attempt, class Result, class... Parameters>
class BodyCall final : public Fallible {
 public:
  static constexpr std::size_t kCount = sizeof...(Parameters);
  static constexpr std::array<Wants, kCount> kWants{ArgumentReader<Parameters>::kWants...};
  static constexpr std::array<bool, kCount> kOptional{ArgumentReader<Parameters>::kOptional...};
  static constexpr Type kType = std::is_same_v<Result, bool>                         ? Type::Boolean
                                : std::is_same_v<Result, Integer>                    ? Type::Int64
                                : std::is_convertible_v<Result, std::optional<Text>> ? Type::String
                                                                                     : Type::Any;

  explicit BodyCall(Arguments arguments) {
    for (std::size_t i = 0; i < arguments.size() && i < kMost; ++i) arguments_[i] = arguments[i].expression;
    const auto prepare = [&](auto&... readers) {
      std::size_t index = 0;
      (readers.prepare(arguments.subspan(std::min(index++, arguments.size()))), ...);
    };
    std::apply(prepare, readers_);
  }
  Value evaluate(Evaluation& evaluation) const override {
    return call<Body, Value>(evaluation, std::index_sequence_for<Parameters...>());
  }
  std::optional<Value> attempt(Evaluation& evaluation) const override {
    if constexpr (std::is_null_pointer_v<decltype(Attempt)>) {
      return static_cast<const Expression&>(*this).evaluate(evaluation);
    } else {
      return call<Attempt, std::optional<Value>>(evaluation, std::index_sequence_for<Parameters...>());
    }
  }

 private:
  static constexpr std::size_t kMost = (ArgumentReader<Parameters>::kArguments + ...);
  static constexpr std::array<bool, kCount + 1> kNeedsValue{ArgumentReader<Parameters>::kNeedsValue..., true};

  static Value valueOf(bool truth) { return Value::ofBoolean(truth); }
  static Value valueOf(Integer number) { return Value::ofInteger(number); }
  static Value valueOf(Text text) { return Value::ofText(text); }
  static Value valueOf(std::optional<Text> text) { return text ? Value::ofText(*text) : Value(); }
  static Value valueOf(const Value& value) { return value; }
  static std::optional<Value> valueOf(const std::optional<Value>& value) { return value; }

  template <auto Callee, class Outcome, std::size_t... Index>
  Outcome call(Evaluation& evaluation, std::index_sequence<Index...> /*indexes*/) const {
    std::array<Value, kMost> values;
    for (std::size_t i = 0; i < kMost && arguments_[i] != nullptr; ++i) {
      // Built in place: copying a value that was just stored piece by piece stalls the processor.
      new (&values[i]) Value(arguments_[i]->evaluate(evaluation));
      if (values[i].missing() && kNeedsValue[i]) return kType == Type::Boolean ? Value::ofBoolean(false) : Value();
    }
    if constexpr (std::is_invocable_v<decltype(Callee), Arena&, Parameters...>) {
      return valueOf(Callee(*evaluation.arena, std::get<Index>(readers_).get(&values[Index])...));
    } else {
      return valueOf(Callee(std::get<Index>(readers_).get(&values[Index])...));
    }
  }

  std::array<const Expression*, kMost> arguments_{};
  std::tuple<ArgumentReader<Parameters>...> readers_;
};

class Family {
 public:
  Family(Registry& registry, const char* name) : registry_(registry), name_(name) {}

  template <auto Body, auto Attempt = nullptr>
  void add(const Declaration& declaration) {
    using Call = std::remove_pointer_t<decltype(callOf<Body, Attempt>(Body))>;
    addBody(declaration, Call::kWants, Call::kOptional, Call::kType, build<Call>);
  }
  // For a function that evaluates its own arguments. Call is an Expression that is constructed from them.
  template <class Call>
  void addNode(Function function) {
    addNode(std::move(function), build<Call>);
  }
  // For one that the checker turns into something else.
  void addDeclaration(Function function);

 private:
  using Build = std::unique_ptr<Expression> (*)(Arguments);

  template <class Call>
  static std::unique_ptr<Expression> build(Arguments arguments) {
    return std::make_unique<Call>(arguments);
  }
  template <auto Body, auto Attempt, class Result, class... Parameters>
  static BodyCall<Body, Attempt, Result, std::remove_cvref_t<Parameters>...>* callOf(Result (*)(Parameters...));
  template <auto Body, auto Attempt, class Result, class... Parameters>
  static BodyCall<Body, Attempt, Result, std::remove_cvref_t<Parameters>...>* callOf(Result (*)(Arena&, Parameters...));

  void addBody(const Declaration& declaration, std::span<const Wants> wants, std::span<const bool> optional, Type type,
               Build build);
  void addNode(Function function, Build build);

  Registry& registry_;
  const char* name_;
};

}  // namespace graft::core
