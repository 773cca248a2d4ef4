#include <algorithm>
#include <map>

#include "api/compiled_map.h"
#include "api/host_functions.h"
#include "diagnostics/fail.h"
#include "jobs/checked_job.h"
#include "syntax/lexer.h"

namespace graft {
namespace core {
namespace {

using ClauseKind = ClauseSyntax::Kind;
using StepKind = StepOfJob::Kind;

bool hasClause(const StepOfJob& step, ClauseKind kind, const std::string* name = nullptr) {
  return std::ranges::any_of(step.clauses, [&](const ClauseSyntax& clause) {
    return clause.kind == kind && (name == nullptr || clause.name.text == *name);
  });
}

class JobChecker {
 public:
  JobChecker(Job::State& job, Library& library, Mistakes& mistakes)
      : job_(job), library_(library), mistakes_(mistakes) {}

  void run() {
    for (const ParamSyntax& param : job_.syntax.params) checkParam(param);
    job_.steps = checkSteps(job_.syntax.steps);
    if (mistakes_.empty()) checkValues(job_.steps, {}, mistakes_);
  }

 private:
  void declare(const Word& variable) {
    if (std::count(variables_.begin(), variables_.end(), variable.text) > 0) {
      mistakes_.add(variable.span, "there is a $" + variable.text + " already");
    }
    variables_.push_back(variable.text);
  }

  void checkParam(const ParamSyntax& param) {
    JobParameter parameter{param.variable.text};
    if (param.type) {
      parameter.type = typeNamed(param.type->text).value_or(Type::None);
      if (parameter.type == Type::None) mistakes_.add(param.type->span, "there is no type `" + param.type->text + "`");
    }
    if (param.value) parameter.fallback = checkValue(*param.value);
    declare(param.variable);
    job_.parameters.push_back(std::move(parameter));
  }

  JobValue checkValue(const Expr& expression) {
    JobValue value{.span = expression.span, .variableCount = variables_.size()};
    if (expression.kind == Expr::Kind::Invalid) return value;
    attemptAt(expression.span, mistakes_,
              [&] { value.formula = std::make_shared<const Formula>(expression, variables_, job_.functions); });
    const SourceText text{{}, std::string(expression.span.text())};
    for (const Token& token : tokenize(text, mistakes_)) {
      const auto found = std::ranges::find(variables_, token.text);
      if (token.kind != Token::Kind::Variable || found == variables_.end()) continue;
      value.variablesNeeded = std::max<std::size_t>(value.variablesNeeded, found - variables_.begin() + 1);
    }
    return value;
  }

  std::vector<JobStep> checkSteps(const std::vector<StepOfJob>& written) {
    std::vector<JobStep> steps;
    steps.reserve(written.size());
    for (const StepOfJob& step : written) steps.push_back(checkStep(step));
    return steps;
  }

  JobStep checkStep(const StepOfJob& written) {
    JobStep step{.kind = written.kind, .span = written.span, .number = job_.stepCount++};
    step.title = written.span.text();
    if (written.kind == StepKind::Run && written.definition) step.title += " " + written.definition->word.text;
    step.identity = step.title + " " + std::to_string(titles_[step.title]++);
    step.validate = written.validate;
    for (const ClauseSyntax& clause : written.clauses) {
      const std::string format(clause.format ? clause.format->span.text() : "");
      step.clauses.push_back({clause.kind, clause.name.text, checkValue(clause.value), format, clause.append});
      if (clause.format) makeFormat(*clause.format, mistakes_);
      if (clause.append || written.kind == StepKind::Move) job_.needsJournal = true;
    }
    if (written.kind == StepKind::Each) {
      declare(written.variable);
      step.body = checkSteps(written.body);
      variables_.pop_back();
    } else if (written.kind != StepKind::Move) {
      checkClauses(written);
      written.kind == StepKind::Run ? checkRun(written, step) : checkConvert(written, step);
    }
    return step;
  }

