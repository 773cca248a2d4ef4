// What is known of a function: the one declaration that the checker, the evaluator, the reference, the editor's palette
// and the tests of the examples all read.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "functions/expression.h"

namespace graft::core {

// What the checker makes of an argument before the function sees it. Absent and null pass through every conversion.
enum class Wants : std::uint8_t {
  Anything,  // a value of whatever type it has
  Text,
  Integer,
  Number,  // toNumber
  Boolean,
  Moment,  // toMoment
  // An input element is not read for its value: the function gets Kind::Node, or absent. Other values come as they are.
  Element,
  // As Anything, but a container, which has no value, comes as true if it is there and as null if it is nil.
  Presence,
};

struct Parameter {
  std::string name;
  Wants wants = Wants::Anything;
  bool optional = false;  // may be left out, with all after it
  bool several = false;   // takes an expression with any number of values, through Expression::each
};

struct Example {
  std::string expression;
  std::string result;  // as `graft eval` prints it: one line for each value
};

struct Argument {
  const Expression* expression = nullptr;  // converted as its parameter wants; outlives the call's node
  Type type = Type::Any;                   // after that conversion
  std::optional<Value> constant;           // if it is a literal, for patterns to be compiled once
};

// Folds values in input order. It copies whatever it keeps: they may be gone by the next call.
class Accumulator {
 public:
  virtual ~Accumulator() = default;
  // Returns false once no further value can change the result.
  virtual bool add(const Value& value) = 0;
  virtual Value result(Arena& arena) const = 0;
};

struct Function {
  std::string name;
  std::string family;  // logic, number, text, date, conversion, aggregate, context, or host
  std::string summary;
  std::vector<Parameter> parameters;
  // After the last parameter, arguments may go on without end, taking the last `repeated` parameters in turn.
  std::size_t repeated = 0;
  std::string closing;  // what a last argument is called that stands alone after the repeated ones: "else"
  std::vector<Example> examples;
  bool givesSeveral = false;

  // The type of the result, from the arguments' (without their expressions). Throws a definition Error with no place
  // for what the parameters cannot say, such as a bad constant pattern or a wrong count.
  std::function<Type(std::span<const Argument>)> check;
  // The node for one call. Empty for the functions that the checker turns into something else: Constant, Distinct and
  // LoopIndex.
  std::function<std::unique_ptr<Expression>(std::span<const Argument>)> build;
  // Aggregates also have this, for a first argument that is streamed. It gets the values of the other arguments.
  std::function<std::unique_ptr<Accumulator>(std::span<const Value>)> accumulate;

  // The parameter that takes argument `index`, or null if there are too many.
  const Parameter* parameterAt(std::size_t index) const;
  // "PadLeft(value, width[, fill])"
  std::string signature() const;
};

// Copies are independent, and share the declarations.
class Registry {
 public:
  static const Registry& builtIn();
  // Throws a definition Error if the name is taken.
  void add(Function function);
  const Function* find(std::string_view name) const;
  // In the order of their declaration, family by family.
  const std::vector<std::shared_ptr<const Function>>& all() const { return functions_; }

 private:
  std::vector<std::shared_ptr<const Function>> functions_;
  std::map<std::string_view, const Function*> byName_;
};

// The type of a value that is one or the other: the wider of two exact numbers, the other if one is None, else Any.
Type commonType(Type left, Type right);

}  // namespace graft::core
