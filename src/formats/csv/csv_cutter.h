// Cuts a CSV file into batches of whole rows. Each batch's context is the file's CsvTable.
#pragma once

#include <memory>
#include <optional>

#include "formats/csv/csv_head.h"
#include "formats/reading.h"

namespace graft::core {

class CsvCutter final : public Cutter {
 public:
  // Reads the header. The shape outlives the batches.
  CsvCutter(Input& input, const CsvOptions& options, const TableShape& shape, std::size_t batchBytes);

  bool next(Batch& batch) override;
  const CsvTable& table() const { return *table_; }

 private:
  // Appends up to `count` bytes, and says whether there were any.
  bool take(Buffer& text, std::size_t count);
  // Keeps what follows `size` for the next batch.
  void giveBack(Buffer& text, std::size_t size);
  // Fills `text` with rows until it has `target` bytes, and says whether the file ends with them.
  bool takeRows(Buffer& text, std::size_t target);
  // The file ends inside a quote. The rows before that one are given out first, so that their errors come first.
  void stopBeforeOpenQuote(Buffer& text);

  std::string file_;
  std::unique_ptr<Source> source_;
  std::shared_ptr<const CsvTable> table_;
  std::size_t batchBytes_;
  std::string opening_;
  Buffer pending_;  // read from the source, and in no batch from pendingAt_ on
  std::size_t pendingAt_ = 0;
  std::optional<std::uint64_t> offset_;
  std::uint32_t line_ = 1;
  bool sourceEnded_ = false;
  bool first_ = true;
  bool done_ = false;
};

}  // namespace graft::core
