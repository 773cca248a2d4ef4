// Applies a DTD to a document as it streams past, so that what follows needs no DTD.
#pragma once

#include <memory>
#include <string>

#include "formats/xml/dtd.h"
#include "formats/xml/feed.h"
#include "formats/xml/lines.h"

namespace graft::core::xml {

// The feed's text, which begins at `start` in `file`, with internal entities expanded, attributes' defaults added and
// their tokens normalised. Every byte stays on its line. What is malformed passes through for the parser to report,
// but a faulty entity throws a data Error.
std::unique_ptr<Source> expandContent(Feed feed, std::shared_ptr<const Dtd> dtd, std::string file, Position start);

}  // namespace graft::core::xml
