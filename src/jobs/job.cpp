// Runs a job's steps and loops in order.
#include <algorithm>
#include <chrono>

#include "api/compiled_map.h"
#include "api/host_functions.h"
#include "io/paths.h"
#include "jobs/job_run.h"
#include "jobs/turns_together.h"

namespace graft {
namespace core {
namespace {

using Kind = StepOfJob::Kind;

void runSteps(JobRun& run, const std::vector<JobStep>& steps, Variables& variables);

std::size_t lastNumberIn(const JobStep& step) {
  return step.body.empty() ? step.number : lastNumberIn(step.body.back());
}

const JobStep& firstStepIn(const JobStep& step) { return step.body.empty() ? step : firstStepIn(step.body.front()); }

class EachLoop {
 public:
  EachLoop(JobRun& run, const JobStep& loop, Variables& variables) : run_(run), loop_(loop), variables_(variables) {}

  void run() {
    findFiles();
    // The number grows while all goes well, so that little work is wasted on a loop whose turns depend on each other.
    constexpr std::size_t kMostTurns = 512;
    std::size_t together = 0;
    for (std::size_t next = 0; next < files_.size();) {
      run_.throwIfCancelled();
      const auto values = std::span(files_).subspan(next, std::min(together, files_.size() - next));
      const auto finished = [&](std::size_t turn) { run_.journal.noteTurn(turnFor(values[turn])); };
      const std::size_t done = values.empty() ? 0 : runTurnsTogether(run_, loop_, variables_, values, finished);
      next += done;
      if (done > 0 && done == values.size()) {
        together = std::min(2 * together, kMostTurns);
      } else {
        runAlone(files_[next++]);
        together = std::max<std::size_t>(done, 2);
      }
    }
  }

 private:
  std::string turnFor(const std::string& file) const { return loop_.identity + '\n' + scope_ + file; }

  void findFiles() {
    const Task task = run_.taskFor(loop_, variables_);
    const std::vector<std::string> patterns = loop_.clauses.front().value.all(variables_);
    scope_ = task.scope;
    for (std::size_t i = 0; i < patterns.size(); ++i) {
      const FileSet& set = task.inputs[i].set;
      // A turn that was stopped after it had moved its file is taken up again.
      for (const auto& [origin, move] : run_.journal.moves()) {
        if (move.step < loop_.number || move.step > lastNumberIn(loop_) || !set.covers(origin)) continue;
        std::string file = run_.paths.asWritten(origin, patterns[i]);
        if (run_.journal.hasFinishedTurn(turnFor(file)) || stampOf(origin)) continue;
        if (!run_.journal.whereabouts(origin).empty()) files_.push_back(std::move(file));
      }
      for (const std::string& file : set.files()) files_.push_back(run_.paths.asWritten(file, patterns[i]));
      if (const std::string missing = missingStart(run_.paths.file(patterns[i])); !missing.empty()) {
        run_.warn(firstStepIn(loop_),
                  {.message = "`each` finds no files, as " + missing + " does not exist", .warning = true});
      }
    }
  }

  void runAlone(const std::string& file) {
    variables_.push_back(file);
    runSteps(run_, loop_.body, variables_);
    variables_.pop_back();
    run_.journal.noteTurn(turnFor(file));
  }

  JobRun& run_;
  const JobStep& loop_;
  Variables& variables_;
  std::string scope_;
  std::vector<std::string> files_;
};

void runSteps(JobRun& run, const std::vector<JobStep>& steps, Variables& variables) {
  for (const JobStep& step : steps) {
    run.throwIfCancelled();
    try {
      if (step.kind == Kind::Each) {
        EachLoop(run, step, variables).run();
      } else if (step.kind == Kind::Move) {
        run.move(run.taskFor(step, variables));
      } else {
        run.carryOut(run.taskFor(step, variables));
      }
    } catch (Error& error) {
      for (Diagnostic& diagnostic : error.diagnostics) {
        if (diagnostic.statement.line == 0 && diagnostic.sourceLine.empty()) diagnostic.statement = step.span.place();
      }
      throw;
    }
  }
}

Variables parameterValues(const Job::State& job, const Parameters& given) {
  Variables values;
  Mistakes mistakes;
  for (const JobParameter& parameter : job.parameters) {
    const auto found = given.find(parameter.name);
    const bool byDefault = found == given.end() && parameter.fallback;
    const std::string& value =
        values.emplace_back(byDefault ? parameter.fallback->one(values) : given.at(parameter.name));
    if (parameter.type <= Type::String) continue;
    attemptAt(job.syntax.params[values.size() - 1].span, mistakes, [&] { parseValue(value, parameter.type); });
  }
  if (mistakes.empty()) checkValues(job.steps, values, mistakes);
  mistakes.raise();
  return values;
}

// What tells runs on different inboxes apart: where the first step looks for its files.
std::string workOf(const Job::State& job, const Variables& parameters) {
  std::string work;
  for (const TaskInput& input :
       makeTask(job.steps.front(), parameters, parameters.size(), JobPaths(absolutePath(job.source->name))).inputs) {
    work += input.set.path + '\n';
  }
  return work;
}

void collectReports(const std::vector<JobStep>& steps, JobRun& run, JobReport& report) {
  for (const JobStep& step : steps) {
    collectReports(step.body, run, report);
    if (step.kind == Kind::Each) continue;
    StepReport& added = report.steps.emplace_back(std::move(run.reports[step.number]));
    added.place = step.span.place();
    added.step = step.title;
  }
}

}  // namespace
}  // namespace core

Job Job::fromFile(const std::string& path, const std::vector<HostFunction>& functions) {
  return Job(std::make_shared<const State>(path, functions));
}

std::vector<ParameterInfo> Job::parameters() const {
  std::vector<ParameterInfo> parameters;
  parameters.reserve(state_->parameters.size());
  for (const core::JobParameter& parameter : state_->parameters) {
    parameters.push_back({parameter.name, core::publicType(parameter.type), !parameter.fallback});
  }
  return parameters;
}

const std::vector<Diagnostic>& Job::warnings() const { return state_->warnings; }

JobReport Job::run(const JobOptions& options) const {
  const auto start = std::chrono::steady_clock::now();
  const std::string& path = state_->source->name;
  core::checkParameters(options.parameters, parameters(), path);
  core::Variables variables = core::parameterValues(*state_, options.parameters);
  core::Journal journal =
      state_->needsJournal ? core::Journal(core::journalPath(path, core::workOf(*state_, variables))) : core::Journal();
  JobReport report;
  {  // Its spare copies go before the journal, which leads the next run to any that are left.
    core::JobRun run(*state_, options, journal);
    core::runSteps(run, state_->steps, variables);
    core::collectReports(state_->steps, run, report);
  }
  journal.clear();
  report.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return report;
}

}  // namespace graft
