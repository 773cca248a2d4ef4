#include "formats/csv/csv_writer.h"

#include <algorithm>

#include "diagnostics/fail.h"
#include "formats/csv/csv_append.h"
#include "formats/csv/marks.h"
#include "formats/table/names.h"
#include "formats/table/table_writer.h"
#include "io/decoding.h"

namespace graft::core {
namespace {

// Copies the first and last `Word` of a text that is at least that long, and gives them. They are all of it if it is at
// most twice as long.
template <class Word>
Lanes copyEnds(char* to, std::string_view text) {
  Word first;
  Word last;
  std::memcpy(&first, text.data(), sizeof first);
  std::memcpy(&last, text.data() + text.size() - sizeof last, sizeof last);
  std::memcpy(to, &first, sizeof first);
  std::memcpy(to + text.size() - sizeof last, &last, sizeof last);
  using Pair = std::uint64_t __attribute__((vector_size(16)));
  return reinterpret_cast<Lanes>(Pair{first, last});
}

// Copies a text that is not empty, and says whether it has a mark. It touches no byte outside the two.
inline bool copyFindingMark(char* to, std::string_view text, const CsvMarks& marks) {
  if (text.size() <= 16) {
    const Lanes bytes = text.size() >= 8   ? copyEnds<std::uint64_t>(to, text)
                        : text.size() >= 4 ? copyEnds<std::uint32_t>(to, text)
                        : text.size() >= 2 ? copyEnds<std::uint16_t>(to, text)
                                           : copyEnds<std::uint8_t>(to, text);
    return bitsOf(marks(bytes)) != 0;
  }
  const auto copyLanes = [&](std::size_t at) {
    const Lanes bytes = loadLanes(text.data() + at);
    std::memcpy(to + at, &bytes, sizeof bytes);
    return marks(bytes);
  };
  Lanes found = copyLanes(text.size() - 16);
  for (std::size_t at = 0; at + 16 < text.size(); at += 16) found |= copyLanes(at);
  return bitsOf(found) != 0;
}

bool isSpace(char byte) { return byte == ' ' || byte == '\t'; }

// A spreadsheet would run it. A signed number is harmless, and stays a number.
bool looksLikeFormula(std::string_view text) {
  if (!std::string_view("=+-@\t\r").contains(text.front())) return false;
  return (text.front() != '-' && text.front() != '+') || text.find_first_not_of("0123456789.,", 1) != std::string::npos;
}

class CsvSpelling final : public RowSpelling {
 public:
  CsvSpelling(const CsvOptions& options, const std::vector<std::string>& names)
      : quote_(options.dialect.quote),
        marks_(options.dialect.delimiter, quote_.value_or(options.dialect.delimiter)),
        excel_(options.excel),
        plainValuesAreSafe_(std::string_view(",;\t|").contains(options.dialect.delimiter) &&
                            quote_.value_or('"') == '"') {
    separator = options.dialect.delimiter;
    rowEnd = options.newline;
    if (quote_) loneEmptyCell.assign(2, *quote_);
    Buffer text;
    const std::string encoding = foldName(options.encoding);
    // Plain "UTF-16" gets its mark from the encoder.
    if (excel_ && (isUtf8(encoding) || encoding == "utf-16le" || encoding == "utf-16be")) {
      text.append("\xEF\xBB\xBF");
    }
    for (std::size_t i = 0; options.header && i < names.size(); ++i) {
      appendText(text, names[i]);
      text.append(i + 1 < names.size() ? std::string_view(&separator, 1) : rowEnd);
    }
    header = text.view();
  }

  void appendCell(Buffer& out, const Value& value, const Content& content) const override {
    if (value.isText()) return appendText(out, value.text());
    if (!value.missing() && plainValuesAreSafe_ && content.spelling.plain()) return appendPlain(out, value);
    appendTyped(out, value, content);
  }

