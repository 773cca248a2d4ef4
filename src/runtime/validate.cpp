#include <algorithm>

#include "io/pipeline.h"
#include "runtime/gather.h"
#include "runtime/tally.h"

namespace graft::core {
namespace {

struct Lane {
  Reader::Lease work;
  std::vector<Diagnostic> violations;
  std::uint64_t records = 0;

  void add(const Node& node, Diagnostic diagnostic) {
    placeAt(diagnostic, node);
    violations.push_back(std::move(diagnostic));
  }
};

std::uint64_t validateInput(const Reading& reading, const FormattedInput& input, const RunSettings& settings,
                            const std::function<void(const Diagnostic&)>& report) {
  const unsigned threads = threadsOf(settings);
  const std::shared_ptr<const Reader> reader = reading.reader(input.format);
  Document document(input.input->name(), 0);
  input.input->release();
  BatchStream stream(*input.input, document, reader, {settings.batchBytes});
  std::vector<Lane> lanes(pipelineLanes(threads));
  Tally tally(true);
  std::uint64_t records = 0;
  const auto take = [&](std::size_t number) {
    throwIfCancelled(settings.cancel);
    return stream.next(lanes[number].work);
  };
  const auto work = [&](std::size_t number) {
    Lane& lane = lanes[number];
    const Node& root = lane.work->parse(document);
    lane.records = countRecords(root, nullptr);
    validateTree(root, lane.work->arena, [&](const Node& node, Diagnostic found) { lane.add(node, std::move(found)); });
    for (const Stranger& stranger : lane.work->parsed.strangers) lane.violations.push_back(describeStranger(stranger));
    std::ranges::stable_sort(lane.violations, [](const Diagnostic& a, const Diagnostic& b) {
      return std::tie(a.place.line, a.place.column) < std::tie(b.place.line, b.place.column);
    });
  };
  const auto deliver = [&](std::size_t number) {
    Lane& lane = lanes[number];
    tally.add(*lane.work, reading.projections.root(),
              [&](const Node& node, Diagnostic found) { lane.add(node, std::move(found)); });
    for (const Diagnostic& violation : lane.violations) report(violation);
    lane.violations.clear();
    records += lane.records;
    return true;
  };
  runPipeline(threads, {take, work, deliver});
  return records;
}

}  // namespace

std::uint64_t validateInputs(const Structure& structure, const std::vector<FormattedInput>& inputs,
                             const RunSettings& settings, const std::function<void(const Diagnostic&)>& report) {
  const Demand nothing;
  const Reading reading({.root = structure.root, .demand = &nothing, .everything = true});
  std::uint64_t records = 0;
  for (const FormattedInput& input : inputs) {
    try {
      records += validateInput(reading, input, settings, report);
    } catch (const Error& error) {
      if (error.fault != Fault::Data) throw;
      report(error.diagnostics[0]);  // the file cannot be read any further, but the next can
    }
  }
  return records;
}

}  // namespace graft::core
