#include <catch2/catch.hpp>
#include <string>
#include <vector>

#include "functions/function.h"
#include "graft/tools.h"

using Catch::Contains;
using graft::Fault;
using graft::core::Example;
using graft::core::Registry;

namespace {

// As `graft eval` prints it.
std::string resultOf(const std::string& expression) {
  try {
    std::string lines;
    for (const std::string& value : graft::evaluate(expression)) lines += value + '\n';
    return lines.substr(0, lines.size() - 1);
  } catch (const graft::Error& error) {
    return (error.fault == Fault::Data ? "data " : "definition ") + std::string(error.what());
  }
}

void checkResults(const std::vector<Example>& examples) {
  for (const Example& example : examples) {
    INFO(example.expression);
    CHECK(resultOf(example.expression) == example.result);
  }
}

// Each result is a part of the message.
void checkErrors(const std::string& kind, const std::vector<Example>& examples) {
  for (const Example& example : examples) {
    INFO(example.expression);
    const std::string result = resultOf(example.expression);
    CHECK_THAT(result.substr(0, result.find('\n')) + result.substr(std::min(result.find("hint:"), result.size())),
               Catch::StartsWith(kind) && Contains(example.result));
  }
}

}  // namespace

TEST_CASE("every declared example gives its result") {
  for (const auto& function : Registry::builtIn().all()) checkResults(function->examples);
}

TEST_CASE("a signature shows what is optional and what repeats") {
  const Registry& registry = Registry::builtIn();
  CHECK(registry.find("PadLeft")->signature() == "PadLeft(text, width[, fill])");
  CHECK(registry.find("Name")->signature() == "Name([element])");
  CHECK(registry.find("MapValues")->signature() == "MapValues(value, from, to, ...[, else])");
  CHECK(registry.find("MapValues")->parameterAt(4)->name == "to");
  CHECK(registry.find("Left")->parameterAt(2) == nullptr);
  Registry copy = registry;
  CHECK_THROWS_AS(copy.add({.name = "Sum"}), graft::Error);
}

TEST_CASE("logic") {
  checkResults({
      {R"("" < 5 or "" >= 5 or null <= null)", "false"},
      {R"("1e300" > ToDouble(5))", "true"},
      {R"(ToDate("2024-01-01") < "2024-01-01T00:00:01")", "true"},
      {R"(In(null, "a", ""))", "true"},
      {R"(In("2", 1, Range(2, 3)))", "true"},
      {R"(true or Fail("unreached"))", "true"},
      {R"(Choice(null, 1, "true", 2, Fail("unreached")))", "2"},
      {"IsNull(Choice(false, 1, false, 2))", "true"},
      {R"(IsNull(MapValues(3, 1, "a", 2, "b")))", "true"},
      {R"(IfThenElse(false, 1, "2.50") * 2)", "5.00"},
      {R"(Coalesce("", "x") & "|")", "|"},
      {R"(Coalesce(1, Fail("unreached")))", "1"},
      {R"(ConstantIfBlank("\u00a0", 0))", "0"},
      {R"(IsNull(Try(ToInteger(""), -1)))", "true"},
      {R"(Try(ToInteger(1 / 0), -1))", "-1"},
      {R"(Try(ParseDateTime("30.2.2024", "d.M.y"), "none"))", "none"},
      {R"(Try(ToDate("soon"), Try(ParseNumber("x", ","), "neither")))", "neither"},
  });
  checkErrors("data", {{R"("N/C" < 5)", "not a number"},
                       {R"(Fail("no such " & "code"))", "no such code"},
                       {R"(Choice("maybe", 1, 2))", "not a boolean"}});
  checkErrors("definition", {{R"(ToDate("2024-01-01") == "01.01.2024")", "not a date"},
                             {R"(ToDate("2024-01-02") > 2024)", "cannot compare"}});
}

