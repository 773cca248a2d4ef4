// One run of a job: what its steps share, and how each is carried out by itself.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "jobs/job_store.h"
#include "jobs/journal.h"
#include "jobs/task.h"

namespace graft::core {

class JobRun {
 public:
  JobRun(const Job::State& job, const JobOptions& options, Journal& journal);

  Task taskFor(const JobStep& step, const Variables& variables) const;
  // Gives the task the lookups that an earlier one loaded, if their files are unchanged. False if any must be loaded.
  bool reuseLookups(Task& task) const;
  // Makes the task's rejects follow those that the job has already put in the same file. False if the file is one that
  // the turns of a loop share, and this is the first.
  bool continueRejects(Task& task) const;

  // A `run` or `convert`.
  void carryOut(Task task);
  // `turnIsWritten` says that what the steps of its turn write is on the disk already.
  void move(const Task& task, bool turnIsWritten = false);
  void markRead(const std::string& path);
  // Counts a step that has been carried out.
  void record(const Task& task, const Report& report);
  void warn(const JobStep& step, const Diagnostic& warning);
  void throwIfCancelled() const;

  const Job::State& job;
  const JobOptions& options;
  const JobPaths paths;
  Journal& journal;
  JobFiles known;
  std::vector<StepReport> reports;  // by JobStep::number

 private:
  struct LoadedLookup {
    std::vector<FileStamp> stamps;
    Lookup lookup;
  };

  std::vector<TaskFile> filesOf(const Task& task, const TaskInput& input) const;
  void loadLookups(Task& task);
  void write(const Task& task, const std::vector<TaskFile>& files);

  std::map<std::pair<const JobStep*, std::size_t>, LoadedLookup> lookups_;
  std::set<std::string> rejectFiles_;
  std::set<std::string> warned_;
};

}  // namespace graft::core