  void checkClauses(const StepOfJob& step) {
    if (step.whole && !hasClause(step, ClauseKind::From)) {
      mistakes_.add(step.span, "this step reads nothing", "add `from \"FILE\"`");
    }
    if (step.whole && !hasClause(step, ClauseKind::To)) {
      mistakes_.add(step.span, "this step writes nothing", "add `to \"FILE\"`");
    }
    std::map<std::pair<ClauseKind, std::string>, int> counts;
    for (const ClauseSyntax& clause : step.clauses) {
      const bool single = clause.kind == ClauseKind::Param || clause.kind == ClauseKind::Rejects;
      if (++counts[{clause.kind, clause.name.text}] > 1 && single) mistakes_.add(clause.span, "this is given twice");
    }
  }

  void checkConvert(const StepOfJob& written, JobStep& step) {
    step.conversion = {.types = written.types, .loop = written.loop};
    if (!written.definition) return;
    if (const auto source = library_.find(*written.definition, "structure", mistakes_)) {
      library_.structure(source, mistakes_);
      step.conversion.structure = source->name;
    }
  }

  void checkRun(const StepOfJob& written, JobStep& step) {
    const auto source = written.definition ? library_.find(*written.definition, "map", mistakes_) : nullptr;
    if (source) step.map = compile(source, written.span);
    if (!step.map) return;
    const Program& program = step.map->program();
    for (const ClauseSyntax& clause : written.clauses) {
      attemptAt(clause.name.span, mistakes_, [&] { checkName(clause, *step.map); });
    }
    if (!written.whole) return;
    for (const MapParameter& parameter : program.parameters) {
      if (parameter.fallback != nullptr || hasClause(written, ClauseKind::Param, &parameter.name)) continue;
      mistakes_.add(written.span, "the map needs the parameter $" + parameter.name,
                    "add `param $" + parameter.name + " = VALUE`");
    }
    for (const MapLookup& lookup : program.lookups) {
      if (lookup.file || hasClause(written, ClauseKind::Lookup, &lookup.name)) continue;
      mistakes_.add(written.span, "the map needs a file for the lookup $" + lookup.name,
                    "add `lookup $" + lookup.name + " = \"FILE\"`");
    }
  }

  static void checkName(const ClauseSyntax& clause, const Map::State& map) {
    const std::string& name = clause.name.text;
    if (clause.kind == ClauseKind::To) map.branchNamed(name);
    if (clause.kind == ClauseKind::Lookup) map.lookupNamed(name);
    if (clause.kind != ClauseKind::Param) return;
    std::vector<ParameterInfo> declared = parametersOf(map.program());
    for (ParameterInfo& parameter : declared) parameter.required = false;
    checkParameters({{name, {}}}, declared, {});
  }

  // Each map is compiled once, however many steps run it.
  std::shared_ptr<const Map::State> compile(const std::shared_ptr<const SourceText>& source, Span step) {
    std::shared_ptr<const Map::State>& map = maps_[source.get()];
    if (map) return map;
    attemptAt(step, mistakes_, [&] {
      map = std::make_shared<const Map::State>(source, library_, job_.functions);
      job_.warnings.insert(job_.warnings.end(), map->program().warnings.begin(), map->program().warnings.end());
    });
    return map;
  }

  Job::State& job_;
  Library& library_;
  Mistakes& mistakes_;
  std::vector<std::string> variables_;
  std::map<std::string, std::size_t> titles_;
  std::map<const SourceText*, std::shared_ptr<const Map::State>> maps_;
};

}  // namespace
}  // namespace core

Job::State::State(const std::string& path, const std::vector<HostFunction>& hostFunctions,
                  core::DefinitionReader reader)
    : functions(core::registryWith(hostFunctions)) {
  core::Library library(std::move(reader));
  core::Mistakes mistakes;
  source = core::requireSource(library, path, "job");
  syntax = core::parseJob(*source, mistakes);
  core::JobChecker(*this, library, mistakes).run();
  mistakes.raise();
}

}  // namespace graft
