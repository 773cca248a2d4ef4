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

// Gives an exit status if there is nothing more to do, as after --help. Throws a mistake, and starts the editor itself.
std::optional<int> parseArguments(int count, char** words, Arguments& arguments);

[[noreturn]] void refuse(std::string message, std::string hint = {});

// The files, folders and patterns that the command reads. `-` is standard input, and so is naming none.
std::vector<std::string> inputNames(const Arguments& arguments);
std::vector<Input> inputsFor(const std::vector<std::string>& names, const std::string& format);
// An empty path, or `-`, is standard output.
Output outputFor(const std::string& path);

}  // namespace graft::cli
