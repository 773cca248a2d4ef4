#include "jobs/turns_together.h"

#include <algorithm>
#include <deque>

#include "diagnostics/fail.h"
#include "io/pipeline.h"
#include "jobs/job_store.h"
#include "jobs/moving.h"

namespace graft::core {
namespace {

// A larger file has enough batches of its own to keep the threads busy.
constexpr std::size_t kMostInputBytes = std::size_t{256} << 10;
constexpr std::size_t kMostOutputBytes = std::size_t{1} << 20;

class MemoryStore : public FileStore {
 public:
  struct File : Sink {
    void write(std::string_view added) override {
      const std::size_t inAll = *total += added.size();
      if (inAll > kMostOutputBytes) failUsage("the output is too large to rehearse");
      bytes += added;
    }

    std::string path;
    std::shared_ptr<const WritePlan> appendedBy;
    std::string bytes;
    std::size_t* total = nullptr;
  };

  Sink& create(const std::string& path) override { return append(path, nullptr); }
  Sink& createInSeries(const std::string& path) override { return append(path, nullptr); }
  Sink& append(const std::string& path, std::shared_ptr<const WritePlan> plan) override {
    File& file = files.emplace_back();
    file.path = path;
    file.appendedBy = std::move(plan);
    file.total = &total_;
    return file;
  }

  std::deque<File> files;

 private:
  std::size_t total_ = 0;
};

using Identity = std::pair<dev_t, ino_t>;

struct RehearsedStep {
  Task task;
  std::vector<Identity> reads;  // for a move: its file
  std::vector<std::string> keys;
  std::shared_ptr<const Map::State> map;
  MemoryStore store;
  Report report;
};

using Turn = std::deque<RehearsedStep>;

bool notePlainFiles(const std::vector<TaskInput>& inputs, std::uint64_t mostBytes, RehearsedStep& step) {
  for (const TaskInput& input : inputs) {
    const std::optional<FileStamp> stamp = stampOf(input.set.path);
    if (!stamp || !stamp->regular || stamp->size > mostBytes) return false;
    step.reads.push_back(stamp->identity);
  }
  return true;
}

// It changes nothing, so any thread may call it. False if the step must be run by itself.
bool rehearse(const JobRun& run, RehearsedStep& step) {
  Task& task = step.task;
  const bool moves = task.step->kind == StepOfJob::Kind::Move;
  if (!notePlainFiles(task.inputs, moves ? UINT64_MAX : kMostInputBytes, step)) return false;
  if (moves) return !stampOf(destinationOf(task.inputs.front().set.path, task.outputs.front().name));
  for (const std::vector<TaskInput>& lookup : task.lookups) {
    if (!notePlainFiles(lookup, UINT64_MAX, step)) return false;
  }
  if (!run.reuseLookups(task) || !run.continueRejects(task)) return false;
  std::vector<TaskFile> files;
  files.reserve(task.inputs.size());
  for (const TaskInput& input : task.inputs) files.push_back({input.set.path, input.set.path, input.format});
  const std::vector<std::string> targets = appendedPaths(task);
  if (run.journal.active() && !targets.empty()) step.keys = keysOf(task, files);
  for (const std::string& target : targets) {
    const std::string absolute = absolutePath(target);
    for (const std::string& key : step.keys) {
      if (run.journal.hasAppended(absolute, key) || run.journal.hasLostTrackOf(absolute, key)) return false;
    }
  }
  task.options.settings.threads = 1;
  step.report = runTask(task, files, step.store, step.map);
  return true;
}

bool rehearse(const JobRun& run, const JobStep& loop, const Variables& variables, Turn& turn) {
  try {
    for (const JobStep& step : loop.body) {
      turn.emplace_back().task = run.taskFor(step, variables);
      if (!rehearse(run, turn.back())) return false;
    }
  } catch (const Error&) {
    return false;  // it is met again, and reported, when the turn runs by itself
  }
  return true;
}

// Finds the first step that would have seen, or undone, what an earlier one changes.
class Changes {
 public:
  bool admit(const RehearsedStep& step) {
    for (const Identity& file : step.reads) {
      if (changed_.contains(file)) return false;
    }
    const Task& task = step.task;
    if (task.step->kind == StepOfJob::Kind::Move) {
      changed_.insert(step.reads.front());
      return admitPath(destinationOf(task.inputs.front().set.path, task.outputs.front().name), {});
    }
    return std::ranges::all_of(step.store.files, [&](const MemoryStore::File& file) {
      if (!file.appendedBy) return admitPath(file.path, {});
      // One clause of one step, so that the format's options are the same.
      const auto clause =
          std::ranges::find_if(task.outputs, [&file](const Output& output) { return output.name == file.path; });
      const std::string kind = task.step->identity + '\n' + std::to_string(clause - task.outputs.begin());
      return admitPath(file.path, kind + '\n' + std::string(file.appendedBy->header()));
    });
  }

