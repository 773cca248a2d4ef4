// Cuts a document into batches, exactly, by following its depth. It judges as little as it can: where it meets
// something malformed it ends with a last batch, in which the parser finds the cause.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "formats/reading.h"
#include "formats/xml/prolog.h"
#include "formats/xml/vocabulary.h"

namespace graft::core::xml {

// Batch::context, for messages. It is null if there is nothing to say.
struct BatchContext {
  std::shared_ptr<const Dtd> dtd;
  std::vector<Position> opened;  // where each tag of Batch::opening stands
};

// The first batch starts at the root's start tag, and each but the last ends just after an element.
std::unique_ptr<Cutter> makeCutter(Body body, const Vocabulary& vocabulary, const Document& document,
                                   std::size_t batchBytes);

}  // namespace graft::core::xml
