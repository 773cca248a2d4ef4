// The commands that read data: run, convert and validate.
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <format>

#include "cli/commands.h"
#include "cli/overwriting.h"
#include "cli/terminal.h"
#include "graft/tools.h"

namespace graft::cli {
namespace {

std::pair<std::string, std::string> splitAssignment(const std::string& text, const std::string& usage) {
  const std::size_t equals = text.find('=');
  const std::size_t start = text.starts_with('$') ? 1 : 0;
  if (equals == std::string::npos || equals == start) refuse("`" + text + "` lacks a name and `=`", "write " + usage);
  return {text.substr(start, equals - start), text.substr(equals + 1)};
}

Parameters parametersFor(const Arguments& arguments, const std::vector<ParameterInfo>& declared) {
  Parameters parameters;
  for (const std::string& file : arguments.parameterFiles) {
    // One such file serves a whole site, so it may hold names that are meant for other maps.
    const Parameters offered = readParameters(file);
    bool used = offered.empty();
    for (const ParameterInfo& parameter : declared) {
      const auto found = offered.find(parameter.name);
      if (found == offered.end()) continue;
      parameters[parameter.name] = found->second;
      used = true;
    }
    if (!used)
      show(Diagnostic{.place = {file}, .message = "it names no parameter of " + arguments.subject, .warning = true});
  }
  for (const std::string& text : arguments.parameters) {
    const auto [name, value] = splitAssignment(text, "--param NAME=VALUE");
    parameters[name] = value;
  }
  return parameters;
}

// The names that --lookup gives for each lookup.
using LookupNames = std::map<std::string, std::vector<std::string>>;

LookupNames lookupNames(const Arguments& arguments) {
  const std::vector<std::string> inputs = inputNames(arguments);
  const bool inputIsPiped = std::count(inputs.begin(), inputs.end(), "-") > 0;
  LookupNames names;
  for (const std::string& text : arguments.lookups) {
    const auto [name, file] = splitAssignment(text, "--lookup NAME=FILE");
    if (file == "-" && inputIsPiped) refuse("standard input cannot be both the input and the lookup $" + name);
    names[name].push_back(file);
  }
  return names;
}

std::vector<std::string> dataReadBy(const Map& map, const Arguments& arguments, const LookupNames& given) {
  std::vector<std::string> names = inputNames(arguments);
  for (const LookupInfo& lookup : map.lookups()) {
    if (const auto found = given.find(lookup.name); found != given.end()) {
      names.insert(names.end(), found->second.begin(), found->second.end());
    } else if (lookup.defaultFile) {
      names.push_back(*lookup.defaultFile);
    }
  }
  return names;
}

// An output may replace data that is read, which is how a file is changed in place. Nothing else may.
void guardWhatIsRead(const Arguments& arguments, const std::vector<Output>& outputs,
                     std::vector<std::string> definitions, const std::vector<std::string>& data) {
  definitions.insert(definitions.end(), arguments.parameterFiles.begin(), arguments.parameterFiles.end());
  for (const Output& output : outputs) refuseOverwriting(definitions, output.name, "-o");
  for (const std::vector<std::string>& read : {definitions, data}) {
    refuseOverwriting(read, arguments.rejects, "--rejects");
    refuseOverwriting(read, arguments.report, "--report");
  }
}

Output dataOutput(const std::string& path, const Arguments& arguments) {
  Output output = outputFor(path).as(arguments.to);
  output.append = arguments.append;
  return output;
}

// `FILE` or `BRANCH=FILE`. What stands before `=` is part of a path if it holds a slash.
Output branchOutput(const std::string& text, const Arguments& arguments) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos || text.find('/') < equals) return dataOutput(text, arguments);
  if (equals == 0 || equals + 1 == text.size()) refuse("`-o " + text + "` is not whole", "write -o BRANCH=FILE");
  return dataOutput(text.substr(equals + 1), arguments).of(text.substr(0, equals));
}

