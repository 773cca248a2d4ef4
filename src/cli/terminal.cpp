#include "cli/terminal.h"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <format>

namespace graft::cli {
namespace {

constexpr std::string_view kWipeLine = "\r\x1b[K";

std::string grouped(std::uint64_t number) {
  std::string digits = std::to_string(number);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

}  // namespace

bool messagesGoToTerminal() { return isatty(STDERR_FILENO) == 1; }

void say(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

void show(const Diagnostic& diagnostic) { say(toString(diagnostic) + "\n"); }

void show(const std::vector<Diagnostic>& diagnostics) {
  for (const Diagnostic& diagnostic : diagnostics) show(diagnostic);
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return std::format("{} {}{}", grouped(count), noun, count == 1 ? "" : "s");
}

std::string summary(const Report& report) {
  std::string text = "read " + counted(report.read, "record");
  std::string_view lead = "; wrote";
  for (const auto& [branch, count] : report.written) {
    text += std::format("{} {} {}", lead, branch, grouped(count));
    lead = ",";
  }
  if (report.rejected > 0) text += "; rejected " + grouped(report.rejected);
  return text;
}

void showSummary(const JobReport& report) {
  for (const StepReport& step : report.steps) {
    std::string outcome = step.times == 0 ? "nothing to do" : summary(step.totals);
    if (step.step == "move" && step.times > 0) {
      outcome = counted(step.times, "file");
    } else if (step.times > 1) {
      outcome = std::format("{}; {}", counted(step.times, "time"), outcome);
    }
    say(std::format("{}:{}: {}: {}\n", step.place.file, step.place.line, step.step, outcome));
  }
  say(std::format("done in {:.2f} s\n", report.seconds));
}

ProgressBar::~ProgressBar() {
  if (visible_) say(kWipeLine);
}

void ProgressBar::update(const Progress& progress) {
  constexpr std::size_t kWidth = 24;
  const auto now = std::chrono::steady_clock::now();
  if (now - lastDrawn_ < std::chrono::milliseconds(visible_ ? 100 : 300)) return;
  lastDrawn_ = now;
  visible_ = true;
  std::string bar;
  if (const std::uint64_t total = progress.totalBytes.value_or(0); total > 0) {
    const std::uint64_t done = std::min(progress.bytes, total);
    bar = std::format("[{:<{}}] {:3}%  ", std::string(done * kWidth / total, '#'), kWidth, done * 100 / total);
  }
  say(std::format("{}{}{} MB, {}", kWipeLine, bar, grouped(progress.bytes / 1'000'000),
                  counted(progress.records, "record")));
}

}  // namespace graft::cli
