// The structure that a survey's findings call for.
#pragma once

#include "importers/samples/survey.h"
#include "importers/sketch.h"

namespace graft::core {

struct SampleTraits {
  bool tabular = false;
  bool ownTypes = false;    // the format tells numbers from text
  bool applyTypes = false;  // rather than name them in remarks
};

// The root has no name yet. The survey is a folded one.
StructureSketch describeSurvey(const Survey& survey, const SampleTraits& traits);

}  // namespace graft::core
