// What stands between an output's writer and its file: compression, and an append's encoder.
#pragma once

#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "io/gzip.h"
#include "io/streams.h"

namespace graft::core {

// Makes the stage between an append's bytes and the file, or null for none. `existing` is what the file holds, and is
// null if it is missing or empty. See WritePlan::encodeAfter.
using AppendEncoder = std::function<std::unique_ptr<Sink>(Input* existing, Sink& file)>;

// Sinks that each write to the one before. What is written goes to the last.
class OutputStages : public Sink {
 public:
  OutputStages(Sink& base, bool packed, const AppendEncoder& encoder = {}, Input* existing = nullptr) : top_(&base) {
    if (packed) add(gzipSink(*top_));
    if (encoder) add(encoder(existing, *top_));
  }
  ~OutputStages() override {
    while (!stages_.empty()) stages_.pop_back();
  }

  void write(std::string_view bytes) override { top_->write(bytes); }
  void finish() override {
    for (; !stages_.empty(); stages_.pop_back()) stages_.back()->finish();
  }

 private:
  void add(std::unique_ptr<Sink> stage) {
    if (stage) top_ = stages_.emplace_back(std::move(stage)).get();
  }

  Sink* top_;
  std::vector<std::unique_ptr<Sink>> stages_;
};

}  // namespace graft::core
