#include "formats/csv/csv_head.h"

#include <algorithm>
#include <map>

#include "diagnostics/fail.h"
#include "formats/csv/row_splitter.h"
#include "formats/table/header.h"
#include "io/decoding.h"

namespace graft::core {
namespace {

constexpr std::string_view kUsualDelimiters = ",;\t|";

// The first rows, as one delimiter splits them.
struct Reading {
  CsvDialect dialect;
  SampleRows rows;
  bool cutShort = false;               // the text ends before the sample does
  std::optional<Place> unclosedQuote;  // in the row after these
};

// How well a delimiter fits, when no names are known.
struct Fit {
  std::size_t rows = 0;  // that have the usual number of cells; 0 if it does not fit
  std::size_t cells = 0;

  bool operator<(const Fit& other) const { return rows != other.rows ? rows < other.rows : cells < other.cells; }
};

Fit fitOf(const SampleRows& rows) {
  std::map<std::size_t, std::size_t> rowsByCells;
  for (const SampleRow& row : rows) rowsByCells[row.cells.size()] += row.faulty ? 0 : 1;
  Fit fit;
  for (const auto& entry : rowsByCells) {
    if (entry.first > 1) fit = std::max(fit, Fit{entry.second, entry.first});
  }
  if (fit.rows == 0 || rows.front().cells.size() > 1) return fit;
  // The first row is a title only if a regular table follows. Otherwise this is one column with the mark in its text.
  const auto isUsual = [&](const SampleRow& row) { return row.cells.size() == fit.cells; };
  const std::size_t below = rows.end() - std::ranges::find_if(rows, isUsual);
  return fit.rows >= 2 && fit.rows * 4 >= below * 3 ? fit : Fit{};
}

std::size_t namedWidth(const std::vector<Cell>& cells) {
  std::size_t width = cells.size();
  while (width > 0 && cells[width - 1].empty()) --width;
  return width;
}

class HeadReader {
 public:
  HeadReader(std::string_view start, bool whole, const CsvOptions& options, const TableShape& shape,
             const std::string& file)
      : text_(start), whole_(whole), options_(options), shape_(shape), file_(file), finder_(shape) {}

  std::optional<CsvTable> read() {
    refuseOtherBytes();
    for (std::uint32_t count = options_.skip.value_or(0); count > 0 && begin_ < text_.size(); --count) skipLine();
    readSeparatorLine();
    if (!options_.header || !readUsualHeader()) choose();
    const Reading& reading = readings_[chosen_];
    if (reading.cutShort) return std::nullopt;
    if (reading.rows.empty() && reading.unclosedQuote) failUnclosedQuote(*reading.unclosedQuote);
    return makeTable(reading);
  }

 private:
  void refuseOtherBytes() const {
    if (text_.starts_with("PK\3\4") || text_.starts_with("\xD0\xCF\x11\xE0")) {
      failDataAt({file_}, "this is a workbook or an archive, not CSV text", "for a workbook, say --from xlsx");
    }
    if (text_.size() >= 4 && (text_[0] == 0) != (text_[1] == 0) && (text_[2] == 0) != (text_[3] == 0)) {
      failDataAt(
          {file_, 1, 1}, "the text looks like UTF-16 with no byte order mark",
          std::string("name the encoding: --from 'csv(encoding = \"UTF-16") + (text_[0] == 0 ? "BE" : "LE") + "\")'");
    }
  }

  std::string_view skipLine() {
    const std::size_t end = std::min(text_.find_first_of("\r\n", begin_), text_.size());
    const std::string_view line = text_.substr(begin_, end - begin_);
    begin_ = std::min(end + (text_.substr(end, 2) == "\r\n" ? 2 : 1), text_.size());
    ++line_;
    return line;
  }

  // Excel's way to name the delimiter: a first line such as `sep=;`.
  void readSeparatorLine() {
    delimiters_ = options_.delimiterGiven ? std::string(1, options_.dialect.delimiter) : std::string(kUsualDelimiters);
    std::string_view line = text_.substr(begin_, 8);
    line = line.substr(0, line.find_first_of("\r\n"));
    if (line.size() == 7 && line.front() == '"' && line.back() == '"') line = line.substr(1, 5);
    if (line.size() == 5 && foldName(line.substr(0, 4)) == "sep=" && line[4] > 0 && line[4] != options_.dialect.quote) {
      if (!options_.delimiterGiven) delimiters_ = line.substr(4);
      skipLine();
    }
    if (options_.dialect.quote) std::erase(delimiters_, *options_.dialect.quote);
  }

  Reading split(char delimiter, std::size_t rowCount) {
    Reading reading{.dialect = options_.dialect, .cutShort = !whole_};
    reading.dialect.delimiter = delimiter;
    RowSplitter splitter(reading.dialect, text_.substr(begin_), line_, arena_, cells_);
    bool afterBlank = false;
    for (CsvRow row; reading.rows.size() < rowCount && splitter.next(row);) {
      const std::size_t end = begin_ + splitter.position();
      if (end == text_.size() && !whole_) return reading;
      if (row.fault == RowFault::UnclosedQuote) {
        reading.unclosedQuote = Place{file_, row.faultyCell.line, row.faultyCell.column};
      } else if (!row.blank) {
        const bool valid = findInvalidUtf8(text_.substr(begin_ + row.begin, row.end - row.begin)) == std::string::npos;
        reading.rows.push_back({{row.cells.begin(), row.cells.end()},
                                row.line,
                                afterBlank,
                                row.fault != RowFault::None || !valid,
                                begin_ + row.begin,
                                end});
      }
      afterBlank = row.blank;
    }
    reading.cutShort = !whole_ && reading.rows.size() < rowCount;
    return reading;
  }

