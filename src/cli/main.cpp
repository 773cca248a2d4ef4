#include <atomic>
#include <csignal>
#include <new>

#include "cli/commands.h"
#include "cli/terminal.h"

namespace graft::cli {
namespace {

std::atomic<bool> pipeWasClosed = false;

// These two fail the write instead of ending the program. SIGINT and SIGTERM need no handler: unfinished files have no
// names, so they go with the process.
void handleSignals() {
  std::signal(SIGPIPE, [](int) { pipeWasClosed = true; });
  std::signal(SIGXFSZ, SIG_IGN);
}

// A reader that has seen enough, such as `head`, is no failure, unless files were to be written as well.
bool onlyLostItsReader(const Arguments& arguments) {
  return pipeWasClosed && arguments.outputs.size() <= 1 && arguments.rejects.empty() && arguments.report.empty() &&
         !arguments.subject.ends_with(".job");
}

int runProgram(int count, char** words) {
  Arguments arguments;
  try {
    if (const std::optional<int> status = parseArguments(count, words, arguments)) return *status;
    handleSignals();
    return arguments.command(arguments);
  } catch (const Error& error) {
    if (error.fault == Fault::File && onlyLostItsReader(arguments)) return kDone;
    show(error.diagnostics);
    return static_cast<int>(error.fault);
  } catch (const std::bad_alloc&) {
    show(Diagnostic{.message = "there is not enough memory",
                    .hint = "a smaller --memory puts more of the held data on disk"});
  } catch (const std::exception& error) {
    show(Diagnostic{.message = error.what()});
  }
  return static_cast<int>(Fault::File);
}

}  // namespace
}  // namespace graft::cli

int main(int count, char** words) { return graft::cli::runProgram(count, words); }
