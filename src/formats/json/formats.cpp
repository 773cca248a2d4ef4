// The formats json and jsonl, and their options.
#include "formats/encoding_option.h"
#include "formats/format.h"
#include "formats/json/read_plans.h"
#include "formats/json/write_plans.h"

namespace graft::core {
namespace {

bool readPlain(OptionReader& options) { return options.boolean("plain").value_or(false); }

class JsonFormat : public Format {
 public:
  explicit JsonFormat(OptionReader& options)
      : indented_(options.boolean("indent").value_or(true)),
        plain_(readPlain(options)),
        encoding_(readEncoding(options)) {}

  std::string_view name() const override { return "json"; }
  std::unique_ptr<ReadPlan> readPlan(const Projections& projections) const override {
    return json::documentReadPlan(projections, encoding_);
  }
  std::unique_ptr<WritePlan> writePlan(const Element& root) const override {
    return json::documentWritePlan(root, indented_, plain_, encoding_);
  }

 private:
  bool indented_;
  bool plain_;
  std::string encoding_;
};

class JsonLinesFormat : public Format {
 public:
  explicit JsonLinesFormat(OptionReader& options) : plain_(readPlain(options)), encoding_(readEncoding(options)) {}

  std::string_view name() const override { return "jsonl"; }
  std::unique_ptr<ReadPlan> readPlan(const Projections& projections) const override {
    return json::linesReadPlan(projections, encoding_);
  }
  std::unique_ptr<WritePlan> writePlan(const Element& root) const override {
    return json::linesWritePlan(root, plain_, encoding_);
  }

 private:
  bool plain_;
  std::string encoding_;
};

}  // namespace

std::shared_ptr<const Format> makeJsonFormat(OptionReader& options) { return std::make_shared<JsonFormat>(options); }

std::shared_ptr<const Format> makeJsonLinesFormat(OptionReader& options) {
  return std::make_shared<JsonLinesFormat>(options);
}

}  // namespace graft::core
