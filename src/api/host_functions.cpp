#include "api/host_functions.h"

#include "diagnostics/fail.h"
#include "io/decoding.h"
#include "values/convert.h"

namespace graft::core {
namespace {

static_assert(static_cast<int>(ValueType::String) == static_cast<int>(Type::String) &&
              static_cast<int>(ValueType::DateTime) == static_cast<int>(Type::DateTime));

Type engineType(ValueType type) { return static_cast<Type>(type); }

Scalar toScalar(const Value& value) {
  if (value.missing()) return {};
  if (value.kind() == Value::Kind::Integer) return value.integer();
  if (value.kind() == Value::Kind::Double) return value.real();
  if (value.kind() == Value::Kind::Boolean) return value.boolean();
  return toText(value);
}

Value toValue(const Scalar& scalar, Arena& arena) {
  if (const auto* integer = std::get_if<std::int64_t>(&scalar)) return Value::ofInteger(*integer);
  if (const auto* real = std::get_if<double>(&scalar)) return Value::ofDouble(*real);
  if (const auto* truth = std::get_if<bool>(&scalar)) return Value::ofBoolean(*truth);
  const auto* text = std::get_if<std::string>(&scalar);
  if (text == nullptr) return {};
  if (findInvalidUtf8(*text) != std::string_view::npos) failData("a host function gave text that is not UTF-8");
  return Value::ofText(arena.copy(*text));
}

class HostCall : public Expression {
 public:
  HostCall(std::shared_ptr<const HostFunction> function, std::span<const Argument> arguments)
      : function_(std::move(function)) {
    for (const Argument& argument : arguments) arguments_.push_back(argument.expression);
  }

  Value evaluate(Evaluation& evaluation) const override {
    Arena& arena = *evaluation.arena;
    std::vector<Scalar> values;
    values.reserve(arguments_.size());
    for (std::size_t i = 0; i < arguments_.size(); ++i) {
      const Type type = engineType(function_->parameters[i]);
      values.push_back(toScalar(convertValue(arguments_[i]->evaluate(evaluation), type, arena)));
    }
    return convertValue(toValue(call(values), arena), engineType(function_->result), arena);
  }

 private:
  Scalar call(const std::vector<Scalar>& values) const {
    try {
      return function_->call(values);
    } catch (const Error&) {
      throw;
    } catch (const std::bad_alloc&) {
      throw;
    } catch (const std::exception& error) {
      failData(function_->name + " failed: " + error.what());
    }
  }

  std::shared_ptr<const HostFunction> function_;
  std::vector<const Expression*> arguments_;
};

Function declare(const HostFunction& host) {
  if (!host.call) failUsage("the host function " + host.name + " has nothing to call");
  const auto refuseContainer = [&host](ValueType type) {
    if (type == ValueType::Container) failUsage("the host function " + host.name + " can take and give only values");
  };
  refuseContainer(host.result);
  Function function{.name = host.name, .family = "host", .summary = host.summary};
  for (const ValueType type : host.parameters) {
    refuseContainer(type);
    function.parameters.push_back({std::string(typeName(engineType(type)))});
  }
  function.check = [result = engineType(host.result)](std::span<const Argument>) { return result; };
  function.build = [shared = std::make_shared<const HostFunction>(host)](std::span<const Argument> arguments) {
    return std::make_unique<HostCall>(shared, arguments);
  };
  return function;
}

}  // namespace

ValueType publicType(Type type) { return static_cast<ValueType>(type); }

Registry registryWith(const std::vector<HostFunction>& functions) {
  Registry registry = Registry::builtIn();
  for (const HostFunction& function : functions) registry.add(declare(function));
  return registry;
}

}  // namespace graft::core
