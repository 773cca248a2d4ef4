#include "graft/errors.h"

#include <algorithm>
#include <format>
#include <string_view>

#include "diagnostics/code_points.h"
#include "diagnostics/fail.h"

namespace graft {
namespace {

std::string underline(const Diagnostic& diagnostic) {
  const std::string& line = diagnostic.sourceLine;
  const std::size_t begin = std::min<std::size_t>(std::max(diagnostic.place.column, 1U) - 1, line.size());
  const std::size_t end = std::min<std::size_t>(begin + diagnostic.length, line.size());
  std::string marks;
  for (std::size_t i = 0; i < end; ++i) {
    if (!core::startsCharacter(line[i])) continue;
    const char blank = line[i] == '\t' ? '\t' : ' ';
    marks += i < begin ? blank : '^';
  }
  return begin == end ? marks + '^' : marks;
}

}  // namespace

std::string toString(const Place& place) {
  if (!place.cell.empty()) return place.file + ':' + place.cell;
  if (place.line == 0) return place.file;
  if (place.column == 0) return std::format("{}:{}", place.file, place.line);
  return std::format("{}:{}:{}", place.file, place.line, place.column);
}

std::string toString(const Diagnostic& diagnostic) {
  std::string text = toString(diagnostic.place);
  if (!text.empty()) text += ": ";
  text += (diagnostic.warning ? "warning: " : "error: ") + diagnostic.message;
  if (!diagnostic.sourceLine.empty()) text += "\n  | " + diagnostic.sourceLine + "\n  | " + underline(diagnostic);
  if (!diagnostic.path.empty()) text += "\n  element: " + diagnostic.path;
  if (diagnostic.value) text += "\n  value:   " + core::quotedText(*diagnostic.value);
  if (!diagnostic.target.empty()) text += "\n  making:  " + diagnostic.target;
  if (diagnostic.statement.line != 0) text += "\n  at:      " + toString(diagnostic.statement);
  if (!diagnostic.hint.empty()) text += "\n  hint:    " + diagnostic.hint;
  return text;
}

Error::Error(Fault fault, Diagnostic diagnostic) : fault(fault) { diagnostics.push_back(std::move(diagnostic)); }

Error::Error(Fault fault, std::vector<Diagnostic> diagnostics) : fault(fault), diagnostics(std::move(diagnostics)) {}

const char* Error::what() const noexcept {
  if (!text_.empty()) return text_.c_str();
  try {
    std::string text;
    for (const Diagnostic& diagnostic : diagnostics) text += (text.empty() ? "" : "\n") + toString(diagnostic);
    text_ = std::move(text);
    return text_.c_str();
  } catch (const std::exception&) {
    return diagnostics.front().message.c_str();
  }
}

}  // namespace graft
