#include <unicode/utf8.h>

#include <array>

#include "diagnostics/fail.h"
#include "functions/declare.h"
#include "functions/families.h"
#include "functions/text_work.h"
#include "values/ascii.h"

namespace graft::core {
namespace {

constexpr Text kAlphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

// -1 for a byte that is no digit. The alphabet for URLs is read too.
constexpr auto kDigitValues = [] {
  std::array<int, 256> values{};
  values.fill(-1);
  for (int i = 0; i < 64; ++i) values[static_cast<unsigned char>(kAlphabet[i])] = i;
  values['-'] = 62;
  values['_'] = 63;
  return values;
}();

Text encodeBase64(Arena& arena, Text text) {
  const std::size_t size = (text.size() + 2) / 3 * 4;
  checkTextSize(size);
  char* const result = arena.allocate(size);
  char* to = result;
  for (std::size_t start = 0; start < text.size(); start += 3) {
    const std::size_t left = text.size() - start;
    std::uint32_t bits = 0;
    for (std::size_t i = 0; i < 3; ++i) bits = bits << 8 | (i < left ? static_cast<unsigned char>(text[start + i]) : 0);
    for (std::size_t i = 0; i < 4; ++i) *to++ = i <= left ? kAlphabet[bits >> (18 - 6 * i) & 63] : '=';
  }
  return {result, size};
}

bool isValidText(Text text) {
  UChar32 character = 0;
  for (std::size_t i = 0; i < text.size() && character >= 0;) {
    U8_NEXT(reinterpret_cast<const std::uint8_t*>(text.data()), i, text.size(), character);
  }
  return character >= 0;
}

Text decodeBase64(Arena& arena, Text text) {
  char* const result = arena.allocate(text.size());
  std::size_t size = 0;
  std::uint32_t bits = 0;
  int held = 0;
  bool padded = false;
  for (const char letter : text) {
    padded = padded || letter == '=';
    if (letter == '=' || ascii::isSpace(letter)) continue;
    const int digit = kDigitValues[static_cast<unsigned char>(letter)];
    if (digit < 0 || padded) failValue("the text is not Base64", text);
    bits = bits << 6 | digit;
    held += 6;
    if (held < 8) continue;
    held -= 8;
    result[size++] = static_cast<char>(bits >> held);
  }
  if (held == 6) failValue("the Base64 text is cut short", text);
  if (!isValidText({result, size})) failValue("the Base64 text holds bytes that are not UTF-8 text", text);
  return {result, size};
}

}  // namespace

void addBase64Functions(Registry& registry) {
  Family family(registry, "text");
  family.add<encodeBase64>({
      .name = "EncodeBase64",
      .summary = "The text's UTF-8 bytes in Base64.",
      .parameters = {"text"},
      .examples = {{R"(EncodeBase64("café"))", "Y2Fmw6k="}},
  });
  family.add<decodeBase64>({
      .name = "DecodeBase64",
      .summary =
          "The UTF-8 text that Base64 spells. White space is passed over; other bytes than text are a data error.",
      .parameters = {"text"},
      .examples = {{R"(DecodeBase64("Y2Fmw6k="))", "café"}},
  });
}

}  // namespace graft::core
