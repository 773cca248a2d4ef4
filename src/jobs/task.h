// One step with its expressions evaluated, and how a `run` or `convert` is carried out.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "api/file_store.h"
#include "jobs/checked_job.h"
#include "jobs/job_paths.h"

namespace graft::core {

struct TaskInput {
  FileSet set;
  std::string format;
};

// A file that a task reads. `origin` is where the job finds it; `path` differs if an earlier run has moved it since.
struct TaskFile {
  std::string origin;
  std::string path;
  std::string format;
};

struct Task {
  const JobStep* step = nullptr;
  std::string scope;  // the values of the loops around it
  std::vector<TaskInput> inputs;
  std::vector<Output> outputs;                  // a move has one: where to
  std::vector<std::vector<TaskInput>> lookups;  // one for each of the map's, from the step or else the map
  bool sharedRejects = false;                   // every turn of its loop names the same file
  RunOptions options;
};

// For the value of a `to` or `rejects` clause.
Output outputOf(const Clause& clause, std::string path);

// The first `parameterCount` variables are not those of loops.
Task makeTask(const JobStep& step, const Variables& variables, std::size_t parameterCount, const JobPaths& paths);

// What the journal knows each file's rows by: the step, the turn, the file's path and its content.
std::vector<std::string> keysOf(const Task& task, const std::vector<TaskFile>& files);

// The files that it appends to, its rejects among them.
std::vector<std::string> appendedPaths(const Task& task);

// Leaves the files in the store. The plans that it was given are good for as long as `map` is kept.
Report runTask(const Task& task, const std::vector<TaskFile>& files, FileStore& store,
               std::shared_ptr<const Map::State>& map);

}  // namespace graft::core
