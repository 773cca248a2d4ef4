#include "formats/csv/csv_cutter.h"

#include <algorithm>
#include <bit>

#include "diagnostics/fail.h"
#include "diagnostics/limits.h"
#include "formats/csv/row_splitter.h"
#include "io/decoding.h"
#include "values/line_ends.h"

namespace graft::core {
namespace {

constexpr std::size_t kHeadBytes = 32 << 10;
constexpr std::size_t kSlackBytes = 512;

// Follows quotes as RowSplitter does, without visiting anything else: a quote opens a cell only at the cell's start.
class QuoteTracker {
 public:
  explicit QuoteTracker(const CsvDialect& dialect) : dialect_(dialect) {}

  bool insideQuotesAt(const char* text, std::size_t end) {
    if (!dialect_.quote) return false;
    const Lanes quote = repeatLanes(*dialect_.quote);
    const auto isQuote = [quote](Lanes bytes) { return bytes == quote; };
    for (std::size_t block = position_; block < end; block += kBlockBytes) {
      std::uint64_t mask = blockBits(text + block, isQuote) & firstBits(end - block);
      for (; mask != 0; mask &= mask - 1) {
        const std::size_t at = block + std::countr_zero(mask);
        if (inside_) afterClose_ = at + 1;
        inside_ = !inside_ && (at == afterClose_ || beginsCell(text, at));
      }
    }
    position_ = end;
    return inside_;
  }

 private:
  bool beginsCell(const char* text, std::size_t at) const {
    for (; at > 0; --at) {
      const char before = text[at - 1];
      if (before == dialect_.delimiter || before == '\n' || before == '\r') return true;
      if (!dialect_.isPadding(before)) return false;
    }
    return true;
  }

  CsvDialect dialect_;
  std::size_t position_ = 0;
  std::size_t afterClose_ = 0;  // a quote here is the second of a pair
  bool inside_ = false;
};

[[noreturn]] void failTooLong(Place place) {
  failDataAt(std::move(place), "a row is longer than 1 GB", "look for a quote that is never closed");
}

}  // namespace

CsvCutter::CsvCutter(Input& input, const CsvOptions& options, const TableShape& shape, std::size_t batchBytes)
    : file_(input.name()), batchBytes_(shape.divisible ? std::min(batchBytes, limits::kValueBytes / 4) : SIZE_MAX) {
  DecodedText decoded = decodeWithOffset(input.open(), options.encoding);
  source_ = std::move(decoded.source);
  Buffer start;
  for (std::size_t wanted = kHeadBytes; table_ == nullptr; wanted *= 4) {
    if (start.size() > limits::kValueBytes / 4) failTooLong({file_, 1, 1});
    while (start.size() < wanted && take(start, wanted - start.size())) {
    }
    if (auto table = readCsvHead(start.view(), sourceEnded_, options, shape, file_)) {
      table_ = std::make_shared<CsvTable>(std::move(*table));
    }
  }
  opening_ = start.view().substr(0, table_->rowsBegin);
  line_ = table_->rowsLine;
  pending_ = std::move(start);
  pendingAt_ = table_->rowsBegin;
  if (decoded.offset) offset_ = *decoded.offset + pendingAt_;
}

bool CsvCutter::next(Batch& batch) {
  if (done_) return false;
  const bool hasContainers = first_ && table_->binding.shape->containers.size() > 1;
  batch.text.clear();
  batch.text.room(1);
  done_ = takeRows(batch.text, hasContainers && batchBytes_ != SIZE_MAX ? 4 * batchBytes_ : batchBytes_);
  batch.opening = opening_;
  batch.closing.clear();
  batch.line = line_;
  batch.column = 1;
  batch.offset = offset_;
  batch.first = first_;
  batch.last = done_;
  batch.opensElement = hasContainers && !done_;
  batch.context = table_;
  first_ = false;
  if (!done_) line_ += countLineEnds(batch.text.view());
  if (offset_) *offset_ += batch.text.size();
  return true;
}

bool CsvCutter::takeRows(Buffer& text, std::size_t target) {
  const auto reach = [&](std::size_t size) {
    while (text.size() < size) {
      if (text.size() > 2 * limits::kValueBytes && target == SIZE_MAX) {
        failDataAt({file_}, "the map holds this whole table in memory, and it is larger than 2 GB",
                   "loop over its rows once, so that they can be streamed");
      }
      if (!take(text, std::min(size - text.size(), limits::kValueBytes / 256) + kSlackBytes)) return false;
    }
    return true;
  };
  QuoteTracker quotes(table_->dialect);
  // One byte past a line end shows whether it is a CRLF; one more, whether the file goes on.
  for (std::size_t at = std::min(target, SIZE_MAX - 4) - 1; reach(at + 3); ++at) {
    const char* const data = text.data();
    const auto isLineEnd = [](char byte) { return byte == '\n' || byte == '\r'; };
    at = std::find_if(data + at, data + text.size() - 3, isLineEnd) - data;
    if (at > target + limits::kValueBytes) failTooLong(placeInText(file_, text.view(), line_, target - 1));
    if (!isLineEnd(data[at]) || quotes.insideQuotesAt(data, at)) continue;
    giveBack(text, at + (data[at] == '\r' && data[at + 1] == '\n' ? 2 : 1));
    return false;
  }
  if (!quotes.insideQuotesAt(text.data(), text.size())) return true;
  stopBeforeOpenQuote(text);
  return false;
}

void CsvCutter::stopBeforeOpenQuote(Buffer& text) {
  Arena arena;
  std::vector<Cell> cells;
  RowSplitter splitter(table_->dialect, text.view(), line_, arena, cells);
  CsvRow row;
  while (splitter.next(row)) arena.reset();
  if (row.begin == 0 || batchBytes_ == SIZE_MAX) failUnclosedQuote({file_, row.faultyCell.line, row.faultyCell.column});
  giveBack(text, row.begin);
}

bool CsvCutter::take(Buffer& text, std::size_t count) {
  if (pendingAt_ < pending_.size()) {
    const std::string_view bytes = pending_.view().substr(pendingAt_, count);
    text.append(bytes);
    pendingAt_ += bytes.size();
    return true;
  }
  if (sourceEnded_) return false;
  pending_.clear();
  pendingAt_ = 0;
  char* const into = text.room(count);
  const std::size_t size = source_->read(into, count);
  text.commit(into + size);
  sourceEnded_ = size == 0;
  return size != 0;
}

void CsvCutter::giveBack(Buffer& text, std::size_t size) {
  if (pending_.empty()) {
    pending_.append(text.view().substr(size));
  } else {
    pendingAt_ -= text.size() - size;
  }
  text.truncate(size);
}

}  // namespace graft::core
