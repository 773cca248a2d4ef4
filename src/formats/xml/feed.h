// A source, with the bytes that have been read from it and not yet used.
#pragma once

#include <cstddef>
#include <memory>

#include "formats/xml/markup.h"
#include "io/streams.h"
#include "values/buffer.h"

namespace graft::core::xml {

struct Feed {
  std::unique_ptr<Source> source;
  Buffer text;
  bool ended = false;
  std::size_t bytesRead = 0;

  const char* begin() const { return text.data(); }
  const char* end() const { return text.data() + text.size(); }

  // Reads until the text has `size` bytes or the source ends, and perhaps a little more. Zeros follow the text, for a
  // block and the byte after it. The text may move.
  void fillTo(std::size_t size);
  // The markup at `offset`, reading on until it ends. It is Unfinished if the source ends first, or past the limit.
  Markup markupAt(std::size_t offset);
  void drop(std::size_t count);
};

// The feed's text, and then the rest of its source.
std::unique_ptr<Source> asSource(Feed feed);

}  // namespace graft::core::xml
