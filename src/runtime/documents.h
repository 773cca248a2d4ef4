// Writes a run's documents. Each is evaluated from its root, in order. When it comes to a feed that has not run, a pass
// runs every feed that is ready: those that a document is waiting for write straight into it, and the others are
// spooled.
#pragma once

#include "runtime/attempt.h"

namespace graft::core {

// Gives what the outermost loops wrote, by output. `sinks` stand for those of the request's destinations.
std::vector<WrittenCounts> writeDocuments(Attempt& attempt, const std::vector<Sink*>& sinks);

}  // namespace graft::core
