#include "formats/format.h"
#include "formats/xlsx/xlsx_reader.h"
#include "formats/xlsx/xlsx_writer.h"

namespace graft::core {
namespace {

class XlsxFormat final : public Format {
 public:
  explicit XlsxFormat(XlsxOptions options) : options_(std::move(options)) {}

  std::string_view name() const override { return "xlsx"; }
  std::unique_ptr<ReadPlan> readPlan(const Projections& projections) const override {
    return makeXlsxReadPlan(options_, projections);
  }
  std::unique_ptr<WritePlan> writePlan(const Element& root) const override { return makeXlsxWritePlan(options_, root); }
  std::optional<std::string> outline(const std::vector<Input*>& inputs) const override {
    return outlineXlsx(options_, inputs);
  }

 private:
  XlsxOptions options_;
};

}  // namespace

std::shared_ptr<const Format> makeXlsxFormat(OptionReader& options) {
  XlsxOptions own;
  own.sheet = options.text("sheet");
  own.header = options.boolean("header").value_or(true);
  own.skip = options.integer("skip", 0, INT32_MAX);
  const std::optional<std::string> merged = options.text("merged");
  own.mergedGiven = merged.has_value();
  own.fillMerged = merged == "fill";
  if (merged && merged != "fill" && merged != "once") options.refuse("merged", R"(`merged` is "fill" or "once")");
  return std::make_shared<XlsxFormat>(std::move(own));
}

}  // namespace graft::core
