// One function for each command. They give the exit status, or throw Error.
#pragma once

#include "cli/arguments.h"

namespace graft::cli {

int runCommand(const Arguments& arguments);
int convertCommand(const Arguments& arguments);
int validateCommand(const Arguments& arguments);

int importCommand(const Arguments& arguments);
int newCommand(const Arguments& arguments);
int checkCommand(const Arguments& arguments);
int formatCommand(const Arguments& arguments);
int explainCommand(const Arguments& arguments);
int evalCommand(const Arguments& arguments);
int functionsCommand(const Arguments& arguments);

// Replaces this process with the editor, which parses its own arguments.
[[noreturn]] void startEditor(std::vector<std::string> arguments);

}  // namespace graft::cli
