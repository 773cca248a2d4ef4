// Functions of where the map is: the loop, the element and its file.

#include <format>

#include "diagnostics/fail.h"
#include "diagnostics/limits.h"
#include "functions/declare.h"
#include "functions/families.h"
#include "structures/node.h"

namespace graft::core {
namespace {

template <Value (*Property)(const Node&)>
class OfElement final : public Expression {
 public:
  explicit OfElement(Arguments arguments) : element_(arguments.empty() ? nullptr : arguments[0].expression) {}
  Value evaluate(Evaluation& evaluation) const override {
    const Node* node = element_ == nullptr ? nullptr : element_->evaluate(evaluation).node();
    return node == nullptr ? Value() : Property(*node);
  }

 private:
  const Expression* element_;
};

Value name(const Node& node) { return Value::ofText(nameOf(node)); }
Value sourceFile(const Node& node) { return Value::ofText(documentOf(node).name); }
Value sourceLine(const Node& node) {
  return node.line == 0 ? Value() : Value::ofInteger(node.line + documentOf(node).lineShift);
}

Text fileStem(Text path) {
  path.remove_prefix(path.find_last_of("/\\") + 1);
  if (path.size() > 3 && path.ends_with(".gz")) path.remove_suffix(3);
  const std::size_t dot = path.rfind('.');
  return dot == 0 ? path : path.substr(0, dot);
}

class Range final : public Sequence {
 public:
  explicit Range(Arguments arguments) : arguments_(expressionsOf(arguments)) {}
  bool each(Evaluation& evaluation, ValueVisitor visit) const override {
    const Value from = arguments_[0]->evaluate(evaluation);
    const Value to = arguments_[1]->evaluate(evaluation);
    const Value by = arguments_.size() > 2 ? arguments_[2]->evaluate(evaluation) : Value::ofInteger(1);
    if (from.missing() || to.missing() || by.missing()) return true;
    const Integer step = by.integer();
    if (step == 0) failData("the step of a Range cannot be 0");
    const Int128 span = Int128{to.integer()} - from.integer();
    const Int128 count = span != 0 && (span < 0) != (step < 0) ? 0 : span / step + 1;
    if (count > static_cast<Int128>(limits::kRangeItems)) {
      failData(std::format("Range({}, {}) is past the limit of {} numbers", from.integer(), to.integer(),
                           limits::kRangeItems));
    }
    for (Int128 i = 0; i < count; ++i) {
      if (!visit(Value::ofInteger(static_cast<Integer>(from.integer() + i * step)))) return false;
    }
    return true;
  }

 private:
  std::vector<const Expression*> arguments_;
};

}  // namespace

void addContextFunctions(Registry& registry) {
  Family family(registry, "context");
  const Parameter element{.name = "element", .wants = Wants::Element, .optional = true};
  family.addDeclaration({
      .name = "LoopIndex",
      .summary = "The number of the current item in the nearest loop, from 1, after filtering and sorting.",
      .examples = {{R"(LoopIndex() & ": " & . for Split("b,a", ",") sort by .)", "1: a\n2: b"}},
      .check = always<Type::Int64>,
  });
  family.addNode<OfElement<name>>({
      .name = "Name",
      .summary = "The name of an input element, or of the current one, without its prefix. For an element `*`, "
                 "`Name(.)` is its name in the document.",
      .parameters = {element},
      .check = always<Type::String>,
  });
  family.addNode<OfElement<sourceFile>>({
      .name = "SourceFile",
      .summary = "The path of the file that holds an input element, or the current one: `FileStem(SourceFile())`.",
      .parameters = {element},
      .check = always<Type::String>,
  });
  family.addNode<OfElement<sourceLine>>({
      .name = "SourceLine",
      .summary = "The line on which an input element, or the current one, starts. In a workbook, its row.",
      .parameters = {element},
      .check = always<Type::Int64>,
  });
  family.add<fileStem>({
      .name = "FileStem",
      .summary = "A file's name without its folders, its extension and a final `.gz`.",
      .parameters = {"path"},
      .examples = {{R"(FileStem("in/orders.2024.xml"))", "orders.2024"}, {R"(FileStem("sales.csv.gz"))", "sales"}},
  });
  family.addNode<Range>({
      .name = "Range",
      .summary = "The integers from the first to the last, both included, in steps of 1 or `step`.",
      .parameters = {{"from", Wants::Integer}, {"to", Wants::Integer}, {"step", Wants::Integer, true}},
      .examples = {{"Range(1, 3)", "1\n2\n3"}, {R"(Join(Range(10, 0, -5), " "))", "10 5 0"}},
      .givesSeveral = true,
      .check = always<Type::Int64>,
  });
}

}  // namespace graft::core
