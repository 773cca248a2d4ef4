#include "api/output_sinks.h"

#include "diagnostics/fail.h"

namespace graft::core {
namespace {

class WriterSink : public Sink {
 public:
  explicit WriterSink(const Output::Writer& write) : write_(write) {}
  void write(std::string_view bytes) override {
    if (!bytes.empty()) write_(bytes);
  }

 private:
  const Output::Writer& write_;
};

}  // namespace

OutputSinks::~OutputSinks() {
  while (!sinks_.empty()) sinks_.pop_back();
}

Sink& OutputSinks::keep(std::unique_ptr<Sink> sink) { return *sinks_.emplace_back(std::move(sink)); }

Sink& OutputSinks::open(const Output& output) {
  if (output.kind == Output::Kind::File) return store_.create(output.name);
  if (output.kind == Output::Kind::Writer) return keep(std::make_unique<WriterSink>(output.write));
  return keep(std::make_unique<StringSink>(texts_.emplace_front(output.into, std::string()).second));
}

Sink& OutputSinks::open(const Output& output, const std::shared_ptr<const WritePlan>& plan) {
  if (output.append) {
    if (output.kind != Output::Kind::File) failUsage("only a file can be appended to", "name one with -o");
    return store_.append(output.name, plan);
  }
  Sink& destination = open(output);
  std::unique_ptr<Sink> encoder = plan->encode(destination);
  return encoder ? keep(std::move(encoder)) : destination;
}

Sink& OutputSinks::openSeries(const std::shared_ptr<const FilePerRecordPlan>& plan) {
  return keep(plan->separate([this, plan](const std::string& path, const Spool& bytes) {
    Sink& file = store_.createInSeries(path);
    const std::unique_ptr<Sink> encoder = plan->documentPlan().encode(file);
    bytes.copyTo(encoder ? *encoder : file);
    if (encoder) encoder->finish();
  }));
}

void OutputSinks::finish() {
  for (; !sinks_.empty(); sinks_.pop_back()) sinks_.back()->finish();
}

void OutputSinks::publish() {
  for (auto& [into, text] : texts_) *into = std::move(text);
}

}  // namespace graft::core
