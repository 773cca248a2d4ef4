// Lines and columns. A line ends at LF, CR LF or a lone CR, and columns count bytes.
#pragma once

#include <cstdint>
#include <string_view>

namespace graft::core::xml {

struct Position {
  std::uint32_t line = 1;
  std::uint32_t column = 1;
};

// The position just after `text`, which begins at `start`.
Position positionAfter(Position start, std::string_view text);

// The positions of a text's bytes, asked for in their order.
class LineCursor {
 public:
  void start(std::string_view text, Position start);

  Position at(std::uint32_t offset) {
    while (offset > lineEnd_) nextLine();
    return {line_, offset - lineStart_ + 1};
  }

 private:
  void nextLine();
  void findEnd(std::uint32_t from);

  std::string_view text_;
  std::uint32_t line_ = 1;
  std::uint32_t lineStart_ = 0;  // wraps around below 0 for a line that began before the text
  std::uint32_t lineEnd_ = 0;    // the line's last byte
};

}  // namespace graft::core::xml
