// What is written for one of a run's outputs, and how.
#pragma once

#include <memory>
#include <string_view>

#include "api/file_per_record.h"
#include "graft/graft.h"

namespace graft::core {

struct OutputPlan {
  const Element* branch = nullptr;
  std::shared_ptr<const WritePlan> plan;
  std::shared_ptr<const FilePerRecordPlan> series;  // the same plan, if it makes a file of each occurrence
};

// The format is `lastResort` if nothing else names one. Throws a definition Error for what cannot be written so.
OutputPlan planOutput(const Map::State& map, const Output& output, std::string_view lastResort);

// For a rejects file, whose lines are made elsewhere: it has no writer, and only says how they are appended.
std::shared_ptr<const WritePlan> rejectsPlan();

}  // namespace graft::core
