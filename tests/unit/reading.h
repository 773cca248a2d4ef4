// Formats from text, and documents batch by batch, for the unit tests and the fuzz targets.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "formats/format.h"
#include "values/callback.h"

namespace graft::core {

inline std::shared_ptr<const Format> formatOf(const std::string& text) {
  const SourceText source{"format", text};
  Mistakes mistakes;
  std::shared_ptr<const Format> format = makeFormat(parseConfigured(source, mistakes), mistakes);
  mistakes.raise();
  return format;
}

// The document is called "in".
inline void forEachBatch(const ReadPlan& plan, std::string_view bytes, std::size_t batchBytes,
                         Callback<void(const Batch&, const ParsedBatch&)> visit) {
  const std::shared_ptr<Input> input = memoryInput("in", bytes);
  Document document("in", 0);
  const std::unique_ptr<Cutter> cutter = plan.open(*input, document, batchBytes);
  const std::unique_ptr<BatchParser> parser = plan.parser();
  Arena arena;
  ParsedBatch parsed;
  for (Batch batch; cutter->next(batch); arena.reset()) {
    parser->parse(batch, document, arena, parsed);
    visit(batch, parsed);
  }
}

}  // namespace graft::core
