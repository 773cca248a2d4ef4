// Previews and whole runs.
#include <algorithm>

#include "api/authoring/data_files.h"
#include "api/authoring/survey.h"
#include "api/format_choice.h"
#include "api/reports.h"
#include "diagnostics/fail.h"
#include "formats/csv/row_splitter.h"
#include "io/spool.h"

namespace graft::authoring {
namespace {

constexpr std::size_t kShownBytes = std::size_t{32} << 10;
constexpr std::size_t kShownRows = 100;
constexpr std::size_t kShownRejects = 50;
constexpr std::size_t kShownValueBytes = 500;

// Keeps the start of what it is given.
class StartSink : public core::Sink {
 public:
  void write(std::string_view bytes) override { text += bytes.substr(0, kShownBytes + 1 - text.size()); }

  std::string text;
};

// The rows of what the CSV writer made, with its usual options.
std::vector<std::vector<std::string>> rowsOf(std::string_view csv) {
  core::Buffer padded;
  padded.append(csv);
  core::Arena arena;
  std::vector<core::Cell> scratch;
  core::RowSplitter splitter({}, padded.view(), 1, arena, scratch);
  std::vector<std::vector<std::string>> rows;
  for (core::CsvRow row; splitter.next(row);) {
    std::vector<std::string>& cells = rows.emplace_back();
    for (const core::Cell& cell : row.cells) cells.emplace_back(cell.text());
  }
  return rows;
}

// The root's children, if it only holds several documents together; else the whole, which is null.
std::vector<const Element*> branchesOf(const Element& root) {
  std::vector<const Element*> branches = root.content->children;
  const auto isLeaf = [](const Element* child) { return child->content->type != core::Type::None; };
  if (branches.size() < 2 || std::ranges::any_of(branches, isLeaf)) return {nullptr};
  return branches;
}

class Attempt {
 public:
  Attempt(const Subject& map, const Trial& trial) : sources_(map), survey_(sources_, sources_.own()), trial_(trial) {}

  Report preview(bool asTables) {
    std::deque<StartSink> sinks;
    attempt([&](const core::Engine& engine, core::RunRequest& request) {
      request.previewBytes = kPreviewBytes;
      request.settings.threads = 1;
      for (const Element* branch : branchesOf(*engine.program().output->root)) {
        const bool workbook = formatFor("", request)->name() == "xlsx";
        const std::string why = plan(engine, request, branch, asTables || workbook ? "csv" : "");
        report_.branches.back().notTabular = why;
        sinks.emplace_back();
        if (why.empty()) request.destinations.back().sink = &sinks.back();
      }
    });
    for (std::size_t i = 0; i < report_.branches.size(); ++i) show(sinks[i].text, asTables, report_.branches[i]);
    return std::move(report_);
  }

  Report runWhole(const Delivery& delivery, std::vector<Download>& downloads) {
    std::vector<std::shared_ptr<core::Spool>> spools;
    std::vector<std::unique_ptr<core::Sink>> encoders;
    rejects_ = std::make_shared<core::Spool>();
    attempt([&](const core::Engine& engine, core::RunRequest& request) {
      const std::vector<const Element*> whole = {nullptr};
      for (const Element* branch : delivery.oneFile ? whole : branchesOf(*engine.program().output->root)) {
        if (const std::string why = plan(engine, request, branch, delivery.format); !why.empty()) core::failUsage(why);
        core::Destination& destination = request.destinations.back();
        destination.sink = spools.emplace_back(std::make_shared<core::Spool>()).get();
        if (auto encoder = destination.plan->encode(*destination.sink)) {
          destination.sink = encoders.emplace_back(std::move(encoder)).get();
        }
      }
    });
    if (report_.failed) return std::move(report_);
    for (const auto& encoder : encoders) encoder->finish();
    const auto offer = [&](std::string name, const std::shared_ptr<core::Spool>& spool) {
      const auto read = [spool](std::uint64_t at, char* into, std::size_t size) {
        return spool->readAt(at, into, size);
      };
      downloads.push_back({std::move(name), spool->size(), read});
    };
    for (std::size_t i = 0; i < spools.size(); ++i)
      offer(report_.branches[i].name + '.' + report_.branches[i].format, spools[i]);
    if (report_.rejected > 0) offer("rejects.jsonl", rejects_);
    return std::move(report_);
  }

