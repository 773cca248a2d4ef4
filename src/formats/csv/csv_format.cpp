#include "formats/csv/csv_reader.h"
#include "formats/csv/csv_writer.h"
#include "formats/encoding_option.h"
#include "formats/format.h"

namespace graft::core {
namespace {

class CsvFormat final : public Format {
 public:
  explicit CsvFormat(CsvOptions options) : options_(std::move(options)) {}

  std::string_view name() const override { return "csv"; }
  std::unique_ptr<ReadPlan> readPlan(const Projections& projections) const override {
    return makeCsvReadPlan(options_, projections);
  }
  std::unique_ptr<WritePlan> writePlan(const Element& root) const override { return makeCsvWritePlan(options_, root); }
  std::optional<std::string> outline(const std::vector<Input*>& inputs) const override {
    return outlineCsv(options_, inputs);
  }

 private:
  CsvOptions options_;
};

bool isMark(const std::string& text) {
  return text.size() == 1 && static_cast<signed char>(text[0]) > 0 && text != "\n" && text != "\r";
}

void readMarks(OptionReader& reader, CsvOptions& options) {
  CsvDialect& dialect = options.dialect;
  const std::optional<std::string> delimiter = reader.text("delimiter");
  if (delimiter && isMark(*delimiter)) {
    dialect.delimiter = delimiter->front();
    options.delimiterGiven = true;
  } else if (delimiter) {
    reader.refuse("delimiter", "a delimiter is one ASCII character, and not a line end",
                  R"(a tab is "\t", in double quotes)");
  }
  const std::optional<std::string> quote = reader.text("quote");
  if (quote && quote->empty()) {
    dialect.quote.reset();
  } else if (quote && isMark(*quote) && *quote != " " && *quote != "\t") {
    dialect.quote = quote->front();
  } else if (quote) {
    reader.refuse("quote", "a quote is one ASCII character, and not a space or a line end", R"("" turns quoting off)");
  }
  if (dialect.quote == dialect.delimiter) {
    reader.refuse(quote ? "quote" : "delimiter", "the quote and the delimiter must differ");
  }
}

std::shared_ptr<const Format> makeTextTable(OptionReader& reader, CsvOptions options) {
  readMarks(reader, options);
  options.header = reader.boolean("header").value_or(true);
  options.dialect.trim = reader.boolean("trim").value_or(true);
  options.excel = reader.boolean("excel").value_or(false);
  options.skip = reader.integer("skip", 0, INT32_MAX);
  options.encoding = readEncoding(reader);
  options.newline = reader.text("newline").value_or("\n");
  if (options.newline != "\n" && options.newline != "\r\n" && options.newline != "\r") {
    reader.refuse("newline", R"(a newline is "\n", "\r\n" or "\r", in double quotes)");
  }
  return std::make_shared<CsvFormat>(std::move(options));
}

}  // namespace

std::shared_ptr<const Format> makeCsvFormat(OptionReader& options) { return makeTextTable(options, {}); }

std::shared_ptr<const Format> makeTsvFormat(OptionReader& options) {
  return makeTextTable(options, {.dialect = {.delimiter = '\t'}, .delimiterGiven = true});
}

}  // namespace graft::core
