#include "runtime/code.h"
#include "runtime/run.h"

namespace graft::core {

struct Formula::State {
  explicit State(std::shared_ptr<const Program> checked) : program(std::move(checked)), code(*program, false) {}

  std::shared_ptr<const Program> program;
  Code code;
};

Formula::Formula(const Expr& expression, const std::vector<std::string>& variables, const Registry& functions) {
  Mistakes mistakes;
  std::shared_ptr<const Program> program = checkFormula(expression, variables, functions, mistakes);
  mistakes.raise();
  state_ = std::make_unique<State>(std::move(program));
}

Formula::~Formula() = default;

std::vector<std::string> Formula::evaluate(const std::vector<std::string>& values) const {
  RunData data;
  data.now = currentInstant();
  for (const std::string& value : values) data.parameters.push_back(Value::ofText(value));
  Arena arena;
  Context context = state_->code.makeContext(data, arena);
  std::vector<std::string> texts;
  state_->code[state_->program->root.value].each(context, [&](const Value& value) {
    texts.push_back(toText(value));
    return true;
  });
  return texts;
}

}  // namespace graft::core
