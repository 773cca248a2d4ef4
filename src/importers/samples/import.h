// What the other importers need of the import from samples.
#pragma once

#include "importers/importers.h"

namespace graft::core {

// The text of a structure that carries the inputs unchanged, with no more reading than that takes.
std::string structureForCopying(const std::vector<Sample>& inputs, const ImportOptions& options);

// Reads all of a document, to throw what is wrong with it.
void readThrough(const Sample& sample);

}  // namespace graft::core
