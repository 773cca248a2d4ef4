// Keeps a slip on the command line from replacing a file that the same command reads.
#pragma once

#include <string>
#include <vector>

namespace graft::cli {

// Refuses a `path` that is among the files, folders and patterns `read`, where `-` is standard input. `option` is the
// one that names the path.
void refuseOverwriting(const std::vector<std::string>& read, const std::string& path, const std::string& option);

}  // namespace graft::cli
