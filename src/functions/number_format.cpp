// Numbers as people write them.
#include <unicode/decimfmt.h>
#include <unicode/numberformatter.h>

#include <algorithm>

#include "diagnostics/fail.h"
#include "functions/declare.h"
#include "functions/families.h"
#include "functions/text_work.h"
#include "values/ascii.h"
#include "values/characters.h"
#include "values/convert.h"
#include "values/locale.h"
#include "values/number_text.h"

namespace graft::core {
namespace {

struct Marks {
  static constexpr std::size_t kTexts = 2;

  Marks(Text decimalOrLocale, Text grouping) : spelling{.decimalMark = std::string(decimalOrLocale)} {
    if (countCharacters(decimalOrLocale) != 1) spelling = numberSpelling(decimalOrLocale);
    if (!grouping.empty()) spelling.groupingMark = grouping;
    const std::string both = spelling.decimalMark + spelling.groupingMark;
    if (spelling.decimalMark == spelling.groupingMark || std::ranges::any_of(both, ascii::isDigit)) {
      failUsage("the decimal and grouping marks must differ, and cannot be digits",
                R"(ParseNumber("1.234,5", ",", "."))");
    }
  }

  Spelling spelling;
};

struct NumberPattern {
  static constexpr std::size_t kTexts = 2;

  NumberPattern(Text pattern, Text locale) {
    UErrorCode status = U_ZERO_ERROR;
    const icu::DecimalFormatSymbols symbols(locale.empty() ? icu::Locale::getEnglish() : knownLocale(locale), status);
    icu::DecimalFormat format(icu::UnicodeString::fromUTF8(pattern), symbols, status);
    format.setRoundingMode(icu::DecimalFormat::kRoundHalfUp);
    const icu::number::LocalizedNumberFormatter* compiled = format.toNumberFormatter(status);
    if (U_FAILURE(status) || pattern.find_first_of("0#") == Text::npos) {
      failUsage(quotedText(pattern) + " is not a number pattern", R"(a pattern looks like "0.00" or "#,##0.00")");
    }
    formatter = compiled->sign(UNUM_SIGN_NEGATIVE);  // no "-0.00"
  }

  icu::number::LocalizedNumberFormatter formatter;
};

bool isNumber(const Value& value) {
  return value.isText() ? scanNumber(trimSpace(value.text())).has_value() : value.isNumber();
}

// A number, such as a workbook's cell, needs no reading, and its text would not have the marks.
Value parseNumber(Arena& arena, const Value& value, const Marks& marks) {
  return value.isText() ? parseValue(value.text(), Type::Decimal, marks.spelling)
                        : convertValue(value, Type::Decimal, arena);
}

std::optional<Value> tryParseNumber(Arena& /*arena*/, const Value& value, const Marks& marks) {
  return value.isText() ? tryParseValue(value.text(), Type::Decimal, marks.spelling)
                        : tryConvertValue(value, Type::Decimal);
}

Text formatNumber(Arena& arena, Number number, const NumberPattern& pattern) {
  char digits[kNumberBytes];
  UErrorCode status = U_ZERO_ERROR;
  const Text plain(digits, writeNumber(digits, number));
  const icu::number::FormattedNumber formatted = pattern.formatter.formatDecimal(plain, status);
  std::string text;
  formatted.toTempString(status).toUTF8String(text);
  if (U_FAILURE(status)) failValue("cannot format the number", plain);
  return arena.copy(text);
}

}  // namespace

void addNumberFormatFunctions(Registry& registry) {
  Family family(registry, "number");
  family.add<isNumber>({
      .name = "IsNumber",
      .summary = "Whether the value is a number, or text that spells one in the plain way.",
      .parameters = {"value"},
      .examples = {{R"(IsNumber(" -3.5 "))", "true"}, {R"(IsNumber("N/C"))", "false"}},
  });
  family.add<parseNumber, tryParseNumber>({
      .name = "ParseNumber",
      .summary = "Reads a decimal that has the given marks. A locale in place of the decimal mark gives both.",
      .parameters = {"text", "decimal", "grouping"},
      .examples = {{R"(ParseNumber("12,50", ","))", "12.50"},
                   {R"(ParseNumber("1,234.5", ".", ","))", "1234.5"},
                   {R"(ParseNumber("1.234,5", "de"))", "1234.5"}},
      .type = always<Type::Decimal>,
  });
  family.add<formatNumber>({
      .name = "FormatNumber",
      .summary =
          "Writes a number by a pattern, as in Java: `0` is a digit, `#` a digit if needed, `,` groups, `%` makes a "
          "percentage and `;` starts the negative form. Rounds half away from zero. The locale gives the marks.",
      .parameters = {"number", "pattern", "locale"},
      .examples = {{R"(FormatNumber(1234.5, "#,##0.00"))", "1,234.50"},
                   {R"(FormatNumber(1234.5, "#,##0.00", "de"))", "1.234,50"},
                   {R"(FormatNumber(0.125, "0%"))", "13%"},
                   {R"x(FormatNumber(-7, "000;(000)"))x", "(007)"}},
  });
}

}  // namespace graft::core
