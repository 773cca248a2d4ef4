// Characters and short texts, whatever the machine's locale.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace graft::core::ascii {

inline bool isDigit(char letter) { return letter >= '0' && letter <= '9'; }
inline bool isSpace(char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); }
inline bool isUpper(char letter) { return letter >= 'A' && letter <= 'Z'; }
inline bool isLower(char letter) { return letter >= 'a' && letter <= 'z'; }
inline char toLower(char letter) { return isUpper(letter) ? static_cast<char>(letter + 32) : letter; }
inline char toUpper(char letter) { return isLower(letter) ? static_cast<char>(letter - 32) : letter; }

inline std::string_view trimmed(std::string_view text) {
  while (!text.empty() && isSpace(text.front())) text.remove_prefix(1);
  while (!text.empty() && isSpace(text.back())) text.remove_suffix(1);
  return text;
}

inline bool equalIgnoringCase(std::string_view left, std::string_view right) {
  if (left.size() != right.size()) return false;
  for (std::size_t i = 0; i < left.size(); ++i) {
    if (toLower(left[i]) != toLower(right[i])) return false;
  }
  return true;
}

// The last `width` digits of `number`, with leading zeros. Returns their end.
inline char* writeDigits(char* to, std::uint64_t number, int width) {
  for (int i = width; i-- > 0; number /= 10) to[i] = static_cast<char>('0' + number % 10);
  return to + width;
}

}  // namespace graft::core::ascii
