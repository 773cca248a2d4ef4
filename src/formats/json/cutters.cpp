#include "formats/json/cutters.h"

#include <algorithm>

#include "diagnostics/limits.h"
#include "formats/json/strings.h"

namespace graft::core::json {
namespace {

// In runs that a byte can count, which compilers turn into vector code.
std::size_t countLineFeeds(std::string_view text) {
  constexpr std::size_t kRun = 240;
  std::size_t count = 0;
  for (; text.size() >= kRun; text.remove_prefix(kRun)) {
    std::uint8_t inRun = 0;
    for (std::size_t i = 0; i < kRun; ++i) inRun += text[i] == '\n';
    count += inRun;
  }
  return count + std::count(text.begin(), text.end(), '\n');
}

class LinesCutter : public Cutter {
 public:
  LinesCutter(BatchFiller filler, bool divisible) : filler_(std::move(filler)), divisible_(divisible) {}

  bool next(Batch& batch) override {
    if (!filler_.begin(batch)) return false;
    std::size_t searched = filler_.batchBytes() - 1;
    do {
      const std::size_t lineEnd = divisible_ ? batch.text.view().find('\n', searched) : std::string_view::npos;
      if (lineEnd != std::string_view::npos) {
        filler_.cut(batch, lineEnd + 1, lineEnd + 1);
        break;
      }
      searched = std::max(searched, batch.text.size());
    } while (filler_.extend(batch));
    return true;
  }

 private:
  BatchFiller filler_;
  bool divisible_;
};

}  // namespace

bool BatchFiller::begin(Batch& batch) {
  if (!more_) return false;
  batch.text.clear();
  batch.text.append(rest_.view());
  batch.opening.clear();
  batch.closing.clear();
  batch.line = line_;
  batch.column = column_;
  batch.offset = offset_;
  batch.first = first_;
  batch.last = true;
  batch.opensElement = false;
  batch.context.reset();
  first_ = more_ = false;
  if (batch.text.size() <= batchBytes_) read(batch.text, batchBytes_ + step() - batch.text.size());
  return true;
}

std::size_t BatchFiller::step() const { return std::max<std::size_t>(batchBytes_ / 16, 256); }

bool BatchFiller::read(Buffer& text, std::size_t count) {
  if (ended_) return false;
  char* room = text.room(count);
  const std::size_t size = readFully(*source_, room, count);
  text.commit(room + size);
  ended_ = size < count;
  return size > 0;
}

bool BatchFiller::extend(Batch& batch) {
  if (ended_ || batch.text.size() < limits::kValueBytes + batchBytes_) return read(batch.text, step());
  // Its start may show a flaw that made it seem so long. To parse all of it would take several times its size.
  constexpr std::size_t kParsedBytes = std::size_t{16} << 20;
  batch.text.truncate(std::min(batch.text.size(), batchBytes_ + kParsedBytes));
  batch.context = std::make_shared<bool>(true);
  return false;
}

void BatchFiller::cut(Batch& batch, std::size_t end, std::size_t resume) {
  const std::string_view passed = batch.text.view().substr(0, resume);
  const std::size_t lineEnds = countLineFeeds(passed);
  line_ += lineEnds;
  column_ = lineEnds == 0 ? column_ + resume : resume - passed.rfind('\n');
  if (offset_) *offset_ += resume;
  rest_.clear();
  rest_.append(batch.text.view().substr(resume));
  batch.text.truncate(end);
  batch.last = false;
  more_ = true;
}

std::unique_ptr<Cutter> linesCutter(BatchFiller filler, bool divisible) {
  return std::make_unique<LinesCutter>(std::move(filler), divisible);
}

}  // namespace graft::core::json