 private:
  [[gnu::noinline]] static void appendPlain(Buffer& out, const Value& value) {
    out.commit(writePlain(out.room(kPlainBytes), value));
  }

  [[gnu::noinline]] void appendTyped(Buffer& out, const Value& value, const Content& content) const {
    if (value.missing()) {
      if (content.nullText) appendText(out, *content.nullText);
      return;
    }
    const std::size_t begin = out.size();
    appendValue(out, value, content.spelling);
    const std::string spelled(out.view().substr(begin));
    out.truncate(begin);
    appendAsItIs(out, spelled);
  }

  void appendText(Buffer& out, std::string_view text) const {
    if (excel_) return appendInert(out, text);
    appendAsItIs(out, text);
  }

  [[gnu::noinline]] void appendInert(Buffer& out, std::string_view text) const {
    if (text.empty() || !looksLikeFormula(text)) return appendAsItIs(out, text);
    appendAsItIs(out, '\'' + std::string(text));
  }

  void appendAsItIs(Buffer& out, std::string_view text) const {
    if (text.empty()) return;
    if (!out.hasRoom(text.size())) return appendAfterGrowing(out, text);
    char* const to = out.room(text.size());
    if (copyFindingMark(to, text, marks_) || isPadded(text)) return appendQuoted(out, text);
    out.commit(to + text.size());
  }

  // Apart from the above, which then needs no registers saved.
  [[gnu::noinline]] void appendAfterGrowing(Buffer& out, std::string_view text) const {
    out.room(text.size());
    appendAsItIs(out, text);
  }

  bool isPadded(std::string_view text) const {
    const auto lowest = std::min<unsigned char>(text.front(), text.back());
    return lowest <= ' ' && quote_ && (isSpace(text.front()) || isSpace(text.back()));
  }

  [[gnu::noinline]] void appendQuoted(Buffer& out, std::string_view text) const {
    if (!quote_) {
      failValue("a cell with a delimiter or a line end needs quotes", text, R"(leave out the option quote = "")");
    }
    const char quote = *quote_;
    char* to = out.room(2 * text.size() + 2);
    *to++ = quote;
    for (const char byte : text) {
      *to++ = byte;
      if (byte == quote) *to++ = quote;
    }
    *to++ = quote;
    out.commit(to);
  }

  std::optional<char> quote_;
  CsvMarks marks_;
  bool excel_;
  bool plainValuesAreSafe_;  // no number or ISO date can hold the delimiter or the quote
};

class CsvWritePlan final : public WritePlan {
 public:
  CsvWritePlan(const CsvOptions& options, const Element& root)
      : options_(options), columns_(root), spelling_(options, columns_.names) {}

  std::unique_ptr<Writer> writer() const override { return makeTableWriter(columns_.top(), spelling_); }
  ChildOrder childOrder() const override { return ChildOrder::LoopsLast; }
  bool fragmentsNeedPosition() const override { return columns_.hasOutsideColumns; }

  std::unique_ptr<Sink> encode(Sink& file) const override {
    return options_.encoding.empty() ? nullptr : encodeText(file, options_.encoding, Unencodable::Refuse);
  }
  bool canAppend() const override { return true; }
  std::string_view header() const override { return spelling_.header; }
  std::unique_ptr<Sink> encodeAfter(Input& existing, Sink& file) const override {
    return appendToCsv(existing, file, options_, spelling_.header);
  }

 private:
  CsvOptions options_;
  TableColumns columns_;
  CsvSpelling spelling_;
};

}  // namespace

std::unique_ptr<WritePlan> makeCsvWritePlan(const CsvOptions& options, const Element& root) {
  return std::make_unique<CsvWritePlan>(options, root);
}

void appendCsvCell(Buffer& out, std::string_view text) {
  static const CsvSpelling spelling({}, {});
  spelling.appendCell(out, Value::ofText(text), *anyElement().content);
}

}  // namespace graft::core
