#include "formats/xml/lines.h"

#include "values/lanes.h"
#include "values/line_ends.h"

namespace graft::core::xml {

Position positionAfter(Position start, std::string_view text) {
  const std::uint32_t ends = countLineEnds(text);
  if (ends == 0) return {start.line, start.column + static_cast<std::uint32_t>(text.size())};
  return {start.line + ends, static_cast<std::uint32_t>(text.size() - text.find_last_of("\r\n"))};
}

void LineCursor::start(std::string_view text, Position start) {
  text_ = text;
  line_ = start.line;
  lineStart_ = 1 - start.column;
  findEnd(0);
}

void LineCursor::nextLine() {
  ++line_;
  lineStart_ = lineEnd_ + 1;
  findEnd(lineStart_);
}

void LineCursor::findEnd(std::uint32_t from) {
  const char* end = findAny<'\n', '\r'>(text_.begin() + from, text_.end());
  if (text_.end() - end > 1 && end[0] == '\r' && end[1] == '\n') ++end;
  lineEnd_ = end == text_.end() ? UINT32_MAX : end - text_.begin();
}

}  // namespace graft::core::xml
