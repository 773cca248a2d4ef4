// Characters, references to them, and the text that source stands for.
#pragma once

#include <string_view>

namespace graft::core::xml {

inline bool isXmlCharacter(char32_t c) {
  return c >= 0x20 ? c <= 0xD7FF || (c >= 0xE000 && c <= 0xFFFD) || (c >= 0x10000 && c <= 0x10FFFF)
                   : c == '\t' || c == '\n' || c == '\r';
}

// Moves `at` past one character. What is not UTF-8 gives a number that is no character.
char32_t takeCharacter(const char*& at, const char* end);
// Writes up to four bytes, and gives their end.
char* putCharacter(char* to, char32_t c);

struct Reference {
  enum class Kind { Character, Entity, Malformed };
  Kind kind = Kind::Malformed;
  const char* end = nullptr;
  char32_t character = 0;  // by number, perhaps one that XML forbids, or by one of the five names that XML defines
  std::string_view entity;
};

// `begin` is at a `&`.
Reference scanReference(const char* begin, const char* end);

// These two write no more bytes than `source` has, and give their end. They pass malformed references on unchanged.
// `source` is what stands between two tags: text, references, CDATA, comments and processing instructions.
char* decodeContent(char* to, std::string_view source);
char* decodeAttribute(char* to, std::string_view source);

}  // namespace graft::core::xml
