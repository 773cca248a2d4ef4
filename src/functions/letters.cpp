// Text changed letter by letter: case, accents and white space.
#include <unicode/casemap.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>

#include <algorithm>
#include <array>
#include <map>

#include "diagnostics/fail.h"
#include "functions/declare.h"
#include "functions/families.h"
#include "functions/text_work.h"
#include "values/ascii.h"

namespace graft::core {
namespace {

enum class Case : std::uint8_t { Upper, Lower };

// ASCII and the letters of Latin-1 that change by one bit, which is most Western text. False for anything else.
template <Case To>
bool changeLatinCase(Text text, char* to) {
  constexpr unsigned char kLatinLetters = 0xC3;  // the first byte of U+00C0 to U+00FF
  for (std::size_t i = 0; i < text.size(); ++i) {
    to[i] = To == Case::Upper ? ascii::toUpper(text[i]) : ascii::toLower(text[i]);
    if (isAscii(text[i])) continue;
    if (static_cast<unsigned char>(text[i]) != kLatinLetters || ++i == text.size()) return false;
    const int place = text[i] & 0x1F;
    if (place == 0x17 || place == 0x1F) return false;  // × ÷ ß ÿ
    to[i] = static_cast<char>(To == Case::Upper ? text[i] & ~0x20 : text[i] | 0x20);
  }
  return true;
}

template <Case To>
Text changeCase(Arena& arena, Text text) {
  char* to = arena.allocate(text.size());
  if (changeLatinCase<To>(text, to)) return {to, text.size()};
  for (std::size_t room = text.size();;) {
    UErrorCode status = U_ZERO_ERROR;
    const auto size = static_cast<std::int32_t>(text.size());
    const auto capacity = static_cast<std::int32_t>(room);
    room = To == Case::Upper ? icu::CaseMap::utf8ToUpper("", 0, text.data(), size, to, capacity, nullptr, status)
                             : icu::CaseMap::utf8ToLower("", 0, text.data(), size, to, capacity, nullptr, status);
    if (U_SUCCESS(status)) return {to, room};
    if (status != U_BUFFER_OVERFLOW_ERROR)
      failData(std::string("cannot change the text's case: ") + u_errorName(status));
    checkTextSize(room);
    to = arena.allocate(room);
  }
}

bool isLetterOrDigit(char32_t character) {
  if (character < 0x80)
    return ascii::isLower(ascii::toLower(static_cast<char>(character))) || ascii::isDigit(static_cast<char>(character));
  return (U_GET_GC_MASK(static_cast<UChar32>(character)) & (U_GC_L_MASK | U_GC_M_MASK | U_GC_N_MASK)) != 0;
}

Text titleCase(Arena& arena, Text text) {
  Text lower = changeCase<Case::Lower>(arena, text);
  Buffer& out = scratchBuffer();
  for (bool inWord = false; !text.empty() && !lower.empty();) {
    const char32_t original = takeCharacter(text);
    const bool letter = isLetterOrDigit(original);
    const char32_t small = takeCharacter(lower);
    appendCharacter(out, letter && !inWord ? u_totitle(static_cast<UChar32>(original)) : small);
    // The one letter whose small form is two code points.
    if (original == U'İ') {
      const char32_t dot = takeCharacter(lower);
      if (inWord) appendCharacter(out, dot);
    }
    inWord = letter || (inWord && (original == U'\'' || original == U'’'));
  }
  return arena.copy(out.view());
}

Text trim(Text text) { return trimSpace(text); }

// Calls `change` with each character, and returns what it appended.
template <class Change>
Text changeEach(Arena& arena, Text text, Change change) {
  Buffer& out = scratchBuffer();
  while (!text.empty()) change(out, takeCharacter(text));
  return arena.copy(out.view());
}

Text normalizeSpace(Arena& arena, Text text) {
  bool afterSpace = false;
  return changeEach(arena, trimSpace(text), [&](Buffer& out, char32_t character) {
    const bool space = isWhiteSpace(character);
    if (!space || !afterSpace) appendCharacter(out, space ? U' ' : character);
    afterSpace = space;
  });
}

// U+0338 is the stroke that negates a sign, as in ≠.
bool isAccent(char32_t character) { return character >= 0x300 && character <= 0x36F && character != 0x338; }

// Marks of other scripts, such as Devanagari's vowels, are part of the letter and stay.
char32_t withoutAccent(char32_t character) {
  constexpr std::u32string_view kStroked = U"ØøŁłĐđĦħı";
  constexpr std::u32string_view kPlain = U"OoLlDdHhi";
  static const icu::Normalizer2* const decomposer = [] {
    UErrorCode status = U_ZERO_ERROR;
    return icu::Normalizer2::getNFDInstance(status);
  }();
  icu::UnicodeString parts;
  if (decomposer->getDecomposition(static_cast<UChar32>(character), parts) != 0 && isAccent(parts[1]))
    character = parts[0];
  const std::size_t stroked = kStroked.find(character);
  return stroked == std::u32string_view::npos ? character : kPlain[stroked];
}

Text removeAccents(Arena& arena, Text text) {
  if (std::ranges::all_of(text, isAscii)) return text;
  return changeEach(arena, text, [](Buffer& out, char32_t character) {
    if (!isAccent(character)) appendCharacter(out, character < 0x80 ? character : withoutAccent(character));
  });
}

class Translation {
 public:
  static constexpr std::size_t kTexts = 2;
  static constexpr char32_t kRemoved = 0xFFFFFFFF;

