// The command line, parsed.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "graft/graft.h"

namespace graft::cli {

constexpr int kDone = 0;
constexpr int kBadData = static_cast<int>(Fault::Data);
constexpr int kBadUsage = static_cast<int>(Fault::Definition);

struct Arguments {
  int (*command)(const Arguments&) = nullptr;  // gives the exit status

  std::string subject;  // the map, job, structure, expression or function
  std::vector<std::string> files;
  std::vector<std::string> outputs;
  std::vector<std::string> lookups;
  std::vector<std::string> parameters;
  std::vector<std::string> parameterFiles;
  std::string output;
  std::string from;
  std::string to;
  std::string rejects;
  std::string report;
  std::string structure;
  std::string loop;
  std::string root;
  bool append = false;
  bool validate = false;
  bool types = false;
  bool checkOnly = false;
  Settings settings;
};

// Gives an exit status if there is nothing more to do: after --help, --version or a mistake.
std::optional<int> parseArguments(int count, char** words, Arguments& arguments);

[[noreturn]] void refuse(std::string message, std::string hint = {});

// Refuses a `path` that is one of the files `read`. `option` is the one that names it.
void protect(const std::vector<std::string>& read, const std::string& path, const std::string& option);

// The files in the --from format. None, or `-`, is standard input.
std::vector<Input> inputsFor(const std::vector<std::string>& files, const std::string& format);
// An empty path, or `-`, is standard output.
Output outputFor(const std::string& path);

}  // namespace graft::cli
