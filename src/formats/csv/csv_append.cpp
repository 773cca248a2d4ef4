#include "formats/csv/csv_append.h"

#include <algorithm>

#include "diagnostics/fail.h"
#include "formats/csv/row_splitter.h"
#include "formats/table/names.h"
#include "io/decoding.h"

namespace graft::core {
namespace {

class AppendingSink final : public Sink {
 public:
  AppendingSink(Sink& file, const std::string& encoding, std::size_t headerBytes, std::string lineEnd)
      : encoder_(encoding.empty() ? nullptr : encodeText(file, encoding, Unencodable::Refuse)),
        next_(encoder_ != nullptr ? *encoder_ : file),
        toDrop_(headerBytes),
        lineEnd_(std::move(lineEnd)) {}

  void write(std::string_view bytes) override {
    const std::size_t dropped = std::min(toDrop_, bytes.size());
    toDrop_ -= dropped;
    if (dropped == bytes.size()) return;
    if (!lineEnd_.empty()) next_.write(std::exchange(lineEnd_, {}));
    next_.write(bytes.substr(dropped));
  }
  void finish() override {
    if (encoder_ != nullptr) encoder_->finish();
  }

 private:
  std::unique_ptr<Sink> encoder_;
  Sink& next_;
  std::size_t toDrop_;
  std::string lineEnd_;  // that the existing last line lacks
};

// The first row that is not blank, and its names as they are compared.
std::vector<std::string> firstNames(const Buffer& text, const CsvDialect& dialect, std::string& line) {
  Arena arena;
  std::vector<Cell> cells;
  RowSplitter splitter(dialect, text.view(), 1, arena, cells);
  std::vector<std::string> names;
  for (CsvRow row; names.empty() && splitter.next(row);) {
    if (row.blank) continue;
    line = text.view().substr(row.begin, row.end - row.begin);
    for (const Cell& cell : row.cells) names.push_back(foldName(cell.text()));
  }
  return names;
}

void checkHeader(Input& existing, const CsvOptions& options, std::string_view header) {
  Buffer start;
  const std::unique_ptr<Source> source = decodeText(existing.open(), options.encoding);
  const std::size_t wanted = 4 * header.size() + 4096;
  char* const into = start.room(wanted);
  while (const std::size_t count = source->read(into + start.size(), wanted - start.size())) {
    start.commit(into + start.size() + count);
    if (start.size() == wanted) break;
  }
  Buffer own;
  own.append(header.substr(header.starts_with("\xEF\xBB\xBF") ? 3 : 0));
  std::string oldLine;
  std::string newLine;
  if (firstNames(start, options.dialect, oldLine) == firstNames(own, options.dialect, newLine)) return;
  failDataAt({existing.name(), 1, 1},
             "cannot append: the file's header is " + quotedText(oldLine) + ", and that of the new rows is " +
                 quotedText(newLine),
             "write to another file, or give the rows the same columns, order and delimiter");
}

}  // namespace

std::unique_ptr<Sink> appendToCsv(Input& existing, Sink& file, const CsvOptions& options, std::string_view header) {
  if (options.header) checkHeader(existing, options, header);
  const std::shared_ptr<const Seekable> bytes = existing.seekable();
  char first[3] = {};
  char last[2] = {};
  bytes->readAt(0, first, sizeof first);
  const std::size_t tail = std::min<std::uint64_t>(bytes->size(), sizeof last);
  bytes->readAt(bytes->size() - tail, last + sizeof last - tail, tail);

  // The file's own mark says how it goes on, and an encoding that names its byte order writes no second mark.
  const std::string_view mark(first, sizeof first);
  std::string encoding = options.encoding;
  if (mark == "\xEF\xBB\xBF") encoding.clear();
  if (mark.starts_with("\xFF\xFE")) encoding = "UTF-16LE";
  if (mark.starts_with("\xFE\xFF")) encoding = "UTF-16BE";
  const char lastByte = last[foldName(encoding) == "utf-16le" ? 0 : 1];
  const bool ended = lastByte == '\n' || lastByte == '\r';
  return std::make_unique<AppendingSink>(file, encoding, header.size(), ended ? "" : options.newline);
}

}  // namespace graft::core
