// The start of a document, up to its root element: its encoding, its declaration and its DOCTYPE.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "formats/xml/dtd.h"
#include "formats/xml/feed.h"
#include "formats/xml/lines.h"
#include "formats/xml/options.h"

namespace graft::core::xml {

// A document from the `<` of its root on, in UTF-8 and with its DTD applied.
struct Body {
  Feed feed;
  Position position;
  std::optional<std::uint64_t> offset;  // in the input, if the bytes are the input's own
  std::shared_ptr<const Dtd> dtd;       // null without a DOCTYPE
};

// Throws a data Error if what comes before the root is malformed.
Body readProlog(std::unique_ptr<Source> source, const std::string& file, const Options& options);

}  // namespace graft::core::xml
