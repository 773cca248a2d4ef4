#include "jobs/job_run.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "api/compiled_map.h"
#include "api/inputs.h"
#include "diagnostics/fail.h"
#include "io/paths.h"
#include "jobs/moving.h"

namespace graft::core {
namespace {

std::vector<FileStamp> stampsOf(const std::vector<TaskInput>& inputs) {
  std::vector<FileStamp> stamps;
  for (const TaskInput& input : inputs) {
    for (const std::string& file : input.set.files()) stamps.push_back(stampOf(file).value_or(FileStamp{}));
  }
  return stamps;
}

[[noreturn]] void failToFind(const FileSet& set) {
  if (set.isPattern || stampOf(set.path)) inputFiles(set.path);
  failFile(set.path, "open", ENOENT);
}

[[noreturn]] void failRewritten(const std::string& target, const std::string& input, const Journal& journal) {
  throw Error(Fault::File,
              Diagnostic{.place = {target},
                         .message = "a run that did not finish added the rows of " + input +
                                    ", and this file has been rewritten since: it may hold them still",
                         .hint = "if it does, move that input away; to add them again, delete " + journal.path()});
}

// In a loop, this means that its pattern has taken in what an earlier run wrote.
void refuseAppendingToInput(const Task& task) {
  for (const std::string& target : appendedPaths(task)) {
    const std::optional<FileStamp> stamp = stampOf(target);
    if (!stamp || !stamp->regular) continue;
    for (const TaskInput& input : task.inputs) {
      if (stampOf(input.set.path).value_or(FileStamp{}).identity != stamp->identity) continue;
      failUsage("the loop would append " + target + " to itself", "write it outside the files that `each` goes over");
    }
  }
}

bool isCopy(const std::string& copy, const std::string& original) {
  const std::optional<FileStamp> stamp = stampOf(copy);
  return stamp && stamp->regular && checksumOfFile(copy) == checksumOfFile(original);
}

// The outputs that are made from one choice of the step's files, which is its key in a map of these.
struct Pass {
  std::vector<std::string> appended;
  bool wholeFiles = false;
};

}  // namespace

JobRun::JobRun(const Job::State& job, const JobOptions& options, Journal& journal)
    : job(job), options(options), paths(job.source->name), journal(journal), reports(job.stepCount) {}

Task JobRun::taskFor(const JobStep& step, const Variables& variables) const {
  Task task = makeTask(step, variables, job.parameters.size(), paths);
  task.options.settings = options.settings;
  if (!task.scope.empty()) refuseAppendingToInput(task);
  return task;
}

bool JobRun::reuseLookups(Task& task) const {
  for (std::size_t i = 0; i < task.lookups.size(); ++i) {
    const auto loaded = lookups_.find({task.step, i});
    if (loaded == lookups_.end() || loaded->second.stamps != stampsOf(task.lookups[i])) continue;
    task.options.lookups[task.step->map->program().lookups[i].name] = loaded->second.lookup;
  }
  return task.options.lookups.size() == task.lookups.size();
}

void JobRun::loadLookups(Task& task) {
  reuseLookups(task);
  for (std::size_t i = 0; i < task.lookups.size(); ++i) {
    const std::string& name = task.step->map->program().lookups[i].name;
    if (task.options.lookups.contains(name)) continue;
    std::vector<graft::Input> inputs;
    for (const TaskInput& input : task.lookups[i]) {
      for (const TaskFile& file : filesOf(task, input)) {
        inputs.push_back(graft::Input::file(file.path).as(file.format));
        markRead(file.path);
      }
    }
    LoadedLookup& loaded = lookups_[{task.step, i}] = {stampsOf(task.lookups[i])};
    task.options.lookups[name] = loaded.lookup = Map(task.step->map).loadLookup(name, inputs, options.settings);
  }
}

bool JobRun::continueRejects(Task& task) const {
  std::optional<Output>& rejects = task.options.rejects;
  if (!rejects || rejects->append) return true;
  const std::string path = absolutePath(rejects->name);
  rejects->append = rejectFiles_.contains(path) || (task.sharedRejects && journal.hasAppendedTo(path));
  return rejects->append || !task.sharedRejects;
}

// With those that a later step took away in a run that was stopped: this step must see what it saw then.
std::vector<TaskFile> JobRun::filesOf(const Task& task, const TaskInput& input) const {
  std::vector<TaskFile> files;
  for (const std::string& file : input.set.files()) files.push_back({file, file, input.format});
  const auto recall = [&](const std::string& origin, const Journal::Move& move) {
    std::string path = move.step > task.step->number && !stampOf(origin) ? journal.whereabouts(origin) : "";
    if (!path.empty()) files.push_back({origin, std::move(path), input.format});
  };
  const std::size_t present = files.size();
  const std::optional<FileStamp> stamp = stampOf(input.set.path);
  if (input.set.isPattern || (stamp && !stamp->regular)) {
    for (const auto& [origin, move] : journal.moves()) {
      if (input.set.covers(origin)) recall(origin, move);
    }
  } else if (const auto moved = journal.moves().find(absolutePath(input.set.path)); moved != journal.moves().end()) {
    recall(moved->first, moved->second);
  }
  if (files.empty()) failToFind(input.set);
  if (files.size() > present) {
    for (TaskFile& file : files) file.origin = absolutePath(file.origin);
    std::ranges::sort(files, [](const TaskFile& a, const TaskFile& b) { return a.origin < b.origin; });
  }
  return files;
}

void JobRun::carryOut(Task task) {
  std::vector<TaskFile> files;
  std::vector<Output> written = task.outputs;
  if (task.options.rejects) written.push_back(*task.options.rejects);
  for (const TaskInput& input : task.inputs) {
    refuseOutputsAmong(input.set.files(), input.set.path, written);
    for (TaskFile& file : filesOf(task, input)) {
      markRead(file.path);
      files.push_back(std::move(file));
    }
  }
  loadLookups(task);
  const bool startsSharedRejects = !continueRejects(task);
  write(task, files);
  if (!startsSharedRejects || !journal.active() || !task.options.rejects) return;
  const std::string path = absolutePath(task.options.rejects->name);
  Checksum content;
  if (stampOf(path).value_or(FileStamp{}).regular) content.add(*fileInput(path)->open());
  journal.noteAppend(path, 0, content, keysOf(task, files));
}

// A file that is appended to takes only the inputs that it lacks. So after a stop there may be several passes.
void JobRun::write(const Task& task, const std::vector<TaskFile>& files) {
  const std::vector<std::string> targets = appendedPaths(task);
  const std::vector<std::string> keys =
      journal.active() && !targets.empty() ? keysOf(task, files) : std::vector<std::string>(files.size());
  std::map<std::vector<bool>, Pass> passes;
  if (targets.size() < task.outputs.size() + (task.options.rejects ? 1 : 0)) {
    passes[std::vector<bool>(files.size(), true)].wholeFiles = true;
  }
  for (const std::string& target : targets) {
    const std::string absolute = absolutePath(target);
    std::vector<bool> lacking;
    lacking.reserve(keys.size());
    for (std::size_t i = 0; i < files.size(); ++i) {
      if (journal.hasLostTrackOf(absolute, keys[i])) failRewritten(target, files[i].origin, journal);
      lacking.push_back(!journal.hasAppended(absolute, keys[i]));
    }
    passes[lacking].appended.push_back(target);
    if (std::count(lacking.begin(), lacking.end(), false) == 0) continue;
    warn(*task.step,
         {.place = {target},
          .message = "a run that did not finish has added some files' rows already; they are not added again",
          .warning = true});
  }
  Report report;
  for (const auto& [chosen, pass] : passes) {
    JobStore store(journal, known);
    store.appendsOnly = !pass.wholeFiles;
    std::vector<TaskFile> inputs;
    for (std::size_t i = 0; i < files.size(); ++i) {
      if (!chosen[i]) continue;
      inputs.push_back(files[i]);
      for (const std::string& target : pass.appended) store.keys[target].push_back(keys[i]);
    }
    if (inputs.empty()) continue;
    std::shared_ptr<const Map::State> map;
    report = runTask(task, inputs, store, map);
    store.commit();
  }
  record(task, report);
}

void JobRun::move(const Task& task, bool turnIsWritten) {
  const FileSet& set = task.inputs.front().set;
  const std::vector<std::string> files = set.files();
  if (files.empty() && !set.isPattern && !stampOf(set.path) && journal.whereabouts(absolutePath(set.path)).empty()) {
    failToFind(set);
  }
  std::string place = task.outputs.front().name;
  if (files.size() > 1 && !place.ends_with('/')) place += '/';
  std::set<std::string> noted;
  for (const std::string& file : files) {
    const std::string to = absolutePath(destinationOf(file, place));
    if (!stampOf(to) && noted.insert(to).second) journal.noteMove(absolutePath(file), {to, task.step->number});
  }
  // If a power cut kept the move and lost its note, the steps that are still to come would never see the file.
  if (!turnIsWritten && !noted.empty()) journal.sync();
  for (const std::string& file : files) {
    throwIfCancelled();
    const std::string to = destinationOf(file, place);
    const std::string origin = absolutePath(file);
    const std::string destination = absolutePath(to);
    // A move between file systems can be stopped after the copy and before the removal.
    const auto earlier = journal.moves().find(origin);
    if (earlier != journal.moves().end() && earlier->second.to == destination && destination != origin &&
        isCopy(to, file)) {
      if (::unlink(file.c_str()) != 0) failFile(file, "remove", errno);
    } else {
      moveFile(file, to);
    }
    if (known.unread.erase(origin) > 0) known.unread.insert(destination);
    record(task, {});
  }
}

void JobRun::markRead(const std::string& path) { known.unread.erase(*known.read.insert(absolutePath(path)).first); }

void JobRun::record(const Task& task, const Report& report) {
  if (task.options.rejects) rejectFiles_.insert(absolutePath(task.options.rejects->name));
  StepReport& step = reports[task.step->number];
  ++step.times;
  Report& totals = step.totals;
  totals.read += report.read;
  totals.rejected += report.rejected;
  totals.seconds += report.seconds;
  for (const auto& count : report.written) {
    const auto found =
        std::ranges::find_if(totals.written, [&count](const auto& total) { return total.first == count.first; });
    if (found == totals.written.end()) {
      totals.written.push_back(count);
    } else {
      found->second += count.second;
    }
  }
  for (const Diagnostic& warning : report.warnings) warn(*task.step, warning);
}

// A step over thousands of files gives each warning once.
void JobRun::warn(const JobStep& step, const Diagnostic& warning) {
  if (!warned_.insert(step.identity + '\n' + warning.path + '\n' + warning.message).second) return;
  reports[step.number].totals.warnings.push_back(warning);
  if (options.onWarning) options.onWarning(warning);
}

void JobRun::throwIfCancelled() const {
  if (options.settings.cancel != nullptr && *options.settings.cancel) {
    throw Error(Fault::Cancelled, Diagnostic{.message = "the job was cancelled"});
  }
}

}  // namespace graft::core
