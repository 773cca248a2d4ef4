#include "runtime/at_once.h"

#include <algorithm>

#include "diagnostics/fail.h"
#include "runtime/observations.h"
#include "runtime/tally.h"

namespace graft::core {
namespace {

class KeptWhole final : public StreamedOutput {
 public:
  KeptWhole(const Writer& writer, const Arena& arena) : writer_(writer), arena_(arena) {}
  std::optional<std::uint64_t> emit(const Production& /*production*/) override { return std::nullopt; }
  void flush() override {
    constexpr std::size_t kLargest = std::size_t{8} << 20;
    if (writer_.out.size() + arena_.bytes() > kLargest) failData("the output is too large to keep whole");
  }

 private:
  const Writer& writer_;
  const Arena& arena_;  // has every row that a join has fetched
};

}  // namespace

std::vector<std::pair<std::string, std::uint64_t>> sumByBranch(const std::vector<WrittenCounts>& outputs) {
  std::vector<std::pair<std::string, std::uint64_t>> sums;
  for (const WrittenCounts& counts : outputs) {
    const auto counted = static_cast<std::ptrdiff_t>(sums.size());
    for (const auto& count : counts) {
      auto sum = std::ranges::find_if(sums, [&](const auto& each) { return each.first == count.first->name; });
      if (sum == sums.end()) sum = sums.emplace(sum, count.first->name, 0);
      if (sum - sums.begin() >= counted) sum->second += count.second;
    }
  }
  return sums;
}

std::optional<RunResult> runAtOnce(const Code& code, const Plan& plan, const RunRequest& request, RunData& data) {
  const std::size_t batchBytes = request.settings.batchBytes;
  if (request.inputs.size() != 1 || request.reject || request.validate || request.part || request.tracer)
    return std::nullopt;
  const FormattedInput& input = request.inputs[0];
  if (input.input->storedSize().value_or(batchBytes) >= batchBytes) return std::nullopt;

  const std::shared_ptr<const Reader> reader = plan.atOnce->reader(input.format);
  const Reader::Lease work = reader->lease();
  Document document(input.input->name(), 0);
  std::vector<std::unique_ptr<Writer>> writers;
  std::vector<WrittenCounts> written(request.destinations.size());
  RunResult result;
  try {
    if (!reader->plan->open(*input.input, document, batchBytes)->next(work->batch) || !work->batch.last)
      return std::nullopt;
    Node& root = work->parse(document);
    Tally(false).add(*work, plan.atOnce->projections.root(), [](const Node& /*node*/, Diagnostic diagnostic) {
      throw Error(Fault::Data, std::move(diagnostic));
    });
    data.input.roots = {&root};
    Context context = code.makeContext(data, work->arena);
    for (std::size_t i = 0; i < request.destinations.size(); ++i) {
      const PlanKey::Output& key = plan.key.outputs[i];
      const WritePlan& format = *request.destinations[i].plan;
      Writer& writer = *writers.emplace_back(format.writer());
      KeptWhole whole(writer, work->arena);
      Emitter emitter(code, context, writer, format, key.mirrors);
      emitter.strictCopies = true;
      emitter.document(*key.root, key.branch, &whole, written[i]);
    }
    result.read = countRecords(root, &plan.records);
  } catch (const Error& error) {
    if (error.fault != Fault::Data) throw;
    return std::nullopt;
  }
  for (const Feed& feed : plan.feeds) {
    if (feed.kind == Feed::Kind::Mirror) written[feed.output].emplace_back(feed.branch, result.read);
  }
  for (std::size_t i = 0; i < writers.size(); ++i) request.destinations[i].sink->write(writers[i]->out.view());
  Warnings warnings;
  warnings.note(*plan.atOnce, work->parsed);
  warnings.completed(*plan.atOnce);
  result.warnings = warnings.finish(document.name);
  result.written = sumByBranch(written);
  if (request.progress) request.progress(result.read);
  return result;
}

}  // namespace graft::core
