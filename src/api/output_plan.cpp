#include "api/output_plan.h"

#include "api/compiled_map.h"
#include "diagnostics/fail.h"

namespace graft::core {
namespace {

class RejectsPlan : public WritePlan {
 public:
  std::unique_ptr<Writer> writer() const override { return nullptr; }
  bool canAppend() const override { return true; }
};

// A path with fields needs no branch where the output holds nothing but one repeating element.
const Element* onlyRepeatingChild(const Element& root) {
  const std::vector<const Element*>& children = root.content->children;
  return children.size() == 1 && children.front()->repeats() ? children.front() : nullptr;
}

}  // namespace

OutputPlan planOutput(const Map::State& map, const Output& output, std::string_view lastResort) {
  const Element* branch = map.branchNamed(output.branch);
  if (output.format.empty() && (hasExtension(output.name, ".xls") || hasExtension(output.name, ".xlsm"))) {
    failUsage("cannot write " + output.name + " in the format that its name says", "name a workbook .xlsx");
  }
  std::shared_ptr<const Format> format = map.outputFormats.choose(output.format, output.name);
  if (!format) format = map.outputFormats.choose(lastResort, {});

  if (output.fields && hasFields(output.name)) {
    const Element* records = branch != nullptr ? branch : onlyRepeatingChild(*map.program().output->root);
    if (records == nullptr || !records->repeats()) {
      failUsage("the path " + output.name + " has fields, which need a branch that repeats",
                "name a repeating child of the output root, as in -o 'order=out/{@id}.xml'");
    }
    if (output.append) failUsage("a file for each record cannot be appended to");
    const auto series = std::make_shared<FilePerRecordPlan>(*format, *records, parseNamePattern(output.name, *records));
    return {records, series, series};
  }
  std::shared_ptr<const WritePlan> plan = map.writePlan(*format, branch);
  if (output.append && !plan->canAppend()) {
    failUsage("cannot append to " + std::string(format->name()), "rows can be added only to CSV and JSON Lines");
  }
  return {branch, std::move(plan)};
}

std::shared_ptr<const WritePlan> rejectsPlan() {
  static const std::shared_ptr<const WritePlan> plan = std::make_shared<RejectsPlan>();
  return plan;
}

}  // namespace graft::core
