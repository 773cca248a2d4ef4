// The values of a job's expressions, and what can be checked of them before any step runs.
#include "api/compiled_map.h"
#include "api/conversion.h"
#include "api/output_plan.h"
#include "jobs/checked_job.h"
#include "jobs/task.h"

namespace graft::core {
namespace {

void placeInJob(Diagnostic& diagnostic, Span span) {
  if (diagnostic.place.line != 0) return;
  Diagnostic placed = diagnosticAt(span, std::move(diagnostic.message), std::move(diagnostic.hint));
  placed.value = std::move(diagnostic.value);
  diagnostic = std::move(placed);
}

void checkClause(const JobStep& step, const Clause& clause, const Variables& known) {
  if (clause.kind == ClauseSyntax::Kind::From || clause.kind == ClauseSyntax::Kind::Lookup) {
    clause.value.all(known);
    return;
  }
  const std::string value = clause.value.one(known);
  if (clause.kind == ClauseSyntax::Kind::To && step.map) {
    planOutput(*step.map, outputOf(clause, value), "jsonl");
  } else if (clause.kind == ClauseSyntax::Kind::To && step.kind == StepOfJob::Kind::Convert) {
    checkConversionOutput(outputOf(clause, value), step.conversion);
  } else if (clause.kind == ClauseSyntax::Kind::Param && step.map) {
    for (const MapParameter& parameter : step.map->program().parameters) {
      if (parameter.name == clause.name && parameter.type > Type::String) parseValue(value, parameter.type);
    }
  }
}

}  // namespace

std::vector<std::string> JobValue::all(Variables variables) const {
  variables.resize(variableCount);
  try {
    return formula->evaluate(variables);
  } catch (const Error& error) {
    std::vector<Diagnostic> diagnostics = error.diagnostics;
    for (Diagnostic& diagnostic : diagnostics) placeInJob(diagnostic, span);
    throw Error(error.fault, std::move(diagnostics));
  }
}

std::string JobValue::one(const Variables& variables) const {
  std::vector<std::string> values = all(variables);
  if (values.size() > 1)
    throw Error(Fault::Definition, diagnosticAt(span, "this has several values, but one is needed"));
  return values.empty() ? "" : std::move(values.front());
}

void attemptAt(Span span, Mistakes& mistakes, Callback<void()> check) {
  try {
    check();
  } catch (const Error& error) {
    for (Diagnostic diagnostic : error.diagnostics) {
      placeInJob(diagnostic, span);
      mistakes.add(std::move(diagnostic));
    }
  }
}

void checkValues(const std::vector<JobStep>& steps, const Variables& known, Mistakes& mistakes) {
  for (const JobStep& step : steps) {
    for (const Clause& clause : step.clauses) {
      if (!clause.value.formula || clause.value.variablesNeeded > known.size()) continue;
      attemptAt(clause.value.span, mistakes, [&] { checkClause(step, clause, known); });
    }
    checkValues(step.body, known, mistakes);
  }
}

}  // namespace graft::core
