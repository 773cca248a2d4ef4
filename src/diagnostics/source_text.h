// The text of a definition, places in it, and the list of its mistakes.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "graft/errors.h"

namespace graft::core {

struct SourceText {
  std::string name;  // the file's path, as it is shown in messages
  std::string text;
};

// Bytes [begin, end) of a SourceText, which must outlive it.
struct Span {
  const SourceText* source = nullptr;
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  std::string_view text() const;
  Place place() const;
};

Diagnostic diagnosticAt(Span span, std::string message, std::string hint = {});

// Gathers mistakes so that all are reported at once. The same message at the same place is kept once.
class Mistakes {
 public:
  void add(Span span, std::string message, std::string hint = {});
  void add(Diagnostic diagnostic);
  bool empty() const { return list_.empty(); }
  // By file, in the order in which files were first named, then by line and column.
  std::vector<Diagnostic> sorted() const;
  // Throws a definition Error if there are any.
  void raise() const;

 private:
  std::vector<Diagnostic> list_;
};

// "did you mean `X`?" for the candidate nearest to `name`, or nothing if none is near.
std::string suggestName(std::string_view name, const std::vector<std::string>& candidates);

}  // namespace graft::core