TEST_CASE("numbers") {
  checkResults({
      {R"(IsNull("" + 1) and IsNull(1 * null) and IsNull(Round(1, null)))", "true"},
      {R"(Trim("9223372036854775807") + 1)", "9223372036854775808"},
      {"Round((2 / 3) * (2 / 3) * 9000, 6)", "4000.000000"},
      {"(-9223372036854775807 - 1) % -1", "0"},
      {"ToDouble(7.5) % 2", "1.5"},
      {"Round(ToDouble(1.005), 2)", "1.01"},
      {R"(Round(ToDouble("1e300"), 2))", "1e+300"},
      {R"(Round(ToDouble("1e-300"), 2))", "0"},
      {R"(Round("5", 2))", "5.00"},
      {"Round(5, -9999999999)", "0"},
      {"Floor(ToDouble(-0.5)) & Ceiling(-0.5)", "-10"},
      {"Power(2, 100)", "1267650600228229401496703205376"},
      {"Power(-1, 9223372036854775807)", "-1"},
      {"Round(1000 * Power(1.005, 360), 2)", "6022.58"},
      {R"(Greatest("9", 10, 9.5))", "10"},
      {R"(IsNumber("") or IsNumber(null) or IsNumber("1,5"))", "false"},
      {R"(ParseNumber("1\u202f234,5", "fr"))", "1234.5"},
      {R"(ParseNumber(1.234, "de"))", "1.234"},
      {R"(FormatNumber(-0.001, "0.00"))", "0.00"},
      {R"(FormatNumber(12345678901234567890.125, "0.00"))", "12345678901234567890.13"},
      {R"(FormatNumber(ToDouble(2.5), "0.## 'kg'"))", "2.5 kg"},
  });
  checkErrors("data", {
                          {"9223372036854775807 + 1", "overflow"},
                          {R"(ToDouble("1e308") * 10)", "overflow"},
                          {"Power(10, 9999999999)", "overflow"},
                          {"Power(-8, 0.5)", "not a real number"},
                          {"Power(0, -1)", "zero"},
                          {"1 % 0", "zero"},
                          {"ToDouble(1) / 0", "zero"},
                          {R"(ParseNumber("1.5", "de"))", "not a number"},
                          {R"(ToInteger("2.6"))", "not an integer"},
                      });
  checkErrors("definition",
              {{R"(FormatNumber(1, "2"))", "not a number pattern"}, {R"(ParseNumber("1", ",", ","))", "must differ"}});
}

TEST_CASE("text") {
  checkResults({
      {R"(Substring("abc", 9) & Substring("abc", 2, -1) & Left("abc", -1) & Right("abc", 0) & "|")", "|"},
      {R"(Right("a😀", 5) & Left("😀b", 1))", "a😀😀"},
      {R"(SubstringBefore("abc", "x") & SubstringAfter("abc", "x") & "|")", "|"},
      {R"(IsNull(UpperCase(null)) and IsNull(Substring("abc", null)))", "true"},
      {R"(IndexOf(PadLeft("b", 100, "a"), PadLeft("b", 40, "a")))", "61"},
      {R"(PadLeft("x", 6, "é-"))", "é-é-éx"},
      {R"(Replace("aaaaa", "aa", "b") & Replace("c", "", "x"))", "bbac"},
      {R"(Join(Split("a😀", ""), "|"))", "a|😀"},
      {R"(Count(Split("", ",")))", "0"},
      {R"(UpperCase("Café Müller àþ ÿ µ ÷ ŉ"))", "CAFÉ MÜLLER ÀÞ Ÿ Μ ÷ ʼN"},
      {R"(LowerCase("ÀÞ × ΟΔΟΣ"))", "àþ × οδος"},
      {R"(TitleCase("İZMİR 2ND o'neil"))", "İzmi\u0307r 2nd O'neil"},
      {R"(Trim("\u00a0 é \u3000") & NormalizeSpace("a\u00a0\n b"))", "éa b"},
      {R"(RemoveAccents("e\u0301 Việt ß ガ 한"))", "e Viet ß ガ 한"},
      {R"(Translate("añaé", "aña", "öx"))", "öxöé"},
      {R"(RegexReplace("éb", '', "-"))", "-é-b-"},
      {R"(RegexReplace("baac", 'a*', "-"))", "-b-c-"},
      {R"(RegexReplace("", '^$', "empty"))", "empty"},
      {R"(RegexReplace("aaa", '^a', "b"))", "baa"},
      {R"x(RegexReplace("5", '(\d)|(x)', '$$\1$2 $'))x", "$5 $"},
      {R"x(IsNull(RegexExtract("a", '(b)?a')) and IsNull(RegexExtract("a", 'b')))x", "true"},
      {R"(Count(. for Range(1, 1500) where Matches("x" & ., "^x" & . & "$")))", "1500"},
      {R"(EncodeBase64("f") & EncodeBase64("fo") & EncodeBase64("foobar"))", "Zg==Zm8=Zm9vYmFy"},
      {R"(DecodeBase64("Zm9v\nYmE"))", "fooba"},
  });
  checkErrors("data", {
                          {R"(Substring("abc", 0, 2))", "first character is 1"},
                          {R"(PadLeft("", 9999999999))", "limit"},
                          {R"(Replace(PadLeft("", 1000000), " ", PadLeft("", 2000)))", "limit"},
                          {R"(RegexReplace("a", 'a', "$1"))", "no group 1"},
                          {R"(Matches("a", "(" & .) for Range(1, 1))", "not a regular expression"},
                          {R"(DecodeBase64("Zg=x"))", "not Base64"},
                          {R"(DecodeBase64("Z"))", "cut short"},
                          {R"(DecodeBase64("/w=="))", "not UTF-8"},
                      });
  checkErrors("definition", {{R"x(Matches("a", '(?<=a)'))x", "look-around"}});
}

TEST_CASE("dates") {
  checkResults({
      {R"(IsNull(ParseDateTime(" ", "d.M.y")))", "true"},
      {R"(FormatDateTime("2024-03-07", .) for Split("d/M,MMM", ","))", "7/3\nMar"},
      {R"(ExtractFromDateTime("2021-01-03T04:05:06.789", .) for Split("year quarter month week day weekday dayOfYear hour minute second millisecond", " "))",
       "2021\n1\n1\n53\n3\n7\n3\n4\n5\n6\n789"},
      {R"(AddToDateTime("2024-02-29", -1, "year"))", "2023-02-28"},
      {R"(AddToDateTime("2024-11-30T10:00Z", 1, "quarters"))", "2025-02-28T10:00:00Z"},
      {R"(AddToDateTime(ToDate("2024-02-28"), 2, "days"))", "2024-03-01"},
      {R"(AddToDateTime("00:30", -1, "hours"))", "23:30:00"},
      {R"(AddToDateTime("2024-01-01", -1001, "milliseconds"))", "2023-12-31T23:59:58.999"},
      {R"(DateTimeDifference("2024-01-31", "2024-02-29", "months"))", "1"},
      {R"(DateTimeDifference("2024-03-15", "2024-01-16", "months"))", "-1"},
      {R"(DateTimeDifference("2024-01-01T12:00", "2024-01-02T11:59:59.9", "days"))", "0"},
      {R"(DateTimeDifference("2024-01-01T12:00+02:00", "2024-01-01T12:00Z", "hours"))", "2"},
      {R"(DateTimeDifference("2024-01-01", "2024-01-02T00:00+02:00", "days"))", "1"},
      {R"(DateTimeDifference("0001-01-01T00:00-18:00", "0001-01-01T00:00+18:00", "months"))", "0"},
      {R"(DateTimeDifference("0001-01-01", "9999-12-31", "days"))", "3652058"},
      {R"(ToTimeZone("2024-01-01T00:00:00.5Z", "Asia/Kathmandu"))", "2024-01-01T05:45:00.5+05:45"},
      {R"(ToTimeZone("2024-03-31T02:30", "Europe/Berlin", "Europe/Berlin"))", "2024-03-31T03:30:00+02:00"},
      {R"(ToTimeZone("2024-10-27T02:30", "UTC", "Europe/Berlin"))", "2024-10-27T00:30:00Z"},
      {R"(ToTimeZone("2024-01-01", "-08:00", "+01:00"))", "2023-12-31T15:00:00-08:00"},
      {"GetCurrentDateTime() == GetCurrentDateTime()", "true"},
  });
  checkErrors("data", {
                          {R"(ParseDateTime("31/12/2024", "M/d/y"))", "dd/MM/y"},
                          {"MakeDateTime(2023, 2, 29)", "does not exist"},
                          {"MakeDateTime(2024, 4294967297, 1)", "does not exist"},
                          {R"(AddToDateTime("2024-01-01", 9223372036854775807, "years"))", "outside the years"},
                          {R"(AddToDateTime("2024-01-01", 9223372036854775807, "weeks"))", "outside the years"},
                          {R"(ExtractFromDateTime("10:00", "year"))", "a time has no year"},
                          {R"(ToTimeZone("2024-01-01T10:00", "UTC"))", "no offset"},
                      });
  checkErrors("definition", {
                                {R"(ParseDateTime("3 Mar", "d MMM"))", "no year"},
                                {R"(AddToDateTime("2024-01-01", 1, "fortnights"))", "not a part"},
                                {R"(ToTimeZone("2024-01-01T10:00Z", "BST"))", "unknown time zone"},
                                {R"(ToTimeZone("2024-01-01T10:00Z", "Europe/Atlantis"))", "unknown time zone"},
                            });
}

TEST_CASE("values at the edges of their types") {
  checkResults({
      {"Round(Power(0.5, -100))", "1267650600228229401496703205376"},
      {"Power(0.05, -2) == 400 and Power(-0.5, -3) == -8", "true"},
      {R"(Round(ToDouble("1.234567e-35"), 20))", "0"},
      {R"(Round(ToDouble("1.2345e50"), -49))", "1.2e+50"},
      {R"("0.10000000000000001" > ToDouble(0.1) and "0.1" <= ToDouble(0.1))", "true"},
      {R"(ParseNumber(FormatNumber(-1234.5, "#,##0.00", "sv"), "sv"))", "-1234.50"},
      {R"(ToInteger("\u30005\u202f"))", "5"},
      {R"(RemoveAccents("é≠e"))", "e≠e"},
      {R"(FormatDateTime("2024-03-15T10:45", "HH MM/dd"))", "10 03/15"},
  });
  checkErrors("data", {{"Power(0.5, -200)", "overflow"}});
  checkErrors("definition", {{R"(ParseDateTime("20240315100530", "yyyyMMddHHMMss"))", "where minutes belong"},
                             {R"(FormatDateTime("2024-03-15T10:45", "HH.MM"))", "where minutes belong"},
                             {R"(ParseDateTime("10:05:30", "HH:mm:SS"))", "where seconds belong"}});
}

TEST_CASE("aggregates and ranges") {
  checkResults({
      {"Sum(Range(1, 0))", "0"},
      {R"(Average(Split("1,,2", ",")))", "1.5"},
      {"Sum(ToDouble(0.1) for Range(1, 10))", "0.9999999999999999"},
      {R"(Maximum("n" & . for Range(8, 10)))", "n9"},
      {"Count(IfThen(. > 1, .) for Range(1, 3))", "2"},
      {"First(6 / (2 - .) for Range(1, 3))", "6"},
      {R"(IsNull(Join(Range(1, 0), ",")) and IsNull(Last(Range(1, 0))))", "true"},
      {"All(false for Range(1, 0)) and Exists(null)", "true"},
      {"Count(Range(9223372036854775806, 9223372036854775807))", "2"},
      {"Count(Range(5, 4, 2))", "0"},
      {R"(FileStem("a.b/.env") & FileStem('C:\in\x'))", ".envx"},
  });
  checkErrors("data", {{"Count(Range(1, 9999999999))", "limit"}, {"Range(1, 2, 0)", "step"}});
}

TEST_CASE("an accumulator keeps its own copy of text") {
  using graft::core::Value;
  for (const char* name : {"First", "Last", "Minimum", "Maximum", "Join"}) {
    const Value separator = Value::ofText(",");
    const auto accumulator = Registry::builtIn().find(name)->accumulate({&separator, 1});
    std::string text = "kept";
    accumulator->add(Value::ofText(text));
    text = "gone";
    graft::core::Arena arena;
    CHECK(accumulator->result(arena).text() == "kept");
  }
}

TEST_CASE("A pattern's second text may be computed") {
  checkResults({{R"(FormatDateTime("2024-03-05", "MMMM", LowerCase("DE")))", "März"},
                {R"(Translate("abc", "ab", UpperCase("xy")))", "XYc"}});
}
