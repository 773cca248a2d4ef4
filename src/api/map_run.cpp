#include "api/map_run.h"

#include <algorithm>
#include <chrono>

#include "api/compiled_map.h"
#include "api/output_plan.h"
#include "api/output_sinks.h"
#include "api/reports.h"
#include "diagnostics/fail.h"

namespace graft::core {
namespace {

std::shared_ptr<const HeldLookup> lookupFor(const Map::State& map, std::size_t index, const RunOptions& options) {
  const MapLookup& lookup = map.program().lookups[index];
  if (const auto given = options.lookups.find(lookup.name); given != options.lookups.end()) {
    const Lookup::State* state = given->second.state.get();
    if (state == nullptr || state->map.get() != &map || state->index != index) {
      failUsage("the lookup given for $" + lookup.name + " was not loaded for it by this map");
    }
    return state->held;
  }
  if (!lookup.file) {
    throw Error(Fault::Definition, diagnosticAt(lookup.span, "the lookup $" + lookup.name + " has no file",
                                                "give it with --lookup " + lookup.name + "=FILE"));
  }
  return holdLookup(map, index, {graft::Input::files(*lookup.file)}, options.settings);
}

// Keeps its place among the inputs, of which there may be thousands.
class ProgressMeter {
 public:
  ProgressMeter(const std::vector<OpenedInput>& inputs, const RunOptions& options)
      : inputs_(inputs), options_(options) {
    std::uint64_t total = 0;
    for (const OpenedInput& opened : inputs) {
      const std::optional<std::uint64_t> size = opened.input->storedSize();
      if (!size) return;
      total += *size;
    }
    total_ = total;
  }

  void operator()(std::uint64_t records) {
    while (current_ + 1 < inputs_.size() && (positionIn(current_ + 1) > 0 || isEmpty(current_ + 1))) {
      before_ += positionIn(current_++);
    }
    options_.onProgress({records, before_ + positionIn(current_), total_});
  }

 private:
  std::uint64_t positionIn(std::size_t input) const { return inputs_[input].input->storedPosition(); }
  bool isEmpty(std::size_t input) const { return inputs_[input].input->storedSize() == 0; }

  const std::vector<OpenedInput>& inputs_;
  const RunOptions& options_;
  std::optional<std::uint64_t> total_;
  std::size_t current_ = 0;
  std::uint64_t before_ = 0;
};

void warnOfUnwrittenBranches(const Program& program, const std::vector<Destination>& destinations, Report& report) {
  if (program.root.body == nullptr) return;
  for (const Child& child : program.root.body->children) {
    const auto holdsIt = [&child](const Destination& destination) {
      return destination.branch == nullptr || destination.branch->index == child.element->index;
    };
    if (child.productions.empty() || child.element->attribute) continue;
    if (std::ranges::any_of(destinations, holdsIt)) continue;
    const std::string& name = child.element->name;
    report.warnings.push_back({.message = "the branch `" + name + "` is not written",
                               .hint = "give it a file, as in -o " + name + "=FILE; /dev/null drops it",
                               .warning = true});
  }
}

void routeRejects(RunRequest& request, const RunOptions& options, OutputSinks& sinks) {
  if (!options.rejects && !options.onReject) return;
  Sink* file = options.rejects ? &sinks.open(*options.rejects, rejectsPlan()) : nullptr;
  request.reject = [file, &options](const Reject& reject) {
    if (file != nullptr) file->write(rejectLine(reject.diagnostic, reject.record));
    if (options.onReject) options.onReject({reject.diagnostic, reject.record});
  };
}

RunRequest requestFor(const Map::State& map, const std::vector<OpenedInput>& inputs, const RunOptions& options) {
  checkParameters(options.parameters, parametersOf(map.program()), map.program().syntax.source->name);
  for (const auto& given : options.lookups) map.lookupNamed(given.first);
  RunRequest request;
  request.inputs = withFormats(inputs, map.inputFormats);
  request.parameters = options.parameters;
  request.validate = options.validate;
  request.settings = engineSettings(options.settings);
  if (options.onProgress) request.progress = ProgressMeter(inputs, options);
  if (const std::optional<Part>& part = options.part) {
    if (inputs.size() != 1) failUsage("a part is a piece of one input, but there are several");
    request.part = FilePart{part->begin, part->end, part->line, part->opening, part->closing};
  }
  return request;
}

Report runWith(OutputSinks& sinks, const Map::State& map, const std::vector<OpenedInput>& inputs,
               std::span<const Output> outputs, const RunOptions& options) {
  const auto start = std::chrono::steady_clock::now();
  if (outputs.empty()) failUsage("there is no output");
  RunRequest request = requestFor(map, inputs, options);
  for (const Output& output : outputs) {
    OutputPlan planned = planOutput(map, output, request.inputs.front().format->name());
    Sink& sink = planned.series ? sinks.openSeries(planned.series) : sinks.open(output, planned.plan);
    request.destinations.push_back({planned.branch, std::move(planned.plan), &sink});
  }
  routeRejects(request, options, sinks);
  Sink* reportSink = options.report ? &sinks.open(*options.report) : nullptr;
  for (std::size_t i = 0; i < map.program().lookups.size(); ++i) request.lookups.push_back(lookupFor(map, i, options));

  RunResult result = map.engine.run(request);
  Report report;
  report.read = result.read;
  report.rejected = result.rejected;
  report.written = std::move(result.written);
  report.warnings = map.inputWarnings;
  report.warnings.insert(report.warnings.end(), result.warnings.begin(), result.warnings.end());
  warnOfUnwrittenBranches(map.program(), request.destinations, report);
  report.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  if (reportSink != nullptr) reportSink->write(toJson(report));
  sinks.finish();
  return report;
}

}  // namespace

Report runInto(FileStore& store, const Map::State& map, const std::vector<OpenedInput>& inputs,
               std::span<const Output> outputs, const RunOptions& options) {
  OutputSinks sinks(store);
  return runWith(sinks, map, inputs, outputs, options);
}

Report runToDisk(const Map::State& map, const std::vector<OpenedInput>& inputs, std::span<const Output> outputs,
                 const RunOptions& options) {
  DiskStore store;
  OutputSinks sinks(store);
  Report report = runWith(sinks, map, inputs, outputs, options);
  store.commit();
  sinks.publish();
  return report;
}

std::shared_ptr<const HeldLookup> holdLookup(const Map::State& map, std::size_t index,
                                             const std::vector<graft::Input>& inputs, const Settings& settings) {
  return map.engine.loadLookup(index, withFormats(openInputs(inputs), map.lookupFormats[index]),
                               engineSettings(settings));
}

}  // namespace graft::core
