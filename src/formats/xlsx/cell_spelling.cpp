#include "formats/xlsx/cell_spelling.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>

#include "diagnostics/code_points.h"
#include "diagnostics/fail.h"
#include "formats/xlsx/number_formats.h"
#include "formats/xlsx/part_xml.h"

namespace graft::core {
namespace {

// Excel's limits.
constexpr std::size_t kCellCharacters = 32'767;
constexpr int kDigits = 15;
constexpr std::size_t kDigitsInGeneralFormat = 11;
constexpr std::int64_t kFirstTrueSerial = 61;  // earlier days are off by one in Excel, and not in other programs

constexpr std::size_t kWidestColumn = 60;

constexpr std::array<bool, 256> kMayNeedEscape = [] {
  std::array<bool, 256> table{};
  std::fill_n(table.begin(), ' ', true);
  for (const unsigned char byte : std::string_view("&<>\"_\xEF")) table[byte] = true;
  return table;
}();

// Indexes into cellXfs. A number with n decimals has Decimals + n.
enum Style { Plain, Header, Inert, Date, DateTime, FineDateTime, Time, FineTime, Decimals };
constexpr std::string_view kMomentFormats[] = {R"(yyyy\-mm\-dd)", R"(yyyy\-mm\-dd\ hh:mm:ss)",
                                               R"(yyyy\-mm\-dd\ hh:mm:ss.000)", "hh:mm:ss", "hh:mm:ss.000"};

void beginCell(Buffer& out, std::size_t width, int style) {
  out.append(static_cast<char>(kZeroWidth + std::min(width, kWidestColumn)));
  if (style == Plain) return;
  out.append(" s=\"");
  appendValue(out, Value::ofInteger(style));
  out.append('"');
}

void appendText(Buffer& out, std::string_view text, Style style = Plain) {
  if (text.empty()) return;
  const std::size_t length = lengthInUtf16(text);
  if (length > kCellCharacters) {
    failValue("the text has " + std::to_string(length) + " characters, and a cell of a workbook holds 32,767", text,
              "shorten it with Left, or write CSV");
  }
  // It then stays text even when someone edits the cell.
  if (style == Plain && std::string_view("=+-@").contains(text.front())) style = Inert;
  beginCell(out, length, style);
  const bool padded = static_cast<unsigned char>(text.front()) <= ' ' || static_cast<unsigned char>(text.back()) <= ' ';
  out.append(padded ? R"( t="inlineStr"><is><t xml:space="preserve">)" : R"( t="inlineStr"><is><t>)");
  appendEscaped(out, text);
  out.append("</t></is></c>");
}

void appendNumberCell(Buffer& out, const Value& number, std::size_t width, int style) {
  beginCell(out, width, style);
  out.append("><v>");
  appendValue(out, number);
  out.append("</v></c>");
}

std::size_t significantDigits(std::string_view number) {
  if (number.contains('.')) number = number.substr(0, number.find_last_not_of('0') + 1);
  number.remove_prefix(std::min(number.find_first_of("123456789"), number.size()));
  return number.size() - std::count(number.begin(), number.end(), '.');
}

void appendNumber(Buffer& out, const Value& value) {
  const std::size_t begin = out.size();
  appendValue(out, value);
  const std::size_t width = out.size() - begin;
  const bool real = value.kind() == Value::Kind::Double;
  const bool fits =
      real ? std::isfinite(value.real()) : width <= kDigits || significantDigits(out.view().substr(begin)) <= kDigits;
  out.truncate(begin);
  if (!fits) return appendText(out, toText(value));
  const int scale = value.kind() == Value::Kind::Decimal ? std::min(value.decimal().scale, kDigits) : 0;
  appendNumberCell(out, value, width,
                   scale > 0 || (!real && width > kDigitsInGeneralFormat) ? Decimals + scale : Plain);
}

void appendMoment(Buffer& out, const Value& value) {
  const Moment& moment = value.moment();
  const bool time = value.kind() == Value::Kind::Time;
  const std::int64_t seconds = moment.seconds + (time ? 0 : kUnixEpochSerial * kSecondsPerDay);
  // A cell has no offset, and nothing finer than milliseconds.
  if (moment.offset != Moment::kLocal || moment.nanoseconds % 1'000'000 != 0 ||
      (!time && seconds < kFirstTrueSerial * kSecondsPerDay)) {
    return appendText(out, toText(value));
  }
  const bool fine = moment.nanoseconds != 0;
  const Style style = value.kind() == Value::Kind::Date ? Date
                      : time                            ? (fine ? FineTime : Time)
                                                        : (fine ? FineDateTime : DateTime);
  const std::string_view format = kMomentFormats[style - Date];
  const double serial = (static_cast<double>(seconds) + moment.nanoseconds / 1e9) / kSecondsPerDay;
  appendNumberCell(out, Value::ofDouble(serial), format.size() - std::count(format.begin(), format.end(), '\\'), style);
}

}  // namespace

CellSpelling::CellSpelling() {
  separator = kCellMark;
  rowEnd = kRowMark;
}

void CellSpelling::appendCell(Buffer& out, const Value& value, const Content& content) const {
  if (value.isText()) {
    appendText(out, value.text());
  } else if (value.isNumber()) {
    appendNumber(out, value);
  } else if (value.isMoment()) {
    appendMoment(out, value);
  } else if (value.kind() == Value::Kind::Boolean) {
    beginCell(out, 5, Plain);
    out.append(value.boolean() ? R"( t="b"><v>1</v></c>)" : R"( t="b"><v>0</v></c>)");
  } else if (content.nullText) {
    appendText(out, *content.nullText);
  }
}

void appendHeaderCell(Buffer& out, std::string_view name) { appendText(out, name, Header); }

void appendEscaped(Buffer& out, std::string_view text) {
  std::size_t copied = 0;
  const auto replace = [&](std::size_t at, std::size_t size, std::string_view with) {
    out.append(text.substr(copied, at - copied));
    out.append(with);
    copied = at + size;
  };
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto byte = static_cast<unsigned char>(text[at]);
    if (!kMayNeedEscape[byte]) continue;
    if (byte == '&') replace(at, 1, "&amp;");
    if (byte == '<') replace(at, 1, "&lt;");
    if (byte == '>') replace(at, 1, "&gt;");
    if (byte == '"') replace(at, 1, "&quot;");
    if (byte == '\r') replace(at, 1, "&#13;");
    // Excel reads `_x0041_` as `A`. That is also how it stores the characters that XML forbids, whose escape may
    // complete what stands before it.
    if (byte == '_' && text.size() - at > 6 && text[at + 1] == 'x' &&
        startsWithEscape(std::string(text.substr(at, 6)) + '_') &&
        (text[at + 6] == '_' || static_cast<signed char>(text[at + 6]) < ' ')) {
      replace(at, 1, "_x005F_");
    }
    if (byte < ' ' && byte != '\t' && byte != '\n' && byte != '\r') replace(at, 1, std::format("_x{:04X}_", byte));
    if (byte == 0xEF && text.substr(at, 3) == "\xEF\xBF\xBE") replace(at, 3, "_xFFFE_");
    if (byte == 0xEF && text.substr(at, 3) == "\xEF\xBF\xBF") replace(at, 3, "_xFFFF_");
  }
  out.append(text.substr(copied));
}

