#include "diagnostics/source_text.h"

#include <algorithm>
#include <cctype>
#include <map>
#include <tuple>

#include "diagnostics/limits.h"

namespace graft::core {
namespace {

// Edits that turn one name into the other, ignoring case; swapping two neighbours is one edit.
std::size_t editDistance(std::string_view left, std::string_view right) {
  const auto same = [&](std::size_t i, std::size_t j) {
    return std::tolower(static_cast<unsigned char>(left[i])) == std::tolower(static_cast<unsigned char>(right[j]));
  };
  std::vector<std::size_t> older(right.size() + 1);
  std::vector<std::size_t> old(right.size() + 1);
  std::vector<std::size_t> row(right.size() + 1);
  for (std::size_t j = 0; j <= right.size(); ++j) row[j] = j;
  for (std::size_t i = 1; i <= left.size(); ++i) {
    older.swap(old);
    old.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= right.size(); ++j) {
      row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (same(i - 1, j - 1) ? 0 : 1)});
      if (i > 1 && j > 1 && same(i - 1, j - 2) && same(i - 2, j - 1)) row[j] = std::min(row[j], older[j - 2] + 1);
    }
  }
  return row.back();
}

}  // namespace

std::string_view Span::text() const {
  return source == nullptr ? std::string_view() : std::string_view(source->text).substr(begin, end - begin);
}

Place Span::place() const {
  if (source == nullptr) return {};
  const std::string& all = source->text;
  Place result{.file = source->name, .line = 1, .column = 1};
  for (std::size_t i = 0; i < begin; ++i) {
    const bool endsLine = all[i] == '\n' || (all[i] == '\r' && all[i + 1] != '\n');
    result.line += endsLine ? 1 : 0;
    result.column = endsLine ? 1 : result.column + 1;
  }
  return result;
}

Diagnostic diagnosticAt(Span span, std::string message, std::string hint) {
  Diagnostic result{.place = span.place(), .message = std::move(message), .hint = std::move(hint)};
  if (span.source == nullptr) return result;
  const std::string_view rest = std::string_view(span.source->text).substr(span.begin - (result.place.column - 1));
  result.sourceLine = rest.substr(0, rest.find_first_of("\r\n"));
  result.length = span.end - span.begin;
  return result;
}

void Mistakes::add(Span span, std::string message, std::string hint) {
  if (list_.size() < limits::kMistakes) add(diagnosticAt(span, std::move(message), std::move(hint)));
}

void Mistakes::add(Diagnostic diagnostic) {
  if (list_.size() >= limits::kMistakes) return;
  const auto same = [&](const Diagnostic& other) {
    return other.place.line == diagnostic.place.line && other.place.column == diagnostic.place.column &&
           other.place.file == diagnostic.place.file && other.message == diagnostic.message;
  };
  if (std::ranges::none_of(list_, same)) list_.push_back(std::move(diagnostic));
}

std::vector<Diagnostic> Mistakes::sorted() const {
  std::map<std::string, std::size_t> files;
  for (const Diagnostic& each : list_) files.emplace(each.place.file, files.size());
  std::vector<Diagnostic> result = list_;
  std::ranges::stable_sort(result, [&](const Diagnostic& a, const Diagnostic& b) {
    return std::tie(files[a.place.file], a.place.line, a.place.column) <
           std::tie(files[b.place.file], b.place.line, b.place.column);
  });
  return result;
}

void Mistakes::raise() const {
  if (!list_.empty()) throw Error(Fault::Definition, sorted());
}

std::string suggestName(std::string_view name, const std::vector<std::string>& candidates) {
  const std::string* best = nullptr;
  std::size_t least = name.size() / 3 + 2;
  for (const std::string& candidate : candidates) {
    if (candidate.size() > name.size() + least || name.size() > candidate.size() + least) continue;
    const std::size_t distance = editDistance(name, candidate);
    if (distance < least && distance < std::max(name.size(), candidate.size())) {
      least = distance;
      best = &candidate;
    }
  }
  return best == nullptr ? std::string() : "did you mean `" + *best + "`?";
}

}  // namespace graft::core
