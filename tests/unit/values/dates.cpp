#include <catch2/catch.hpp>
#include <ctime>

#include "samples.h"
#include "values/calendar.h"
#include "values/guess.h"

using namespace graft::core;
using namespace graft::core::testing;
using Catch::Contains;

namespace {

std::string readBy(std::string_view text, std::string_view pattern, Type type = Type::DateTime,
                   std::string_view locale = {}) {
  const std::optional<Value> value = tryParseValue(text, type, {compileDatePattern(pattern, locale)});
  return value ? toText(*value) : "refused";
}
std::string writeBy(std::string_view iso, std::string_view pattern, std::string_view locale = {}) {
  return written(momentValue(iso), {compileDatePattern(pattern, locale)});
}
std::string mistakeIn(std::string_view pattern, std::string_view locale = {}) {
  return errorOf([&] { compileDatePattern(pattern, locale); });
}
std::string refusal(std::string_view text, Type type) {
  return errorOf([&] { parseValue(text, type); });
}

}  // namespace

TEST_CASE("ISO 8601 text keeps its offset and fraction") {
  for (const char* text :
       {"2024-02-29", "0001-01-01", "9999-12-31T23:59:59.999999999", "1969-12-31T23:59:59", "2024-01-01Z",
        "2024-01-01-05:00", "08:30:00.500", "08:30:00+05:45", "2024-07-01T00:30:00+00:00"}) {
    CHECK(toText(momentValue(text)) == text);
  }
  CHECK(toText(momentValue(" 2024-7-1 8:30 ")) == "2024-07-01T08:30:00");
  CHECK(toText(momentValue("2024-07-01 08:30:00,25 +0200")) == "2024-07-01T08:30:00.25+02:00");
  CHECK(toText(momentValue("2024-12-31T24:00:00")) == "2025-01-01T00:00:00");
  CHECK(toText(momentValue("8:30-05")) == "08:30:00-05:00");
  for (const char* wrong : {"2023-02-29", "1900-02-29", "0000-01-01", "2024-13-01", "2024-01-00", "24-01-01",
                            "2024-01-01T", "2024-01-01T25:00", "12:60", "12:00:60", "24:01", "12:00:00.", "12:00+25:00",
                            "12:00+2", "2024-01-01x", "12:00:00.1234567891", "9999-12-31T24:00"}) {
    CAPTURE(wrong);
    CHECK_FALSE(readIsoMoment(wrong));
  }
}

TEST_CASE("a date and a datetime convert only at midnight") {
  CHECK(toText(parseValue("2024-01-02", Type::DateTime)) == "2024-01-02T00:00:00");
  CHECK(toText(parseValue("2024-01-02T00:00:00.000", Type::Date)) == "2024-01-02");
  CHECK_THAT(refusal("2024-01-02T08:00", Type::Date), Contains("time of day") && Contains("ToDate"));
  CHECK_THAT(refusal("08:00", Type::DateTime), Contains("is a time"));
}

TEST_CASE("patterns read strictly") {
  CHECK(readBy("12/30/2019 12:40 PM", "M/D/Y h:m a") == "2019-12-30T12:40:00");
  CHECK(readBy("2/5/2019 12:04\u202Fam", "M/D/Y h:m a") == "2019-02-05T00:04:00");
  CHECK(readBy("2/5/2019 13:04 PM", "M/D/Y h:m a") == "refused");
  CHECK(readBy("2024-01-02 17:05", "yyyy-MM-dd hh:mm") == "2024-01-02T17:05:00");
  CHECK(readBy("1.2.2024", "dd.MM.y", Type::Date) == "2024-02-01");
  CHECK(readBy("1.2.24", "dd.MM.y", Type::Date) == "refused");
  CHECK(readBy("30.02.2024", "dd.MM.y", Type::Date) == "refused");
  CHECK(readBy("01.02.2024 x", "dd.MM.y", Type::Date) == "refused");
  CHECK(readBy("1/1/68", "M/d/yy", Type::Date) == "2068-01-01");
  CHECK(readBy("1/1/69", "M/d/yy", Type::Date) == "1969-01-01");
  CHECK(readBy("2024366", "yyyyDDD", Type::Date) == "2024-12-31");
  CHECK(readBy("2023366", "yyyyDDD", Type::Date) == "refused");
  CHECK(readBy("2024111", "yyyyMMdd", Type::Date) == "refused");
  CHECK(readBy("20240111093005123", "yyyyMMddHHmmssSSS") == "2024-01-11T09:30:05.123");
  CHECK(readBy("930", "Hmm", Type::Time) == "09:30:00");
  CHECK(readBy("1930", "Hmm", Type::Time) == "19:30:00");
  CHECK(readBy("03/2024", "MM/y", Type::Date) == "2024-03-01");
  CHECK(readBy("5 o'clock", "H 'o''clock'", Type::Time) == "05:00:00");
  CHECK(readBy("Tue, 2 JAN 2024 10:00:00 GMT", "EEE, d MMM y HH:mm:ss Z") == "2024-01-02T10:00:00Z");
  CHECK(readBy("Wed, 2 Jan 2024 10:00:00 GMT", "EEE, d MMM y HH:mm:ss Z") == "refused");
  CHECK(readBy("Sept.  3, 2024", "MMM d, y", Type::Date) == "2024-09-03");
  for (const char* text : {"10:00+02", "10:00+0200", "10:00+02:00"})
    CHECK(readBy(text, "HH:mmX", Type::Time) == "10:00:00+02:00");
}

