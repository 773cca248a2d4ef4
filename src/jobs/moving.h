// The `move` step's work on one file.
#pragma once

#include <string>

namespace graft::core {

// Where `file` goes: into `to` if that is a folder or ends in a slash, else to that very path.
std::string destinationOf(const std::string& file, const std::string& to);

// Makes the folders that are missing, and never replaces a file. Across file systems, the copy is whole and on the disk
// before it has its name, and the original goes last.
void moveFile(const std::string& from, const std::string& to);

}  // namespace graft::core
