#include "formats/csv/csv_append.h"

#include <algorithm>

#include "diagnostics/fail.h"
#include "formats/csv/row_splitter.h"
#include "formats/table/names.h"
#include "io/decoding.h"

namespace graft::core {
namespace {

struct Existing {
  std::string encoding;
  bool ended = false;  // its last line has a line end
  bool endsWithCrLf = false;
};

class AppendingSink final : public Sink {
 public:
  AppendingSink(Sink& file, const Existing& existing, const CsvOptions& options, std::size_t headerBytes)
      : encoder_(encodeText(file, existing.encoding, Unencodable::Refuse)),
        toDrop_(headerBytes),
        lineEnd_(existing.ended ? "" : options.newline),
        quote_(options.dialect.quote),
        addsReturns_(existing.endsWithCrLf && options.newline == "\n") {}

  void write(std::string_view bytes) override {
    const std::size_t dropped = std::min(toDrop_, bytes.size());
    toDrop_ -= dropped;
    if (dropped == bytes.size()) return;
    if (!lineEnd_.empty()) encoder_->write(std::exchange(lineEnd_, {}));
    bytes.remove_prefix(dropped);
    encoder_->write(addsReturns_ ? withReturns(bytes) : bytes);
  }
  void finish() override { encoder_->finish(); }

 private:
  // A line end inside quotes is a cell's own.
  std::string_view withReturns(std::string_view bytes) {
    changed_.clear();
    for (const char byte : bytes) {
      quoted_ = quoted_ != (byte == quote_);
      if (byte == '\n' && !quoted_) changed_.append('\r');
      changed_.append(byte);
    }
    return changed_.view();
  }

  std::unique_ptr<Sink> encoder_;
  std::size_t toDrop_;
  std::string lineEnd_;  // that the existing last line lacks
  std::optional<char> quote_;
  bool addsReturns_;
  bool quoted_ = false;
  Buffer changed_;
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
  start.commit(into + readFully(*source, into, wanted));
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

std::string encodedAs(std::string_view text, std::string_view encoding) {
  std::string bytes;
  StringSink sink(bytes);
  const std::unique_ptr<Sink> encoder = encodeText(sink, encoding, Unencodable::Refuse);
  encoder->write(text);
  encoder->finish();
  return bytes;
}

// The file's own mark says how it goes on, and an encoding that names its byte order writes no second mark.
std::string encodingToGoOn(std::string_view start, const std::string& stated) {
  for (const char* encoding : {"UTF-8", "UTF-32LE", "UTF-32BE", "UTF-16LE", "UTF-16BE"}) {
    if (start.starts_with(encodedAs("\uFEFF", encoding))) return encoding;
  }
  return stated;
}

}  // namespace

std::unique_ptr<Sink> appendToCsv(Input& existing, Sink& file, const CsvOptions& options, std::string_view header) {
  if (options.header) checkHeader(existing, options, header);
  const std::shared_ptr<const Seekable> bytes = existing.seekable();
  constexpr std::uint64_t kTwoCharacters = 8;
  std::string first(std::min(bytes->size(), kTwoCharacters), '\0');
  std::string last = first;
  bytes->readAt(0, first.data(), first.size());
  bytes->readAt(bytes->size() - last.size(), last.data(), last.size());
  const std::string encoding = encodingToGoOn(first, options.encoding);
  const auto endsWith = [&](std::string_view text) { return last.ends_with(encodedAs(text, encoding)); };
  const Existing found{encoding, endsWith("\n") || endsWith("\r"), endsWith("\r\n")};
  return std::make_unique<AppendingSink>(file, found, options, header.size());
}

}  // namespace graft::core
