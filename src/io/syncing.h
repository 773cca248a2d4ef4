// Waiting until the disk has what was written.
#pragma once

#include <set>
#include <string>

namespace graft::core {

// The content.
void syncFile(int file, const std::string& shown);
// The names in them. A folder that cannot be opened is passed over.
void syncFolders(const std::set<std::string>& paths);

}  // namespace graft::core
