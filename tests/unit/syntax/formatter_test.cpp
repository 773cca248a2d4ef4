#include <catch2/catch.hpp>
#include <random>

#include "syntax/lexer.h"
#include "syntax/outline.h"
#include "syntax/printing.h"

using namespace graft;
using namespace graft::core;

namespace {

const char* const kStructure = R"(format xml(indent = false)
namespace "urn:shop"                        # for unprefixed elements
namespace geo = ["urn:geo:2", "urn:geo:1"]  # several

type Address { street string; geo:zone 0..1 string }

orders {
  # one for each sale
  order 0..* {
    @id     string
    placed  date(pattern = "dd.MM.y")
    total   decimal(scale = 2, min = -1) { @currency string(values = ["EUR", "USD"]) }
    shipTo  0..1 inherits Address { street (maxLength = 9) }
    one of { card string; iban string }
    *       0..* any

    tags 0..1 list { tag 0..* string }
  }
  empty {}
}
)";

const char* const kMap = R"(input  orders
output rows as csv(delimiter = ";")
lookup $s states = "s.xml"
param  $least = -999
function Taken($text) = ParseDateTime($text, 'M/d/y')

valid/row for order
    left join first $s/row as $j on $j/id == @id
    where not (a / b > -1) and line[1]/qty * 2 <= /head/most
    sort by a desc, b {
  Timestamp  = Taken(../Timestamp)  # local
  ProbeTempF = Choice(
    a, Count(./*),
    .//b
  )
  sum        = a - b +
      Sum(c for d where -c < 0)
  x when . { . = 1; @y = $least % 2 }
  assert (a), "no " & b
  * from c
  *
}
)";

const char* const kJob = R"(param $inbox = "in"

run customers {
  from    $inbox & "/*.csv"
  lookup  $states = "states.xml"
  to      "out/all.csv" append
  rejects "out/rejects.jsonl"
  validate
}

each $file in $inbox & "/*.xml" {
  convert { from $file; to "out/" & FileStem($file) & ".json" }
  move $file to "done/"
}
)";

std::string formatted(const std::string& name, const std::string& text) { return formatDefinition({name, text}); }

// What the text means, or nothing if it has mistakes.
std::optional<std::string> meaning(const std::string& name, const std::string& text) {
  const auto source = std::make_shared<const SourceText>(SourceText{name, text});
  Mistakes mistakes;
  if (name == "a.map") {
    const MapSyntax map = parseMap(source, mistakes);
    return mistakes.empty() ? std::optional(outline(map)) : std::nullopt;
  }
  Library library([](const std::string&) { return std::nullopt; });
  const auto structure = library.structure(source, mistakes);
  return structure ? std::optional(printStructure(*structure)) : std::nullopt;
}

std::string withoutSpaces(std::string text) {
  std::erase_if(text, [](char letter) { return letter == ' ' || letter == '\t' || letter == '\n' || letter == '\r'; });
  return text;
}

std::string mutated(const std::string& text, std::mt19937& random) {
  static const std::vector<std::string> pieces = {" ", "\n", "\n\n",  "\t",    "# c\n",   ";", "/",  "-", "*",   ",",
                                                  ".", "..", "{}",    "(1)",   "[1]",     "{", "}",  "(", "\"",  "a",
                                                  "1", "=",  " not ", " for ", " where ", "`", "$v", "@", "\xFF"};
  const SourceText source{"", text};
  Mistakes ignored;
  const std::vector<Token> tokens = tokenize(source, ignored);
  std::string result;
  for (const Token& token : tokens) {
    const auto roll = random() % (tokens.size() * 3);
    if (token.spaced && roll > 5) result += ' ';
    if (roll >= 6 && roll < 10) result += pieces[random() % pieces.size()];
    if (roll >= 10 && roll < 16) result += pieces[random() % 5];
    if (roll != 16) result += token.span.text();
  }
  return result;
}

}  // namespace

TEST_CASE("text in the standard layout stays as it is") {
  CHECK(formatted("a.structure", kStructure) == kStructure);
  CHECK(formatted("a.map", kMap) == kMap);
  CHECK(formatted("a.job", kJob) == kJob);
  CHECK(formatted("a.map", "").empty());
  CHECK(formatted("a.map", "a {\r\n  b = 1\r\n}\r\n") == "a {\r\n  b = 1\r\n}\r\n");
}

TEST_CASE("spaces, indentation, braces and blank lines are made standard") {
  CHECK(formatted("a.map", "\n\nrow for x\n{ a=F ( 1,b [ 1 ] )+- 2   #c  \n\n\n\tlong=a*b\nä=a / b/c\n\n y{z=1;*}}") ==
        "row for x {\n  a = F(1, b[1]) + -2  #c\n\n  long = a * b\n  ä    = a / b/c\n\n  y { z = 1; * }\n}\n");
  CHECK(formatted("a.structure", "r{\n\n@id   0 .. 1 string( min=1 )\n  name 1..*string\n\n}") ==
        "r {\n  @id   0..1 string(min = 1)\n  name  1..* string\n}\n");
}

TEST_CASE("text whose brackets do not match is not formatted") {
  CHECK_THROWS_WITH(formatted("a.map", "a {\n b = F(1\n}"),
                    Catch::Contains("a.map:2:7: error: this `(` is never closed"));
  CHECK_THROWS_WITH(formatted("a.map", "a = 1 }"), Catch::Contains("closes nothing"));
  CHECK_THROWS_WITH(formatted("a.map", "a = \"1"), Catch::Contains("not closed"));
}

TEST_CASE("formatting mutated definitions keeps their words, comments and meaning, and is idempotent") {
  std::mt19937 random(1);
  int valid = 0;
  for (int round = 0; round < 1200; ++round) {
    const std::string name = round % 2 == 0 ? "a.map" : "a.structure";
    const std::string text = mutated(round % 2 == 0 ? kMap : kStructure, random);
    INFO(text);
    const std::optional<std::string> before = meaning(name, text);
    std::string once;
    try {
      once = formatted(name, text);
    } catch (const Error&) {
      REQUIRE(!before);
      continue;
    }
    REQUIRE(withoutSpaces(once) == withoutSpaces(text));
    REQUIRE(formatted(name, once) == once);
    if (!before) continue;
    REQUIRE(meaning(name, once).value_or("mistakes") == *before);
    ++valid;
  }
  CHECK(valid > 50);
}
