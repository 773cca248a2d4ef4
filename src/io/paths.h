// The files that a user's path stands for.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace graft::core {

// "." if the path names none.
std::string_view folderOf(std::string_view path);

// Whether it has `*`, `?` or `[`.
bool isGlob(std::string_view path);
// A pattern that matches only `path`: for a folder that is put in front of a user's pattern.
std::string escapeGlob(std::string_view path);
// The path with the folders at its start escaped, as far as they exist under those very names.
std::string asPattern(const std::string& path);
// The path up to its first name that does not exist, or nothing if a wildcard comes first or the whole of it exists.
std::string missingStart(const std::string& path);

// A file that exists under exactly that name, else a folder's files, else a glob's matches, in name order (by bytes).
// Hidden files and folders within are passed over. Nothing that matches gives none; what cannot be listed throws.
std::vector<std::string> matchingFiles(const std::string& path);
// The same, but none is a file Error.
std::vector<std::string> inputFiles(const std::string& path);

}  // namespace graft::core
