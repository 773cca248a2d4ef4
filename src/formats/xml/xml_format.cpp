#include "formats/encoding_option.h"
#include "formats/format.h"
#include "formats/xml/reader.h"
#include "formats/xml/writer.h"
#include "structures/library.h"

namespace graft::core {
namespace {

class XmlFormat : public Format {
 public:
  explicit XmlFormat(xml::Options options) : options_(std::move(options)) {}

  std::string_view name() const override { return "xml"; }
  std::unique_ptr<ReadPlan> readPlan(const Projections& projections) const override {
    return xml::makeReadPlan(projections, options_);
  }
  std::unique_ptr<WritePlan> writePlan(const Element& root) const override {
    return xml::makeWritePlan(root, options_);
  }

 private:
  xml::Options options_;
};

// Like every path in a definition, it starts from the file that names it.
std::string readDtdPath(OptionReader& options) {
  const std::string path = options.text("dtd").value_or("");
  const SourceText* source = path.empty() ? nullptr : options.any("dtd")->key.span.source;
  return source == nullptr ? path : pathFrom(source->name, path);
}

}  // namespace

std::shared_ptr<const Format> makeXmlFormat(OptionReader& options) {
  xml::Options chosen{.indent = options.boolean("indent").value_or(true),
                      .encoding = readEncoding(options),
                      .dtd = readDtdPath(options)};
  return std::make_shared<XmlFormat>(std::move(chosen));
}

}  // namespace graft::core