  // Nearly every file begins with a row of known names, and so needs no search.
  bool readUsualHeader() {
    Reading reading = split(delimiters_.front(), 2);
    const SampleRows& rows = reading.rows;
    if (rows.empty() || rows.front().cells.size() < 2 || rows.back().faulty) return false;
    const HeaderMatch match = matchHeader(rows, finder_);
    if (match.row != 0 || match.known != rows.front().cells.size() || match.known != rows.back().cells.size())
      return false;
    readings_.push_back(std::move(reading));
    return true;
  }

  void choose() {
    HeaderMatch best;
    for (const char delimiter : delimiters_) {
      readings_.push_back(split(delimiter, kSampleRows));
      const HeaderMatch match = options_.header ? matchHeader(readings_.back().rows, finder_) : HeaderMatch{};
      if (match.known <= best.known) continue;
      best = match;
      chosen_ = readings_.size() - 1;
    }
    header_ = best.row;
    if (best.known > 0) return;
    guessDelimiter();
    const Reading& reading = readings_[chosen_];
    if (!options_.header || options_.skip || reading.cutShort) return;
    const HeaderGuess guess = guessHeader(reading.rows, true);
    if (guess.ambiguous) failAmbiguousHeader(reading.rows, guess.row, {file_, reading.rows[guess.row].line, 1}, "csv");
    header_ = guess.row;
  }

  void guessDelimiter() {
    Fit best;
    std::size_t rival = 0;
    for (std::size_t i = 0; i < readings_.size(); ++i) {
      const Fit fit = fitOf(readings_[i].rows);
      if (best < fit) chosen_ = i;
      if (!(fit < best)) rival = i;
      best = std::max(best, fit);
    }
    if (best.rows == 0 || rival == chosen_ || readings_[chosen_].cutShort) return;
    const std::string first = quotedText(delimiters_.substr(chosen_, 1));
    const std::string second = quotedText(delimiters_.substr(rival, 1));
    failDataAt({file_, line_, 1}, "the delimiter may be " + first + " or " + second,
               "say which, as in --from 'csv(delimiter = " + second + ")'");
  }

  CsvTable makeTable(const Reading& reading) {
    const SampleRows& rows = reading.rows;
    CsvTable table{.dialect = reading.dialect, .rowsBegin = begin_, .rowsLine = line_, .hasHeader = options_.header};
    TableHead head{.file = file_, .line = line_};
    auto body = rows.begin();
    if (!options_.header) {
      head.names = namesByPosition(shape_, rows.empty() ? 0 : rows.front().cells.size());
      table.leastCells = head.names.size();
    } else if (!rows.empty()) {
      const SampleRow& header = rows[header_];
      checkHeader(header);
      head.names = nameColumns(header.cells);
      head.line = header.line;
      table.rowsBegin = header.end;
      table.rowsLine = 1 + countLineEnds(text_.substr(0, header.end));
      table.leastCells = namedWidth(header.cells);
      body += header_ + 1;
    }
    table.mostCells = head.names.size();
    // Some programs end every row but the header with a delimiter.
    const auto endsInDelimiter = [&](const SampleRow& row) {
      return row.cells.size() == body->cells.size() && namedWidth(row.cells) <= head.names.size();
    };
    if (body != rows.end() && std::all_of(body, rows.end(), endsInDelimiter)) {
      table.mostCells = std::max(table.mostCells, body->cells.size());
    }
    const auto first = std::find_if(body, rows.end(), [&](const SampleRow& row) {
      return !row.faulty && row.cells.size() >= table.leastCells && row.cells.size() <= table.mostCells;
    });
    if (first != rows.end()) head.firstRow = &*first;
    table.binding = bindColumns(shape_, std::move(head), finder_);
    return table;
  }

  void checkHeader(const SampleRow& header) const {
    const std::size_t invalid = findInvalidUtf8(text_.substr(0, header.end));
    if (invalid != std::string_view::npos) {
      failDataAt(placeInText(file_, text_, 1, invalid), std::string(kInvalidTextMessage),
                 std::string(kInvalidTextHint));
    }
    if (header.faulty) {
      failDataAt({file_, header.line, 1}, "a name in the header goes on after its closing quote",
                 "quote the whole name, and double each quote inside it");
    }
  }

  std::string_view text_;
  bool whole_;
  const CsvOptions& options_;
  const TableShape& shape_;
  const std::string& file_;
  ColumnFinder finder_;
  Arena arena_;
  std::vector<Cell> cells_;
  std::size_t begin_ = 0;  // after the lines that are skipped
  std::uint32_t line_ = 1;
  std::string delimiters_;         // to try
  std::vector<Reading> readings_;  // one for each
  std::size_t chosen_ = 0;
  std::size_t header_ = 0;
};

}  // namespace

std::optional<CsvTable> readCsvHead(std::string_view start, bool whole, const CsvOptions& options,
                                    const TableShape& shape, const std::string& file) {
  return HeadReader(start, whole, options, shape, file).read();
}

}  // namespace graft::core
