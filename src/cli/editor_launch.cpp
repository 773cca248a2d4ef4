// The editor is a program of its own, so that its server's libraries do not slow the start of every other command.
#include <unistd.h>

#include <filesystem>

#include "cli/commands.h"

namespace graft::cli {

void startEditor(std::vector<std::string> arguments) {
  std::vector<char*> words(arguments.size() + 2);  // the program, the arguments and a null
  for (std::size_t i = 0; i < arguments.size(); ++i) words[i + 1] = arguments[i].data();
  const std::filesystem::path folder = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  for (const char* place : {".", GRAFT_LIBEXEC_FROM_BIN}) {
    std::string program = folder / place / "graft-edit";
    words[0] = program.data();
    execv(program.c_str(), words.data());
  }
  refuse("the editor (graft-edit) is not beside " + (folder / "graft").string(),
         "scripts/build makes it, if Node.js and npm are installed");
}

}  // namespace graft::cli
