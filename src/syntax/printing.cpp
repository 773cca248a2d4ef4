#include "syntax/printing.h"

#include <format>

#include "syntax/lexer.h"

namespace graft::core {
namespace {

std::string inQuotes(std::string_view text, char quote) {
  std::string result(1, quote);
  for (const char letter : text) {
    if (letter == quote || letter == '\\') {
      result += {'\\', letter};
    } else if (letter == '\n') {
      result += "\\n";
    } else if (letter == '\r') {
      result += "\\r";
    } else if (letter == '\t') {
      result += "\\t";
    } else if (static_cast<unsigned char>(letter) < 0x20 || letter == 0x7F) {
      result += std::format("\\u{:04x}", static_cast<int>(letter));
    } else {
      result += letter;
    }
  }
  return result + quote;
}

bool isPlain(std::string_view name) { return !name.empty() && plainNameLength(name) == name.size(); }

}  // namespace

std::string spellName(std::string_view name) {
  const std::string_view sign = name.substr(0, name.starts_with('@') ? 1 : 0);
  const std::string_view bare = name.substr(sign.size());
  const std::size_t colon = bare.find(':');
  const bool plain = colon == std::string_view::npos
                         ? bare == "*" || (isPlain(bare) && !isReservedWord(name))
                         : isPlain(bare.substr(0, colon)) && isPlain(bare.substr(colon + 1));
  return plain ? std::string(name) : std::string(sign) + inQuotes(bare, '`');
}

std::string spellInBackticks(std::string_view name) { return inQuotes(name, '`'); }

std::string spellText(std::string_view text) { return inQuotes(text, '"'); }

}  // namespace graft::core
