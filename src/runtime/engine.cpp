#include <algorithm>

#include "diagnostics/fail.h"
#include "runtime/at_once.h"
#include "runtime/documents.h"
#include "runtime/explain.h"

namespace graft::core {
namespace {

void setParameters(const Code& code, const std::map<std::string, std::string>& given, RunData& data, Arena& arena) {
  const std::vector<MapParameter>& parameters = code.program.parameters;
  data.parameters.resize(parameters.size());
  if (parameters.empty()) return;
  Context context = code.makeContext(data, arena);
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    const MapParameter& parameter = parameters[i];
    const auto text = given.find(parameter.name);
    if (text == given.end() && parameter.fallback == nullptr) {
      throw Error(Fault::Definition,
                  diagnosticAt(parameter.span, "the parameter `" + parameter.name + "` must be given",
                               "--param " + parameter.name + "=VALUE"));
    }
    try {
      const Value value =
          text != given.end() ? Value::ofText(text->second) : code[parameter.fallback].evaluate(context);
      data.parameters[i] = convertValue(value, parameter.type, arena);
    } catch (const Error& error) {
      Diagnostic diagnostic =
          diagnosticAt(parameter.span, "the parameter `" + parameter.name + "`: " + error.diagnostics[0].message);
      diagnostic.value = error.diagnostics[0].value;
      throw Error(Fault::Definition, std::move(diagnostic));
    }
  }
}

// The data of a run, before anything is read.
struct RunStart {
  explicit RunStart(const RunRequest& request) : memory(request.settings.memory) {
    data.memory = data.input.indexes.memory = &memory;
    data.cancel = request.settings.cancel;
    data.threads = request.tracer ? 1 : threadsOf(request.settings);
    data.tracer = request.tracer ? &request.tracer : nullptr;
    for (const auto& lookup : request.lookups) data.lookups.push_back(&lookup->roots);
  }

  HeldMemory memory;
  Arena arena;
  RunData data;
};

// Nothing if a reject came too late, so that it must be done again.
std::optional<RunResult> attemptRun(const Code& code, const Plan& plan, const RunRequest& request, RunData& data,
                                    Rejections* rejections) {
  std::deque<Spool> spools(plan.mayRestart ? request.destinations.size() : 0);
  std::vector<Sink*> sinks;
  for (const Destination& each : request.destinations)
    sinks.push_back(plan.mayRestart ? &spools[sinks.size()] : each.sink);
  Warnings warnings;
  data.input.roots.clear();
  data.input.packed.clear();
  data.input.indexes.byIdentity.clear();
  MainInputs inputs(code.program, plan, request, data, warnings, rejections);
  Attempt attempt{code, plan, request, data, inputs, warnings, rejections};
  std::vector<WrittenCounts> written;
  try {
    inputs.gatherFirst();
    if (rejections != nullptr) {
      rejections->settle();
      rejections->recordsUsed = plan.holdsCollection;
    }
    written = writeDocuments(attempt, sinks);
  } catch (const Error& error) {
    if (error.fault != Fault::Data || rejections == nullptr || !rejections->stale()) throw;
  }
  if (rejections != nullptr && rejections->takeStale()) return std::nullopt;
  for (std::size_t i = 0; i < spools.size(); ++i) spools[i].copyTo(*request.destinations[i].sink);
  const std::optional<Gathering>& gathering = inputs.gathering;
  return RunResult{.read = attempt.read == 0 && gathering ? gathering->records : attempt.read,
                   .rejected = rejections == nullptr ? 0 : rejections->finish(),
                   .written = sumByBranch(written),
                   .warnings = warnings.finish(request.inputs.empty() ? "" : request.inputs[0].input->name()),
                   .cutShort = attempt.cutShort || (gathering && gathering->cutShort)};
}

}  // namespace

struct Engine::State {
  State(std::shared_ptr<const Program> checked, bool tracing) : program(std::move(checked)), code(*program, tracing) {
    const Element& root = *program->output->root;
    for (const Element* branch : root.content->children) {
      if (!branch->repeats()) continue;
      Content& content = cutContents.emplace_back(Content{.list = root.content->list, .children = {branch}});
      cutRoots.emplace(branch, root).first->second.content = &content;
    }
    for (std::size_t i = 0; i < program->lookups.size(); ++i) lookups.push_back(lookupReading(*program, i));
  }

  const Plan& plan(PlanKey key) {
    const std::lock_guard lock(mutex);
    const auto known = plans.find(key);
    if (known != plans.end()) return *known->second;
    std::unique_ptr<const Plan> made = makePlan(*program, key);
    return *(plans[std::move(key)] = std::move(made));
  }

