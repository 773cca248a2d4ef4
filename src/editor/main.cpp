// graft edit [FOLDER] [--port N] [--no-open]
#include <fcntl.h>
#include <getopt.h>
#include <spawn.h>
#include <unistd.h>

#include <array>
#include <charconv>
#include <csignal>
#include <cstdio>
#include <cstring>

#include "server.h"

namespace {

constexpr const char* kUsage =
    "Usage: graft edit [FOLDER] [--port N] [--no-open]\n\n"
    "Edits the structures, maps and jobs in FOLDER, or the working folder, in a browser.\n\n"
    "  --port N    listen on this port of 127.0.0.1, rather than any free one\n"
    "  --no-open   only print the address\n";

struct Arguments {
  std::string folder = ".";
  int port = 0;
  bool open = true;
  bool help = false;
};

std::optional<Arguments> parseArguments(int count, char** words) {
  static constexpr std::array<option, 4> kOptions = {{{"port", required_argument, nullptr, 'p'},
                                                      {"no-open", no_argument, nullptr, 'n'},
                                                      {"help", no_argument, nullptr, 'h'},
                                                      {}}};
  Arguments arguments;
  for (int letter = 0; (letter = getopt_long(count, words, "h", kOptions.data(), nullptr)) != -1;) {
    if (letter == '?') return std::nullopt;
    if (letter == 'n') arguments.open = false;
    if (letter == 'h') arguments.help = true;
    if (letter != 'p') continue;
    const char* end = optarg + std::strlen(optarg);
    const auto parsed = std::from_chars(optarg, end, arguments.port);
    if (parsed.ec != std::errc() || parsed.ptr != end || arguments.port < 0 || arguments.port > 65535)
      return std::nullopt;
  }
  if (optind < count) arguments.folder = words[optind++];
  return optind == count ? std::optional(arguments) : std::nullopt;
}

// If there is no browser to start, the printed address serves.
void openBrowser(std::string address) {
  std::string program = "xdg-open";
  std::array<char*, 3> words = {program.data(), address.data(), nullptr};
  posix_spawn_file_actions_t quiet;
  posix_spawn_file_actions_init(&quiet);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    posix_spawn_file_actions_addopen(&quiet, stream, "/dev/null", O_RDWR, 0);
  }
  // The browser must neither keep the port nor end with the editor's Ctrl+C.
  posix_spawn_file_actions_addclosefrom_np(&quiet, STDERR_FILENO + 1);
  posix_spawnattr_t apart;
  posix_spawnattr_init(&apart);
  posix_spawnattr_setflags(&apart, POSIX_SPAWN_SETSID);
  pid_t browser = 0;
  posix_spawnp(&browser, program.c_str(), &quiet, &apart, words.data(), environ);
  posix_spawnattr_destroy(&apart);
  posix_spawn_file_actions_destroy(&quiet);
}

}  // namespace

int main(int count, char** words) {
  try {
    const std::optional<Arguments> arguments = parseArguments(count, words);
    if (!arguments || arguments->help) {
      std::fputs(kUsage, arguments ? stdout : stderr);
      return arguments ? 0 : static_cast<int>(graft::Fault::Definition);
    }
    std::signal(SIGXFSZ, SIG_IGN);
    const graft::authoring::Folder folder(arguments->folder);
    graft::editor::serve(folder, arguments->port, [&](const std::string& address) {
      std::fprintf(stderr, "Editing %s until Ctrl+C, at\n", folder.root().c_str());
      std::puts(address.c_str());
      std::fflush(stdout);
      if (arguments->open) openBrowser(address);
    });
    return 0;
  } catch (const graft::Error& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return static_cast<int>(error.fault);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return static_cast<int>(graft::Fault::File);
  }
}
