#include "jobs/task.h"

#include <chrono>

#include "api/compiled_map.h"
#include "api/conversion.h"
#include "api/map_run.h"
#include "io/paths.h"
#include "jobs/checksum.h"

namespace graft::core {
namespace {

using ClauseKind = ClauseSyntax::Kind;

// An empty path would be the job's own folder.
const std::string& requirePath(const std::string& path, const Clause& clause) {
  if (path.empty()) throw Error(Fault::Definition, diagnosticAt(clause.value.span, "this path is empty"));
  return path;
}

void addInputs(std::vector<TaskInput>& inputs, const Clause& clause, const Variables& variables,
               const JobPaths& paths) {
  std::vector<std::string> values = clause.value.all(variables);
  if (values.empty()) values.emplace_back();
  for (const std::string& value : values) inputs.push_back({paths.set(requirePath(value, clause)), clause.format});
}

void addDefaultLookups(Task& task, const Program& program) {
  for (std::size_t i = 0; i < task.lookups.size(); ++i) {
    const std::optional<std::string>& file = program.lookups[i].file;
    if (task.lookups[i].empty() && file) task.lookups[i].push_back({{*file, isGlob(*file)}});
  }
}

}  // namespace

Output outputOf(const Clause& clause, std::string path) {
  Output output = Output::file(std::move(path)).as(clause.format).of(clause.name);
  output.append = clause.append;
  // Braces that come from the name of a file in the inbox are not fields.
  output.fields = clause.kind == ClauseKind::To && clause.value.span.text().contains('{');
  return output;
}

Task makeTask(const JobStep& step, const Variables& variables, std::size_t parameterCount, const JobPaths& paths) {
  Task task{.step = &step};
  for (std::size_t i = parameterCount; i < variables.size(); ++i) task.scope += variables[i] + '\n';
  task.options.validate = step.validate;
  if (step.map) task.lookups.resize(step.map->program().lookups.size());
  for (const Clause& clause : step.clauses) {
    if (clause.kind == ClauseKind::From) {
      addInputs(task.inputs, clause, variables, paths);
    } else if (clause.kind == ClauseKind::Lookup) {
      addInputs(task.lookups[step.map->lookupNamed(clause.name)], clause, variables, paths);
    } else if (clause.kind == ClauseKind::Param) {
      task.options.parameters[clause.name] = clause.value.one(variables);
    } else if (Output output = outputOf(clause, paths.file(requirePath(clause.value.one(variables), clause)));
               clause.kind == ClauseKind::To) {
      task.outputs.push_back(std::move(output));
    } else {
      task.options.rejects = std::move(output);
      task.sharedRejects = !task.scope.empty() && clause.value.variablesNeeded < variables.size();
    }
  }
  if (step.map) addDefaultLookups(task, step.map->program());
  if (task.options.rejects && !appendedPaths(task).empty()) task.options.rejects->append = true;
  return task;
}

std::vector<std::string> keysOf(const Task& task, const std::vector<TaskFile>& files) {
  std::vector<std::string> keys;
  keys.reserve(files.size());
  for (const TaskFile& file : files) {
    // A pipe can be read only once, and brings new data each time.
    const bool stored = stampOf(file.path).value_or(FileStamp{}).regular;
    const std::string content = stored ? checksumOfFile(file.path)
                                       : std::to_string(std::chrono::system_clock::now().time_since_epoch().count());
    keys.push_back(task.step->identity + '\n' + task.scope + absolutePath(file.origin) + '\n' + content);
  }
  return keys;
}

std::vector<std::string> appendedPaths(const Task& task) {
  std::vector<std::string> paths;
  for (const Output& output : task.outputs) {
    if (output.append) paths.push_back(output.name);
  }
  if (task.options.rejects && task.options.rejects->append) paths.push_back(task.options.rejects->name);
  return paths;
}

Report runTask(const Task& task, const std::vector<TaskFile>& files, FileStore& store,
               std::shared_ptr<const Map::State>& map) {
  std::vector<OpenedInput> inputs;
  inputs.reserve(files.size());
  for (const TaskFile& file : files) {
    const bool renamed = file.format.empty() && file.origin != file.path;
    inputs.push_back({fileInput(file.path), renamed ? formatOfExtension(file.origin) : file.format});
  }
  map = task.step->map;
  if (!map) {
    graft::ConvertOptions conversion = task.step->conversion;
    conversion.run.settings = task.options.settings;
    for (const Output& output : task.outputs) checkConversionOutput(output, conversion);
    map = makeConverter(inputs, conversion);
  }
  return runInto(store, *map, inputs, task.outputs, task.options);
}

}  // namespace graft::core