  std::shared_ptr<const Program> program;
  Code code;
  std::deque<Content> cutContents;
  std::map<const Element*, Element> cutRoots;
  std::vector<std::unique_ptr<Reading>> lookups;
  std::mutex mutex;
  std::map<PlanKey, std::unique_ptr<const Plan>> plans;
};

Engine::Engine(std::shared_ptr<const Program> program, bool tracing)
    : state_(std::make_unique<State>(std::move(program), tracing)) {}

Engine::~Engine() = default;

const Program& Engine::program() const { return *state_->program; }

const Element& Engine::rootFor(const Element* branch) const {
  if (branch == nullptr) return *program().output->root;
  return branch->repeats() ? state_->cutRoots.at(branch) : *branch;
}

std::shared_ptr<const HeldLookup> Engine::loadLookup(std::size_t index, const std::vector<FormattedInput>& inputs,
                                                     const RunSettings& settings) const {
  RunSettings share = settings;
  share.memory = std::max<std::size_t>(memoryBudget(settings.memory) / state_->lookups.size(), 1);
  return std::make_shared<const HeldLookup>(*state_->lookups[index], inputs, share);
}

RunResult Engine::run(const RunRequest& request) const {
  PlanKey key{
      .severalInputs = request.inputs.size() != 1, .validate = request.validate, .rejects = bool(request.reject)};
  for (const Destination& each : request.destinations) {
    const bool mirrors =
        request.previewBytes == 0 && std::ranges::all_of(request.inputs, [&](const FormattedInput& input) {
          return each.plan->mirrors(input.format->name());
        });
    const bool whole = request.inputs.size() == 1 && each.plan->copiesWhole(request.inputs[0].format->name());
    key.outputs.push_back({each.branch, &rootFor(each.branch), mirrors, each.plan->fragmentsNeedPosition(), whole});
  }
  const Plan& plan = state_->plan(std::move(key));
  throwIfCancelled(request.settings.cancel);
  RunStart start(request);
  start.data.now = currentInstant();
  setParameters(state_->code, request.parameters, start.data, start.arena);
  std::optional<RunResult> result = runAtOnce(state_->code, plan, request, start.data);
  Rejections rejections(request.reject, plan.mayRestart);
  while (!result) result = attemptRun(state_->code, plan, request, start.data, request.reject ? &rejections : nullptr);
  for (const auto& lookup : request.lookups) {
    result->warnings.insert(result->warnings.end(), lookup->warnings.begin(), lookup->warnings.end());
  }
  return std::move(*result);
}

std::string Engine::explain() const {
  return explainPlan(program(), state_->plan({.outputs = {{nullptr, &rootFor(nullptr)}}})) + '\n' +
         explainStatements(program());
}

std::vector<std::string> Engine::needsWholeInput(const Element* branch, bool severalFiles) const {
  return reasonsForWholeInput(state_->plan({.outputs = {{branch, &rootFor(branch)}}, .severalInputs = severalFiles}));
}

std::vector<FilePart> Engine::split(const FormattedInput& input, std::uint64_t partBytes) const {
  const Plan& plan = state_->plan({.outputs = {{nullptr, &rootFor(nullptr)}}, .rejects = true});
  const Reading reading({.root = program().input->root,
                         .demand = &plan.demand,
                         .records = &plan.records,
                         .rejects = true,
                         .contextIsUnit = true});
  const std::shared_ptr<const Reader> reader = reading.reader(input.format);
  // A byte order mark overrides the format's encoding, so each part needs it.
  std::string mark(3, '\0');
  readFully(*input.input->open(), mark.data(), mark.size());
  if (mark != "\xEF\xBB\xBF") mark.clear();
  Document document(input.input->name(), 0);
  const std::unique_ptr<Cutter> cutter =
      reader->plan->open(*input.input, document, std::clamp<std::uint64_t>(partBytes, 1, RunSettings().batchBytes));
  std::vector<FilePart> parts;
  for (Batch batch; !plan.records.children.empty() && cutter->next(batch);) {
    if (!batch.offset) return {};
    if (parts.empty() || parts.back().end - parts.back().begin >= partBytes) {
      parts.push_back({.begin = *batch.offset, .line = batch.line, .opening = mark + batch.opening});
    }
    parts.back().end = *batch.offset + batch.text.size();
    parts.back().closing = batch.closing;
  }
  return parts;
}

}  // namespace graft::core
