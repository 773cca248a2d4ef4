#include "api/authoring/splices.h"

#include <algorithm>

namespace graft::authoring {
namespace {

constexpr const char* kBlanks = " \t";
constexpr const char* kLineEnds = "\r\n";
constexpr const char* kIndent = "  ";

std::string lineEndOf(const std::string& text) {
  const std::size_t first = text.find_first_of(kLineEnds);
  if (first == std::string::npos || text[first] == '\n') return "\n";
  return text[first + 1] == '\n' ? "\r\n" : "\r";
}

std::size_t lineStart(const std::string& text, std::size_t at) {
  return at == 0 ? 0 : text.find_last_of(kLineEnds, at - 1) + 1;
}

std::size_t lineEnd(const std::string& text, std::size_t at) {
  return std::min(text.find_first_of(kLineEnds, at), text.size());
}

std::size_t nextLine(const std::string& text, std::size_t at) {
  const std::size_t end = lineEnd(text, at);
  return std::min(end + (text.compare(end, 2, "\r\n") == 0 ? 2 : 1), text.size());
}

std::size_t skipBlanks(const std::string& text, std::size_t at) {
  return std::min(text.find_first_not_of(kBlanks, at), text.size());
}

std::size_t backOverBlanks(const std::string& text, std::size_t at) {
  return at == 0 ? 0 : text.find_last_not_of(kBlanks, at - 1) + 1;
}

bool startsLine(const std::string& text, std::size_t at) { return backOverBlanks(text, at) == lineStart(text, at); }

bool endsLine(const std::string& text, std::size_t at) {
  const std::size_t next = skipBlanks(text, at);
  return next == lineEnd(text, at) || text[next] == '#';
}

std::string indentAt(const std::string& text, std::size_t at) {
  const std::size_t start = lineStart(text, at);
  return text.substr(start, skipBlanks(text, start) - start);
}

// The first line is not indented, and the last is not ended.
std::string laidOut(const std::string& text, const Lines& lines, const std::string& indent) {
  std::string result;
  for (const std::string& line : lines) {
    if (&line != &lines.front()) result += lineEndOf(text) + indent;
    result += line;
  }
  return result;
}

}  // namespace

std::string spliced(std::string text, std::vector<Splice> splices) {
  std::ranges::stable_sort(splices, [](const Splice& a, const Splice& b) { return a.begin < b.begin; });
  for (auto splice = splices.rbegin(); splice != splices.rend(); ++splice) {
    text.replace(splice->begin, splice->end - splice->begin, splice->text);
  }
  return text;
}

Lines blockOf(const std::string& heading, const Lines& body) {
  Lines lines = {heading + " {"};
  for (const std::string& line : body) lines.push_back(kIndent + line);
  lines.emplace_back("}");
  return lines;
}

Splice removingStatement(core::Span statement) {
  const std::string& text = statement.source->text;
  std::size_t end = skipBlanks(text, statement.end);
  const bool parted = text[end] == ';';
  if (parted) end = skipBlanks(text, end + 1);
  if (startsLine(text, statement.begin)) {
    if (end != lineEnd(text, end)) return {statement.begin, end, ""};
    return {lineStart(text, statement.begin), nextLine(text, end), ""};
  }
  if (parted && !endsLine(text, end)) return {statement.begin, end, ""};
  const std::size_t begin = backOverBlanks(text, statement.begin);
  return {text[begin - 1] == ';' ? begin - 1 : begin, parted ? backOverBlanks(text, end) : statement.end, ""};
}

Splice replacingStatement(core::Span statement, const Lines& lines) {
  if (lines.empty()) return removingStatement(statement);
  const std::string& text = statement.source->text;
  return replacing(statement, laidOut(text, lines, indentAt(text, statement.begin)));
}

Splice addingAfter(core::Span statement, const Lines& lines) {
  const std::string& text = statement.source->text;
  const std::string indent = indentAt(text, statement.begin);
  const std::string added = laidOut(text, lines, indent);
  if (!endsLine(text, statement.end)) return inserting(statement.end, "; " + added);
  return inserting(lineEnd(text, statement.end), lineEndOf(text) + indent + added);
}

Splice addingBefore(core::Span statement, const Lines& lines) {
  const std::string& text = statement.source->text;
  const std::string indent = indentAt(text, statement.begin);
  const std::string added = laidOut(text, lines, indent);
  if (!startsLine(text, statement.begin)) return inserting(statement.begin, added + "; ");
  // The comments just above a statement are its own.
  std::size_t start = lineStart(text, statement.begin);
  const std::size_t endBytes = lineEndOf(text).size();
  while (start >= endBytes && text[skipBlanks(text, lineStart(text, start - endBytes))] == '#') {
    start = lineStart(text, start - endBytes);
  }
  return inserting(start, indent + added + lineEndOf(text));
}

Splice addingToBlock(core::Span braces, const Lines& lines) {
  const std::string& text = braces.source->text;
  const std::size_t closing = braces.end - 1;
  const std::size_t last = backOverBlanks(text, closing);
  const std::string end = lineEndOf(text);
  if (startsLine(text, closing)) {
    const std::size_t first = nextLine(text, braces.begin);
    const bool hasModel = skipBlanks(text, first) != closing && skipBlanks(text, first) != lineEnd(text, first);
    const std::string indent = hasModel ? indentAt(text, first) : indentAt(text, closing) + kIndent;
    return inserting(last, indent + laidOut(text, lines, indent) + end);
  }
  const std::string outer = indentAt(text, braces.begin);
  const std::string added = laidOut(text, lines, outer + kIndent);
  if (last != braces.begin + 1 && lines.size() == 1)
    return inserting(last, (text[last - 1] == ';' ? " " : "; ") + added);
  return {last, closing, end + outer + kIndent + added + end + outer};
}

Splice addingToFile(const core::SourceText& source, const Lines& lines, bool parted) {
  const std::string& text = source.text;
  const std::string end = lineEndOf(text);
  std::string before = lineStart(text, text.size()) == text.size() ? "" : end;
  if (parted && !text.ends_with(end + end)) before += end;
  return inserting(text.size(), before + laidOut(text, lines, "") + end);
}

std::size_t offsetOf(const std::string& text, const Place& place) {
  std::size_t at = 0;
  for (std::uint32_t line = 1; line < place.line; ++line) at = nextLine(text, at);
  return at + std::max<std::uint32_t>(place.column, 1) - 1;
}

}  // namespace graft::authoring
