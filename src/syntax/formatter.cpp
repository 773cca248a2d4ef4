// The formatter's second step: aligns the columns of neighbouring lines.
#include <algorithm>
#include <array>

#include "diagnostics/code_points.h"
#include "syntax/layout.h"
#include "syntax/printing.h"

namespace graft::core {
namespace {

// A longer name or line is not made the measure of its neighbours.
constexpr std::size_t kWidestHead = 40;
constexpr std::size_t kWidestCode = 80;

// Lines are aligned with those of their own kind.
enum Column { kNone, kElement, kAssignment, kKeyword, kColumnCount };

struct Row {
  const Line* line;
  Column column = kNone;
  std::string head;  // all of the code if it has no column, and once it is aligned
  std::string rest;
};

std::size_t widthOf(std::string_view text) { return countCharacters(text); }

std::string spell(const Line& line, std::size_t begin, std::size_t end) {
  std::string text;
  for (std::size_t i = begin; i < end; ++i) {
    if (i > begin && line.spaces[i]) text += ' ';
    text += line.tokens[i]->span.text();
  }
  return text;
}

bool holdsOneStatement(const Line& line) {
  int depth = 0;
  for (const Token* token : line.tokens) {
    depth += token->is("{") ? 1 : token->is("}") ? -1 : 0;
    if (depth == 0 && token->is(";") && token != line.tokens.back()) return false;
  }
  return true;
}

bool isAlignedKeyword(const Token& token, DefinitionKind kind) {
  if (token.is("lookup") || token.is("param")) return true;
  if (kind == DefinitionKind::Job) return token.is("from") || token.is("to") || token.is("rejects");
  return token.is("input") || token.is("output") || token.is("use");
}

Column columnOf(const Line& line, std::size_t headLength, DefinitionKind kind) {
  if (headLength == 0 || headLength == line.tokens.size() || line.continues || line.opensBlock ||
      !line.spaces[headLength] || !holdsOneStatement(line)) {
    return kNone;
  }
  const Token& first = *line.tokens.front();
  const Token& after = *line.tokens[headLength];
  if (kind == DefinitionKind::Structure)
    return line.depth == 0 || (first.is("one") && after.is("of")) ? kNone : kElement;
  if (after.is("=")) return kAssignment;
  const bool declares = headLength == 1 && !after.is("{") && !after.is("for") && !after.is("when");
  return declares && isAlignedKeyword(first, kind) ? kKeyword : kNone;
}

Row rowOf(const Line& line, DefinitionKind kind) {
  const std::size_t headLength = pathLength(line.tokens, 0);
  Row row{.line = &line, .column = columnOf(line, headLength, kind)};
  const std::size_t split = row.column == kNone ? line.tokens.size() : headLength;
  row.head = std::string(line.blank() ? 0 : line.indent, ' ') + spell(line, 0, split);
  row.rest = spell(line, split, line.tokens.size());
  return row;
}

void padTo(std::string& text, std::size_t width, std::size_t gap) {
  text.append(std::max(width, widthOf(text)) - widthOf(text) + gap, ' ');
}

void alignColumns(std::vector<Row>& rows) {
  std::array<std::size_t, kColumnCount> widths{};
  std::array<std::size_t, kColumnCount> counts{};
  for (const Row& row : rows) {
    const std::size_t width = widthOf(row.head);
    if (width <= row.line->indent + kWidestHead) widths[row.column] = std::max(widths[row.column], width);
    ++counts[row.column];
  }
  for (Row& row : rows) {
    if (row.column == kNone) continue;
    padTo(row.head, widths[row.column], row.column == kElement && counts[kElement] > 1 ? 2 : 1);
    row.head += row.rest;
  }
}

void writeRun(std::vector<Row>& rows, std::string_view lineEnd, std::string& out) {
  alignColumns(rows);
  const auto hasBoth = [](const Row& row) { return !row.line->tokens.empty() && !row.line->comment.empty(); };
  std::size_t commentColumn = 0;
  for (const Row& row : rows) {
    const std::size_t width = widthOf(row.head);
    if (hasBoth(row) && width <= kWidestCode) commentColumn = std::max(commentColumn, width);
  }
  for (Row& row : rows) {
    if (hasBoth(row)) padTo(row.head, commentColumn, 2);
    out.append(row.head).append(row.line->comment).append(lineEnd);
  }
  rows.clear();
}

}  // namespace

std::string formatDefinition(const SourceText& source) {
  Mistakes mistakes;
  const std::vector<Token> tokens = tokenize(source, mistakes);
  mistakes.raise();
  const DefinitionKind kind = source.name.ends_with(".structure") ? DefinitionKind::Structure
                              : source.name.ends_with(".job")     ? DefinitionKind::Job
                                                                  : DefinitionKind::Map;
  const std::size_t firstEnd = source.text.find_first_of("\r\n");
  const bool crlf = firstEnd != std::string::npos && source.text.compare(firstEnd, 2, "\r\n") == 0;
  const std::string_view lineEnd = crlf ? "\r\n" : "\n";

  std::string out;
  std::vector<Row> run;
  const std::vector<Line> lines = layOut(tokens, kind);
  for (const Line& line : lines) {
    const bool standsApart = line.blank() || !holdsOneStatement(line);
    if (!run.empty() && (standsApart || line.depth != run.back().line->depth)) writeRun(run, lineEnd, out);
    run.push_back(rowOf(line, kind));
  }
  writeRun(run, lineEnd, out);
  return out;
}

}  // namespace graft::core
