#include "functions/declare.h"

namespace graft::core {

Value Sequence::evaluate(Evaluation& evaluation) const {
  Value first;
  each(evaluation, [&](const Value& value) {
    first = value;
    return false;
  });
  return first;
}

std::vector<const Expression*> expressionsOf(Arguments arguments) {
  std::vector<const Expression*> expressions;
  for (const Argument& argument : arguments) expressions.push_back(argument.expression);
  return expressions;
}

void Family::addDeclaration(Function function) {
  function.family = name_;
  registry_.add(std::move(function));
}

void Family::addNode(Function function, Build build) {
  function.build = build;
  addDeclaration(std::move(function));
}

void Family::addBody(const Declaration& declaration, std::span<const Wants> wants, std::span<const bool> optional,
                     Type type, Build build) {
  Function function{.name = declaration.name, .summary = declaration.summary};
  function.parameters.reserve(declaration.parameters.size());
  for (const char* name : declaration.parameters) {
    const std::size_t index = function.parameters.size();
    const bool further = index >= wants.size();
    function.parameters.push_back({name, further ? Wants::Text : wants[index], further || optional[index]});
  }
  function.examples.reserve(declaration.examples.size());
  for (const Declaration::Sample& sample : declaration.examples)
    function.examples.push_back({sample.expression, sample.result});
  function.check = [type, typeOf = declaration.type, build](Arguments arguments) {
    build(arguments);  // compiles the constant patterns, and so reports their mistakes
    return typeOf != nullptr ? typeOf(arguments) : type;
  };
  addNode(std::move(function), build);
}

}  // namespace graft::core
