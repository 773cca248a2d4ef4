// Errors as data. The library never prints or exits: it throws Error, which holds Diagnostics.
#pragma once

#include <cstdint>
#include <exception>
#include <optional>
#include <string>
#include <vector>

#define GRAFT_API __attribute__((visibility("default")))

namespace graft {

/// What kind of thing went wrong. The first three are the command line's exit statuses.
enum class Fault { Data = 1, Definition = 2, File = 3, Cancelled = 4 };

struct Place {
  std::string file;
  std::uint32_t line = 0;    ///< From 1; 0 if unknown. In a workbook, the row.
  std::uint32_t column = 0;  ///< From 1, in bytes; 0 if unknown.
  std::string cell;          ///< In a workbook: "Sheet1!B3".
};

struct Diagnostic {
  Place place;
  std::string message;
  std::string hint;                  ///< The likely mend, if there is one.
  std::string path;                  ///< Data: the input element's full path.
  std::optional<std::string> value;  ///< Data: the value at fault.
  std::string target;                ///< Data: the output element that was being made.
  Place statement;                   ///< Data: the map's statement that was running.
  std::string sourceLine;            ///< Definitions: the line at `place`.
  std::uint32_t length = 0;          ///< Definitions: the bytes at fault, from `place`.
  bool warning = false;
};

/// "file:line:column", or "file:Sheet1!B3".
GRAFT_API std::string toString(const Place& place);
/// The diagnostic as the command line shows it, without a final line end.
GRAFT_API std::string toString(const Diagnostic& diagnostic);

class GRAFT_API Error : public std::exception {
 public:
  Error(Fault fault, Diagnostic diagnostic);
  Error(Fault fault, std::vector<Diagnostic> diagnostics);
  /// Every diagnostic, as by toString.
  const char* what() const noexcept override;

  Fault fault;
  std::vector<Diagnostic> diagnostics;  ///< Never empty.

 private:
  mutable std::string text_;
};

}  // namespace graft