// Adds what run and convert share to `options`, runs, and says what came of it.
int runAndTell(const Arguments& arguments, const std::vector<Output>& outputs, RunOptions& options,
               const std::function<Report()>& run) {
  options.settings = arguments.settings;
  options.validate = arguments.validate;
  if (!arguments.rejects.empty()) {
    options.rejects = outputFor(arguments.rejects);
    options.rejects->append = arguments.append && arguments.rejects != "-";
  }
  if (!arguments.report.empty()) options.report = outputFor(arguments.report);
  const auto printed = std::count_if(outputs.begin(), outputs.end(),
                                     [](const Output& output) { return output.kind != Output::Kind::File; });
  if (printed + (arguments.rejects == "-") + (arguments.report == "-") > 1) {
    refuse("only one output can go to standard output", "name a file for the others");
  }
  const bool onTerminal = messagesGoToTerminal();
  if (onTerminal && arguments.files.empty() && isatty(STDIN_FILENO) == 1) {
    say("reading standard input, since no file is named; end it with Ctrl-D\n");
  }
  Report report;
  {
    ProgressBar bar;
    // Data that is printed, perhaps by the next program in a pipe, would run through the bar.
    if (onTerminal && printed == 0) options.onProgress = [&bar](const Progress& progress) { bar.update(progress); };
    report = run();
  }
  show(report.warnings);
  if (onTerminal) {
    say(std::format("{} in {:.2f} s\n", summary(report), report.seconds));
  } else if (report.rejected > 0) {
    say(std::format("rejected {}: see {}\n", counted(report.rejected, "record"), arguments.rejects));
  }
  return kDone;
}

int runJob(const Arguments& arguments) {
  if (!arguments.files.empty() || !arguments.outputs.empty() || !arguments.lookups.empty() || !arguments.from.empty() ||
      !arguments.to.empty() || !arguments.rejects.empty() || arguments.append || arguments.validate) {
    refuse("a job names its own inputs and outputs", "it takes --param, --params, --report, --threads and --memory");
  }
  const Job job = Job::fromFile(arguments.subject);
  show(job.warnings());
  const Parameters parameters = parametersFor(arguments, job.parameters());
  guardWhatIsRead(arguments, {}, {arguments.subject}, {});
  const JobReport report = job.run({.parameters = parameters,
                                    .onWarning = [](const Diagnostic& warning) { show(warning); },
                                    .settings = arguments.settings});
  if (!arguments.report.empty()) writeText(outputFor(arguments.report), toJson(report));
  showSummary(report);
  return kDone;
}

}  // namespace

int runCommand(const Arguments& arguments) {
  if (arguments.subject.ends_with(".job")) return runJob(arguments);
  const Map map = Map::fromFile(arguments.subject);
  show(map.warnings());
  std::vector<Output> outputs;
  outputs.reserve(arguments.outputs.size());
  for (const std::string& text : arguments.outputs) outputs.push_back(branchOutput(text, arguments));
  if (outputs.empty()) outputs.push_back(dataOutput({}, arguments));
  RunOptions options;
  options.parameters = parametersFor(arguments, map.parameters());
  const LookupNames lookups = lookupNames(arguments);
  std::vector<std::string> definitions;
  for (const auto& definition : map.definitions().texts) definitions.push_back(definition.first);
  guardWhatIsRead(arguments, outputs, definitions, dataReadBy(map, arguments, lookups));
  for (const auto& [name, files] : lookups) {
    options.lookups[name] = map.loadLookup(name, inputsFor(files, {}), arguments.settings);
  }
  const std::vector<Input> inputs = inputsFor(inputNames(arguments), arguments.from);
  return runAndTell(arguments, outputs, options, [&] { return map.run(inputs, outputs, options); });
}

int convertCommand(const Arguments& arguments) {
  const Output output = dataOutput(arguments.output, arguments);
  ConvertOptions options{.structure = arguments.structure, .types = arguments.types, .loop = arguments.loop};
  std::vector<std::string> definitions;
  if (std::filesystem::exists(arguments.structure)) definitions.push_back(arguments.structure);
  guardWhatIsRead(arguments, {output}, definitions, inputNames(arguments));
  const std::vector<Input> inputs = inputsFor(inputNames(arguments), arguments.from);
  return runAndTell(arguments, {output}, options.run, [&] { return convert(inputs, output, options); });
}

int validateCommand(const Arguments& arguments) {
  std::uint64_t violations = 0;
  const auto onViolation = [&violations](const Diagnostic& violation) {
    show(violation);
    if (!violation.warning) ++violations;
  };
  const std::uint64_t records =
      validate(arguments.subject, inputsFor(inputNames(arguments), arguments.from), onViolation, arguments.settings);
  if (messagesGoToTerminal()) {
    say(std::format("read {}; found {}\n", counted(records, "record"), counted(violations, "violation")));
  }
  return violations == 0 ? kDone : kBadData;
}

}  // namespace graft::cli
