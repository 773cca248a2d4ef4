#include "functions/function.h"

#include <algorithm>

#include "diagnostics/fail.h"
#include "functions/families.h"

namespace graft::core {

const Parameter* Function::parameterAt(std::size_t index) const {
  if (index < parameters.size()) return &parameters[index];
  if (repeated == 0) return nullptr;
  return &parameters[parameters.size() - repeated + (index - parameters.size()) % repeated];
}

std::string Function::signature() const {
  std::string text = name + '(';
  std::string brackets;
  for (const Parameter& parameter : parameters) {
    if (parameter.optional) {
      text += '[';
      brackets += ']';
    }
    text += (&parameter == parameters.data() ? "" : ", ") + parameter.name;
  }
  if (repeated > 0) text += ", ...";
  if (!closing.empty()) text += "[, " + closing + ']';
  return text + brackets + ')';
}

const Registry& Registry::builtIn() {
  static const Registry builtIn = [] {
    Registry registry;
    addComparisonFunctions(registry);
    addLogicFunctions(registry);
    addNumberFunctions(registry);
    addNumberFormatFunctions(registry);
    addTextFunctions(registry);
    addLetterFunctions(registry);
    addRegexFunctions(registry);
    addBase64Functions(registry);
    addDateFunctions(registry);
    addTimeZoneFunctions(registry);
    addConversionFunctions(registry);
    addAggregateFunctions(registry);
    addContextFunctions(registry);
    return registry;
  }();
  return builtIn;
}

void Registry::add(Function function) {
  auto declared = std::make_shared<const Function>(std::move(function));
  if (!byName_.emplace(declared->name, declared.get()).second) {
    failUsage("there is already a function called " + quotedText(declared->name));
  }
  functions_.push_back(std::move(declared));
}

const Function* Registry::find(std::string_view name) const {
  const auto found = byName_.find(name);
  return found == byName_.end() ? nullptr : found->second;
}

Type commonType(Type left, Type right) {
  if (left == right || right == Type::None) return left;
  if (left == Type::None) return right;
  const auto exact = [](Type type) { return type >= Type::Int32 && type <= Type::Decimal; };
  return exact(left) && exact(right) ? std::max(left, right) : Type::Any;
}

}  // namespace graft::core