  Translation(Text from, Text to) {
    while (!from.empty()) {
      const char32_t character = takeCharacter(from);
      changes_.emplace(character, to.empty() ? kRemoved : takeCharacter(to));
    }
    for (char32_t character = 0; character < ascii_.size(); ++character) ascii_[character] = find(character);
  }
  char32_t of(char32_t character) const { return character < ascii_.size() ? ascii_[character] : find(character); }

 private:
  char32_t find(char32_t character) const {
    const auto found = changes_.find(character);
    return found == changes_.end() ? character : found->second;
  }

  std::map<char32_t, char32_t> changes_;
  std::array<char32_t, 0x80> ascii_{};
};

Text translate(Arena& arena, Text text, const Translation& translation) {
  return changeEach(arena, text, [&](Buffer& out, char32_t character) {
    const char32_t changed = translation.of(character);
    if (changed != Translation::kRemoved) appendCharacter(out, changed);
  });
}

}  // namespace

void addLetterFunctions(Registry& registry) {
  Family family(registry, "text");
  family.add<translate>({
      .name = "Translate",
      .summary = "Replaces each character of `from` by the one at its place in `to`, and removes those that have none.",
      .parameters = {"text", "from", "to"},
      .examples = {{R"(Translate("1.234,50", ",.", "."))", "1234.50"}, {R"(Translate("555-01 00", "- "))", "5550100"}},
  });
  family.add<changeCase<Case::Upper>>({
      .name = "UpperCase",
      .summary = "The text in capitals, by Unicode's rules.",
      .parameters = {"text"},
      .examples = {{R"(UpperCase("Café"))", "CAFÉ"}, {R"(UpperCase("straße"))", "STRASSE"}},
  });
  family.add<changeCase<Case::Lower>>({
      .name = "LowerCase",
      .summary = "The text in small letters, by Unicode's rules.",
      .parameters = {"text"},
      .examples = {{R"(LowerCase("MÜLLER"))", "müller"}},
  });
  family.add<titleCase>({
      .name = "TitleCase",
      .summary =
          "Each word with a capital, and the rest in small letters. A hyphen starts a word; an apostrophe does not.",
      .parameters = {"text"},
      .examples = {{R"(TitleCase("JEAN-LUC's école"))", "Jean-Luc's École"}},
  });
  family.add<trim>({
      .name = "Trim",
      .summary = "Removes white space, also no-break spaces, from both ends.",
      .parameters = {"text"},
      .examples = {{R"(Trim("  a  b "))", "a  b"}},
  });
  family.add<normalizeSpace>({
      .name = "NormalizeSpace",
      .summary = "Trims the text, and turns each run of white space into one space.",
      .parameters = {"text"},
      .examples = {{R"(NormalizeSpace(" a \n\t b "))", "a b"}},
  });
  family.add<removeAccents>({
      .name = "RemoveAccents",
      .summary = "Takes accents and strokes off letters. Letters of their own, such as ß and æ, stay.",
      .parameters = {"text"},
      .examples = {{R"(RemoveAccents("Crème brûlée, Łódź"))", "Creme brulee, Lodz"}},
  });
}

}  // namespace graft::core