TEST_CASE("patterns write") {
  CHECK(writeBy("2024-12-30", "YYYY-MM-DD") == "2024-12-30");
  CHECK(writeBy("2024-02-01", "y DDD EEE EEEE MMM MMMM yy") == "2024 032 Thu Thursday Feb February 24");
  CHECK(writeBy("00:05:09.25", "h:mm:ss.SSS a") == "12:05:09.250 AM");
  CHECK(writeBy("17:05", "hh:mm") == "17:05");
  CHECK(writeBy("10:00-03:30", "H X XX XXX Z") == "10 -0330 -0330 -03:30 -0330");
  CHECK(writeBy("10:00+02:00", "H X") == "10 +02");
  CHECK(writeBy("10:00Z", "H XXX Z") == "10 Z +0000");
  CHECK_THAT(errorOf([] { writeBy("10:00", "HH:mmX"); }), Contains("no offset"));
  CHECK_THAT(errorOf([] { writeBy("10:00", "y HH:mm"); }), Contains("no date"));
}

TEST_CASE("locales name months and days") {
  CHECK(readBy("3. MÄRZ 2024", "d. MMMM y", Type::Date, "de") == "2024-03-03");
  CHECK(readBy("3 févr. 2024", "d MMM y", Type::Date, "fr-CA") == "2024-02-03");
  CHECK(readBy("03.Okt.2024", "dd.MMM.y", Type::Date, "de_DE") == "2024-10-03");
  CHECK(readBy("Январь 2024", "MMMM y", Type::Date, "ru") == "2024-01-01");
  CHECK(writeBy("2024-01-07", "EEEE d MMMM", "pl") == "niedziela 7 stycznia");
  CHECK(writeBy("2024-01-07", "MMMM y", "pl") == "styczeń 2024");
  CHECK_THAT(mistakeIn("d MMMM y", "german"), Contains("unknown locale"));
  CHECK_THAT(mistakeIn("d MMMM y", "xx"), Contains("unknown locale"));
}

TEST_CASE("mistakes in patterns are named") {
  CHECK_THAT(mistakeIn("y-MM-ddTHH:mm"), Contains("'T'"));
  CHECK_THAT(mistakeIn("yyyy-mm-dd"), Contains("the month is MM"));
  CHECK_THAT(mistakeIn("yyyy-mm-dd hh:mm"), Contains("the month is MM"));
  CHECK_THAT(mistakeIn("yyyy-MM-dd HH:MM"), Contains("the minute is mm"));
  CHECK_THAT(mistakeIn("y 'at"), Contains("not closed"));
  CHECK_THAT(mistakeIn("dddd"), Contains("EEEE"));
  CHECK_THAT(mistakeIn(""), Contains("no part"));
}

TEST_CASE("an error names the pattern that would read the date") {
  CHECK_THAT(refusal("31.12.2024", Type::Date), Contains(R"(pattern = "dd.MM.y")"));
  CHECK_THAT(refusal("01/02/2024", Type::Date),
             Contains(R"("dd/MM/y" if the day)") && Contains(R"("MM/dd/y" if the month)"));
  CHECK_THAT(refusal("1/27/2019 3:25 AM", Type::DateTime), Contains(R"(pattern = "M/d/y h:mm a")"));
  CHECK_THAT(refusal("2023-02-30", Type::Date), Contains("does not exist"));
  CHECK(guessDatePatterns("12:").empty());
  CHECK(guessDatePatterns("Smith").empty());
}

TEST_CASE("any moment is written as the C library has it, and reads back") {
  const Spelling numbers{compileDatePattern("y-MM-dd HH:mm:ss DDD")};
  const std::vector<Spelling> spellings{{},
                                        numbers,
                                        {compileDatePattern("EEEE, d MMMM y h:m:s a")},
                                        {compileDatePattern("yyyyMMddHHmmss")},
                                        {compileDatePattern("EEE d MMM y h:mm:ss a", "es")},
                                        {compileDatePattern("y年MMMd日 EEEE ah:mm:ss", "ja")}};
  Dice dice(3);
  for (int round = 0; round < 2000; ++round) {
    const std::time_t seconds = static_cast<std::time_t>(dice.bits() % 280'000'000'000) - 30'000'000'000;
    const Value value = Value::ofMoment(Value::Kind::DateTime, {seconds});
    std::tm parts{};
    char expected[40];
    std::strftime(expected, sizeof expected, "%F %T %j", gmtime_r(&seconds, &parts));
    REQUIRE(written(value, numbers) == expected);
    REQUIRE(dayOfWeek(seconds) % 7 == parts.tm_wday);
    for (const Spelling& spelling : spellings) {
      REQUIRE(parseValue(written(value, spelling), Type::DateTime, spelling).moment().seconds == seconds);
    }
  }
}
