// JSON's strings, both ways.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "values/buffer.h"

namespace graft::core::json {

inline bool isSpace(char byte) {
  return static_cast<unsigned char>(byte) <= ' ' && (byte == ' ' || byte == '\n' || byte == '\r' || byte == '\t');
}

// The first such byte, or `end`.
inline const char* findByte(const char* from, const char* end, char byte) {
  const void* found = from < end ? std::memchr(from, byte, end - from) : nullptr;
  return found != nullptr ? static_cast<const char*>(found) : end;
}

// Appends UTF-8 text, in quotes and escaped.
void appendString(Buffer& out, std::string_view text);
std::string quoted(std::string_view text);

struct Unescaped {
  std::string_view text;
  const char* badEscape = nullptr;  // the first that JSON does not have; the text stops there
  bool halfCharacter = false;       // it has a lone surrogate, which JSON's grammar allows and UTF-8 cannot hold
};

// `content` is what stands between the quotes. The text is written at `into`, and is never longer.
Unescaped unescape(std::string_view content, char* into);

}  // namespace graft::core::json
