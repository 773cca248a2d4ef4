// What the program says on standard error.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "graft/graft.h"

namespace graft::cli {

bool messagesGoToTerminal();

void say(std::string_view text);
void show(const Diagnostic& diagnostic);
void show(const std::vector<Diagnostic>& diagnostics);

// "1 record", "12,000 records"
std::string counted(std::uint64_t count, std::string_view noun);
// "read 3 records; wrote valid 2, invalid 1; rejected 1"
std::string summary(const Report& report);
void showSummary(const JobReport& report);

// Appears only once a run has taken a moment, and is wiped when it ends.
class ProgressBar {
 public:
  ProgressBar() = default;
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar();

  void update(const Progress& progress);

 private:
  std::chrono::steady_clock::time_point lastDrawn_ = std::chrono::steady_clock::now();
  bool visible_ = false;
};

}  // namespace graft::cli