 private:
  // Appends of the same `kind` can follow each other.
  bool admitPath(const std::string& path, const std::string& kind) {
    const auto [earlier, isNew] = paths_.try_emplace(path, kind);
    if (!isNew) return !kind.empty() && earlier->second == kind;
    const std::optional<FileStamp> stamp = stampOf(path);
    return !stamp || (stamp->regular && changed_.insert(stamp->identity).second);
  }

  std::set<Identity> changed_;
  std::map<std::string, std::string> paths_;
};

// False if it fails and has changed nothing.
bool commitFiles(JobRun& run, const std::vector<Turn>& turns) {
  JobStore store(run.journal, run.known);
  try {
    std::map<std::string, Sink*> appended;
    for (const Turn& turn : turns) {
      for (const RehearsedStep& step : turn) {
        for (const TaskInput& input : step.task.inputs) run.known.read.insert(absolutePath(input.set.path));
        for (const MemoryStore::File& file : step.store.files) {
          std::string_view bytes = file.bytes;
          if (!file.appendedBy) {
            store.createInSeries(file.path).write(bytes);
            continue;
          }
          std::vector<std::string>& keys = store.keys[file.path];
          keys.insert(keys.end(), step.keys.begin(), step.keys.end());
          Sink*& sink = appended[file.path];
          if (sink != nullptr) bytes.remove_prefix(std::min(bytes.size(), file.appendedBy->header().size()));
          if (sink == nullptr) sink = &store.append(file.path, file.appendedBy);
          sink->write(bytes);
        }
      }
    }
    store.commit();
  } catch (const Error&) {
    if (store.committed) throw;
    return false;
  }
  return true;
}

std::vector<Turn> rehearseTurns(const JobRun& run, const JobStep& loop, const Variables& variables,
                                std::span<const std::string> values) {
  struct Lane {
    Variables variables;
    Turn turn;
    bool simple = false;
  };
  const unsigned threads = run.options.settings.threads;
  std::vector<Lane> lanes(pipelineLanes(threads));
  std::vector<Turn> turns;
  turns.reserve(values.size());
  Changes changes;
  std::size_t taken = 0;
  const auto take = [&](std::size_t lane) {
    if (taken == values.size()) return false;
    lanes[lane].variables = variables;
    lanes[lane].variables.push_back(values[taken++]);
    lanes[lane].turn.clear();
    return true;
  };
  const auto work = [&](std::size_t lane) {
    lanes[lane].simple = rehearse(run, loop, lanes[lane].variables, lanes[lane].turn);
  };
  const auto deliver = [&](std::size_t lane) {
    Turn& turn = lanes[lane].turn;
    const auto admit = [&changes](const RehearsedStep& step) { return changes.admit(step); };
    if (!lanes[lane].simple || !std::ranges::all_of(turn, admit)) return false;
    turns.push_back(std::move(turn));
    return true;
  };
  runPipeline(threads, {take, work, deliver});
  return turns;
}

}  // namespace

std::size_t runTurnsTogether(JobRun& run, const JobStep& loop, const Variables& variables,
                             std::span<const std::string> values, Callback<void(std::size_t)> finished) {
  const auto isLoop = [](const JobStep& step) { return step.kind == StepOfJob::Kind::Each; };
  if (std::ranges::any_of(loop.body, isLoop)) return 0;
  const std::vector<Turn> turns = rehearseTurns(run, loop, variables, values);
  if (turns.empty() || !commitFiles(run, turns)) return 0;
  for (std::size_t i = 0; i < turns.size(); ++i) {
    for (const RehearsedStep& step : turns[i]) {
      if (step.task.step->kind == StepOfJob::Kind::Move) {
        run.move(step.task, /*turnIsWritten=*/true);
      } else {
        for (const TaskInput& input : step.task.inputs) run.markRead(input.set.path);
        run.record(step.task, step.report);
      }
    }
    finished(i);
  }
  return turns.size();
}

}  // namespace graft::core
