#include <tuple>

#include "api/authoring/data_files.h"
#include "api/authoring/edits.h"
#include "api/format_choice.h"

namespace graft::authoring {
namespace {

using core::Term;
using Values = std::vector<std::optional<std::string>>;

constexpr std::size_t kMostTraced = 6;
constexpr std::size_t kTracedBytes = 120;

std::optional<std::string> shownValue(const core::Value& value) {
  if (value.missing()) return std::nullopt;
  if (const core::Node* node = value.node()) return '<' + std::string(core::nameOf(*node)) + '>';
  return value.kind() == core::Value::Kind::List ? "…" : clipped(core::toText(value), kTracedBytes);
}

// Several terms come of one expression. The highest is what a user means by its value.
int rankOf(const Term& term) {
  if (term.kind == Term::Kind::Call || term.kind == Term::Kind::Invoke || term.kind == Term::Kind::For) return 3;
  if (term.kind == Term::Kind::Read) return 2;
  return term.kind == Term::Kind::Convert || term.shape.isElement() ? 0 : 1;
}

bool contains(Span outer, Span inner) {
  return outer.source == inner.source && outer.begin <= inner.begin && inner.end <= outer.end;
}

// What the terms of one expression were, for one record.
class Recording {
 public:
  void run(const MapEditor& editor, const Trial& trial, const Site& site, Span expression, std::size_t record) {
    const Site* outermost = &site;
    while (outermost->parent != nullptr && outermost->parent->statement != nullptr) outermost = outermost->parent;
    const Span statement = outermost->statement == nullptr ? expression : outermost->statement->span;
    const core::Engine engine(editor.survey().program, true);
    core::RunRequest request = requestFor(engine, editor.sources().folder(), trial);
    core::NullSink nowhere;
    // The other branches have no bearing on this one's values.
    const Element* branch = site.target.elements.size() > 1 ? site.target.elements[1] : nullptr;
    if (branch != nullptr && branch->attribute) branch = nullptr;
    const auto json = core::FormatChoice().choose("json", "");
    request.destinations.push_back({branch, json->writePlan(engine.rootFor(branch)), &nowhere});
    request.previewBytes = kPreviewBytes;
    request.reject = [](const core::Reject&) {};
    using Position = std::tuple<std::uint16_t, std::uint32_t, std::uint32_t>;
    std::map<Position, std::map<const Term*, Values>> records;
    request.tracer = [&](const Term& term, const core::Value& value, const core::Node* node) {
      if (!contains(statement, term.span)) return;
      auto& terms = node == nullptr ? terms_ : records[{node->part, node->line, node->column}];
      if (!contains(expression, term.span)) return;
      if (Values& values = terms[&term]; values.size() < kMostTraced) values.push_back(shownValue(value));
    };
    engine.run(request);
    if (records.empty()) return;
    terms_.merge(std::next(records.begin(), std::min(record, records.size() - 1))->second);
  }

  Values valuesAt(Span span) const {
    const std::pair<const Term* const, Values>* best = nullptr;
    for (const auto& entry : terms_) {
      const Term& term = *entry.first;
      if (term.span.begin != span.begin || term.span.end != span.end) continue;
      if (best == nullptr ||
          std::pair(rankOf(term), term.number) > std::pair(rankOf(*best->first), best->first->number))
        best = &entry;
    }
    return best == nullptr ? Values() : best->second;
  }

 private:
  std::map<const Term*, Values> terms_;
};

TraceNode::Kind kindOf(const Expr& expr) {
  if (expr.kind == Expr::Kind::Null) return TraceNode::Kind::Empty;
  if (expr.kind == Expr::Kind::Path) return TraceNode::Kind::Path;
  if (expr.kind == Expr::Kind::For) return TraceNode::Kind::Loop;
  return expr.kind == Expr::Kind::Call ? TraceNode::Kind::Call : TraceNode::Kind::Literal;
}

TraceNode nodeOf(const Expr& expr, const Recording& recording) {
  TraceNode node{.kind = kindOf(expr), .text = std::string(expr.span.text()), .values = recording.valuesAt(expr.span)};
  if (expr.loop != nullptr) node.function = expr.loop->span.text();
  if (expr.kind == Expr::Kind::Call) node.function = expr.word.text;
  const core::Function* function = core::Registry::builtIn().find(node.function);
  const auto parameterAt = [&](std::size_t index) {
    return function == nullptr ? nullptr : function->parameterAt(index);
  };
  for (const Expr* argument : shownArguments(expr)) {
    const core::Parameter* parameter = parameterAt(argument - expr.arguments.data());
    node.arguments.push_back(nodeOf(*argument, recording));
    if (parameter != nullptr) node.arguments.back().parameter = parameter->name;
  }
  if (const core::Parameter* next = expr.isOperator ? nullptr : parameterAt(expr.arguments.size())) {
    const bool optional = next->optional || expr.arguments.size() >= function->parameters.size();
    node.arguments.push_back({.parameter = next->name, .optional = optional});
  }
  return node;
}

}  // namespace

TraceNode trace(const Subject& map, const Trial& trial, const Spot& spot, std::size_t record) {
  Sources sources(map);
  MapEditor editor(sources);
  // What a `*` implies has no text to trace until it is spelled out.
  if (editor.survey().siteAt(spot) == nullptr && !editor.read(spot).empty()) editor.siteFor(spot);
  const Site* site = editor.survey().siteAt(spot);
  const Expr* expression = site == nullptr ? nullptr : site->expression(spot.field);
  if (expression == nullptr) return {};
  Recording recording;
  try {
    if (editor.survey().mistakes.empty()) recording.run(editor, trial, *site, expression->span, record);
  } catch (const Error& error) {
    // The preview says what is wrong, and the tree is still of use without values.
    if (error.fault == Fault::Cancelled) throw;
  }
  return nodeOf(*expression, recording);
}

}  // namespace graft::authoring