 private:
  std::shared_ptr<const core::Format> formatFor(const std::string& given, const core::RunRequest& request) const {
    // A format that is asked for by name has none of the structure's options.
    const core::FormatChoice formats(given.empty() ? survey_.program->output->format : std::nullopt);
    const auto format = formats.choose(given, "");
    return format != nullptr ? format : formats.choose(request.inputs.front().format->name(), "");
  }

  // Adds the branch to the report, and a destination with no sink yet; or says why the format cannot hold it.
  std::string plan(const core::Engine& engine, core::RunRequest& request, const Element* branch,
                   const std::string& given) {
    const std::shared_ptr<const core::Format> format = formatFor(given, request);
    const Element& named = branch == nullptr ? *engine.program().output->root : *branch;
    report_.branches.push_back({named.name, std::string(format->name()), branch == nullptr});
    try {
      request.destinations.push_back({branch, format->writePlan(engine.rootFor(branch))});
    } catch (const Error& error) {
      return error.diagnostics.front().message;
    }
    return {};
  }

  void note(Diagnostic diagnostic) {
    if (diagnostic.value) diagnostic.value = clipped(*diagnostic.value, kShownValueBytes);
    report_.problems.push_back({sources_.shown(diagnostic), survey_.elementOf(diagnostic)});
  }

  // The map's own mistakes are not repeated here: `describe` has them.
  void attempt(core::Callback<void(const core::Engine&, core::RunRequest&)> prepare) {
    report_.failed = true;
    if (!survey_.mistakes.empty()) {
      if (rejects_ != nullptr) note(survey_.mistakes.sorted().front());
      return;
    }
    try {
      const core::Engine engine(survey_.program);
      core::RunRequest request = requestFor(engine, sources_.folder(), trial_);
      request.reject = [&](const core::Reject& reject) {
        if (rejects_ != nullptr) rejects_->write(core::rejectLine(sources_.shown(reject.diagnostic), reject.record));
        if (report_.problems.size() < kShownRejects) note(reject.diagnostic);
      };
      prepare(engine, request);
      count(request.destinations.empty() ? core::RunResult() : engine.run(request));
      report_.failed = false;
    } catch (const Error& error) {
      if (error.fault == Fault::Cancelled) throw;
      report_.branches.clear();
      for (const Diagnostic& diagnostic : error.diagnostics) note(diagnostic);
    }
  }

  void count(const core::RunResult& result) {
    report_.read = result.read;
    report_.rejected = result.rejected;
    report_.partial = result.cutShort;
    for (Branch& branch : report_.branches) {
      for (const auto& [name, written] : result.written)
        branch.written += branch.whole || name == branch.name ? written : 0;
    }
    for (const Diagnostic& warning : result.warnings) note(warning);
  }

  static void show(const std::string& text, bool asTable, Branch& branch) {
    branch.clipped = text.size() > kShownBytes;
    if (!asTable) {
      branch.text = clipped(text, kShownBytes);
      return;
    }
    branch.table = rowsOf(text);
    if (branch.clipped) branch.table.pop_back();  // It may have been cut.
    branch.clipped = branch.clipped || branch.table.size() > kShownRows + 1;
    branch.table.resize(std::min(branch.table.size(), kShownRows + 1));
  }

  Sources sources_;
  const Survey survey_;
  const Trial& trial_;
  std::shared_ptr<core::Spool> rejects_;  // of a whole run
  Report report_;
};

}  // namespace

Report preview(const Subject& map, const Trial& trial, bool asTables) { return Attempt(map, trial).preview(asTables); }

Report runWhole(const Subject& map, const Trial& trial, const Delivery& delivery, std::vector<Download>& downloads) {
  return Attempt(map, trial).runWhole(delivery, downloads);
}

}  // namespace graft::authoring
