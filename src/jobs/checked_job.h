// A job whose maps are compiled and whose expressions are ready to evaluate. It is immutable.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "graft/graft.h"
#include "jobs/job_syntax.h"
#include "runtime/run.h"
#include "values/callback.h"

namespace graft {
namespace core {

// The values of the job's parameters, then of the loops around a step, from the outermost.
using Variables = std::vector<std::string>;

struct JobValue {
  Span span;
  std::shared_ptr<const Formula> formula;
  std::size_t variableCount = 0;    // in scope
  std::size_t variablesNeeded = 0;  // it reads none past these

  // Errors are placed at the expression.
  std::vector<std::string> all(Variables variables) const;
  std::string one(const Variables& variables) const;
};

struct Clause {
  ClauseSyntax::Kind kind = ClauseSyntax::Kind::From;
  std::string name;
  JobValue value;
  std::string format;
  bool append = false;
};

struct JobStep {
  StepOfJob::Kind kind = StepOfJob::Kind::Run;
  Span span;
  std::size_t number = 0;  // among all the job's steps, in the file's order
  std::string title;       // "run customers"
  // Tells it from the other steps, and survives most edits of the job: its title, and how many before it have that.
  std::string identity;
  std::shared_ptr<const Map::State> map;  // null for a conversion
  graft::ConvertOptions conversion;
  bool validate = false;
  std::vector<Clause> clauses;
  std::vector<JobStep> body;
};

struct JobParameter {
  std::string name;
  Type type = Type::String;
  std::optional<JobValue> fallback;
};

// Runs `check`, and adds what it throws to the mistakes, at `span` unless it has a line of its own.
void attemptAt(Span span, Mistakes& mistakes, Callback<void()> check);

// Adds the mistakes that show when the first variables have these values. Clauses that need more are passed over.
void checkValues(const std::vector<JobStep>& steps, const Variables& known, Mistakes& mistakes);

}  // namespace core

struct Job::State {
  // Throws every mistake in the job and its maps.
  State(const std::string& path, const std::vector<HostFunction>& hostFunctions,
        core::DefinitionReader reader = core::readDefinitionFile);

  std::shared_ptr<const core::SourceText> source;
  core::Registry functions;
  core::JobSyntax syntax;
  std::vector<core::JobParameter> parameters;
  std::vector<core::JobStep> steps;
  std::vector<Diagnostic> warnings;
  std::size_t stepCount = 0;
  bool needsJournal = false;  // it appends or moves, so that to run a step again would not be harmless
};

}  // namespace graft