std::size_t lengthInUtf16(std::string_view text) {
  std::size_t length = 0;
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    length += (startsCharacter(letter) ? 1 : 0) + (byte >= 0xF0 ? 1 : 0);
  }
  return length;
}

std::string cellStyles() {
  constexpr std::size_t kFirstOwnFormat = 164;
  std::vector<std::string> codes(std::begin(kMomentFormats), std::end(kMomentFormats));
  for (int scale = 0; scale <= kDigits; ++scale) codes.push_back(scale == 0 ? "0" : "0." + std::string(scale, '0'));
  const auto style = [](std::size_t format, int font, std::string_view more) {
    return std::format(R"(<xf numFmtId="{}" fontId="{}" fillId="0" borderId="0" xfId="0"{}/>)", format, font, more);
  };
  std::string formats;
  std::string styles =
      style(0, 0, "") + style(0, 1, R"( quotePrefix="1" applyFont="1")") + style(0, 0, R"( quotePrefix="1")");
  for (std::size_t i = 0; i < codes.size(); ++i) {
    formats += std::format(R"(<numFmt numFmtId="{}" formatCode="{}"/>)", kFirstOwnFormat + i, codes[i]);
    styles += style(kFirstOwnFormat + i, 0, R"( applyNumberFormat="1")");
  }
  return std::format(
      R"(<numFmts count="{0}">{1}</numFmts><fonts count="2"><font>{2}</font><font><b/>{2}</font></fonts>)"
      R"(<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>)"
      R"(<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>)"
      R"(<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>)"
      R"(<cellXfs count="{3}">{4}</cellXfs><cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>)",
      codes.size(), formats, R"(<sz val="11"/><name val="Calibri"/><family val="2"/>)", Date + codes.size(), styles);
}

}  // namespace graft::core
