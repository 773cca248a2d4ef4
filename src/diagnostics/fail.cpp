#include "diagnostics/fail.h"

#include <format>
#include <system_error>

#include "diagnostics/code_points.h"

namespace graft::core {

void failData(std::string message, std::string hint) { failDataAt({}, std::move(message), std::move(hint)); }

void failValue(std::string message, std::string_view value, std::string hint) {
  throw Error(Fault::Data,
              Diagnostic{.message = std::move(message), .hint = std::move(hint), .value = std::string(value)});
}

void failDataAt(Place place, std::string message, std::string hint) {
  throw Error(Fault::Data,
              Diagnostic{.place = std::move(place), .message = std::move(message), .hint = std::move(hint)});
}

void failUsage(std::string message, std::string hint) {
  throw Error(Fault::Definition, Diagnostic{.message = std::move(message), .hint = std::move(hint)});
}

void failFile(std::string_view file, std::string_view action, int error) {
  throw Error(Fault::File,
              Diagnostic{.place = {.file = std::string(file)},
                         .message = std::format("cannot {}: {}", action, std::generic_category().message(error))});
}

std::string quotedText(std::string_view text) {
  constexpr std::size_t kLongest = 200;
  std::string result = "\"";
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    if (result.size() > kLongest && startsCharacter(letter)) return result + "\"...";
    if (letter == '\n') {
      result += "\\n";
    } else if (letter == '\t') {
      result += "\\t";
    } else if (byte < 0x20 || byte == 0x7F) {
      result += std::format("\\u{:04x}", byte);
    } else {
      result += letter;
    }
  }
  return result + '"';
}

}  // namespace graft::core
