// Cuts JSON at commas, and JSON Lines at line ends. The comma at a cut belongs to neither batch.
// A batch has a `context` only if it stops at the limit on size, with no place found to cut.
#pragma once

#include <memory>

#include "formats/json/bindings.h"
#include "formats/reading.h"
#include "io/decoding.h"

namespace graft::core::json {

// What both cutters do: read, hand a batch its text, and keep count of the place.
class BatchFiller {
 public:
  BatchFiller(DecodedText text, std::size_t batchBytes)
      : source_(std::move(text.source)), offset_(text.offset), batchBytes_(batchBytes) {}

  // Gives the batch its place, and a little more text than it is likely to keep. False after the last batch.
  bool begin(Batch& batch);
  // Reads on. False at the end of the input, or at the limit on size.
  bool extend(Batch& batch);
  // Ends the batch at `end`. The next one starts at `resume`.
  void cut(Batch& batch, std::size_t end, std::size_t resume);

  std::size_t batchBytes() const { return batchBytes_; }
  bool ended() const { return ended_; }

 private:
  std::size_t step() const;
  bool read(Buffer& text, std::size_t count);

  std::unique_ptr<Source> source_;
  std::optional<std::uint64_t> offset_;
  std::size_t batchBytes_;
  Buffer rest_;
  std::uint32_t line_ = 1;
  std::uint32_t column_ = 1;
  bool first_ = true;
  bool more_ = true;
  bool ended_ = false;
};

std::unique_ptr<Cutter> documentCutter(BatchFiller filler, const Binding& root);
// If the lines are not `divisible`, they are all one batch.
std::unique_ptr<Cutter> linesCutter(BatchFiller filler, bool divisible);

}  // namespace graft::core::json
