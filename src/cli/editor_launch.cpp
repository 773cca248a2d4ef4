// The editor is a program of its own, so that its server's libraries do not slow the start of every other command.
#include <unistd.h>

#include <filesystem>

#include "cli/commands.h"

namespace graft::cli {

void startEditor(char** words) {
  const std::filesystem::path folder = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  for (const char* place : {".", GRAFT_LIBEXEC_FROM_BIN}) {
    std::string program = folder / place / "graft-edit";
    words[0] = program.data();
    execv(program.c_str(), words);
  }
  refuse("the editor (graft-edit) is not beside " + (folder / "graft").string(),
         "it is built with Graft when Node.js and npm are installed");
}

}  // namespace graft::cli
