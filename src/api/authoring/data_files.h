// Data for trying a map, from inside the folder only.
#pragma once

#include <string>
#include <vector>

#include "api/authoring/sources.h"
#include "runtime/run.h"

namespace graft::authoring {

// The file at `path`, or those of a folder or a pattern, to be read as `structure`.
std::vector<core::FormattedInput> openData(const Folder& folder, const std::string& path,
                                           const core::Structure& structure);

// With the trial's input, lookups and parameters, and nowhere to write yet.
core::RunRequest requestFor(const core::Engine& engine, const Folder& folder, const Trial& trial);

// Small enough for a preview to follow typing.
constexpr std::uint64_t kPreviewBytes = std::uint64_t{128} << 10;

// The start of a text that may be long, cut between characters.
std::string clipped(std::string_view text, std::size_t bytes);

}  // namespace graft::authoring
