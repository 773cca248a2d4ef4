#include <catch2/catch.hpp>

#include "diagnostics/limits.h"
#include "syntax/options.h"
#include "syntax/outline.h"
#include "syntax/printing.h"

using namespace graft;
using namespace graft::core;
using Catch::Contains;

namespace {

using Table = std::vector<std::pair<std::string, std::string>>;

std::string shown(const Mistakes& mistakes) {
  std::string text;
  for (const Diagnostic& each : mistakes.sorted()) {
    text += toString(each.place) + ' ' + each.message + " | " + each.hint + '\n';
  }
  return text;
}

// The tree, or else the mistakes.
std::string expression(const std::string& text) {
  const SourceText source{"e", text};
  Mistakes mistakes;
  const Expr expr = parseExpressionText(source, mistakes);
  return mistakes.empty() ? outline(expr) : shown(mistakes);
}

MapSyntax parse(const std::string& text, Mistakes& mistakes) {
  return parseMap(std::make_shared<SourceText>(SourceText{"m", text}), mistakes);
}

std::string map(const std::string& text) {
  Mistakes mistakes;
  const MapSyntax syntax = parse(text, mistakes);
  return mistakes.empty() ? outline(syntax) : shown(mistakes);
}

void checkExpressions(const Table& table) {
  for (const auto& row : table) CHECK(expression(row.first) == row.second);
}

std::string repeated(const std::string& text, int times) {
  std::string all;
  for (int i = 0; i < times; ++i) all += text;
  return all;
}

}  // namespace

TEST_CASE("operators bind in the documented order") {
  checkExpressions({
      {"a or b and not c == d & e + f * -g",
       "Or(a, And(b, Not(Equal(c, Concat(d, Add(e, Multiply(f, Subtract(#0, g))))))))"},
      {"a - b - c", "Subtract(Subtract(a, b), c)"},
      {"a / b % c * d", "Multiply(Modulus(Divide(a, b), c), d)"},
      {"(a + b) * c", "Multiply(Add(a, b), c)"},
      {"a & b & c", "Concat(a, b, c)"},
      {"not a and b", "And(Not(a), b)"},
      {"a == not b and c", "And(Equal(a, Not(b)), c)"},
      {"-1.50 - -2", "Subtract(#-1.50, #-2)"},
      {"a <= 1 or a >= 2e3 or a != null", "Or(Or(LesserOrEqual(a, #1), GreaterOrEqual(a, #2e3)), NotEqual(a, #null))"},
      {"1/3", "Divide(#1, #3)"},
  });
}

TEST_CASE("spaces tell paths and names from division and subtraction") {
  checkExpressions({
      {"a/b", "a>b"},
      {"a / b", "Divide(a, b)"},
      {"a-b.c", "a-b.c"},
      {"a / /b", "Divide(a, ROOT>b)"},
      {"a/* * 2", "Multiply(a>*, #2)"},
      {"../../@id", "..>..>@id"},
      {"/", "ROOT"},
      {"//item", "ROOT>>item"},
      {".//cbc:ID[1][@x]/@*", ".>>cbc:ID[#1][@x]>@*"},
      {"$x[1]/a", "$x>.[#1]>a"},
      {"`First Name`/@`a b`", "First Name>@a b"},
      {"`true` and größe", "And(true, größe)"},
  });
}

TEST_CASE("text has JSON's escapes in double quotes, and none in single ones") {
  checkExpressions({
      {R"("a\n\"\\\u00e9\ud83d\ude00#")", "\"a\n\"\\é😀#\""},
      {R"('\d+"')", R"("\d+"")"},
  });
}

TEST_CASE("loops have their clauses, whose keywords are known by position") {
  checkExpressions({
      {"x for a as $v left join first b as $j on k == $j/k full join c as $c where w carry $t = 0 then $t + 1 "
       "group adjacent by g, h distinct by d sort by s desc, t limit 3",
       "x for{a} as{v} left-first{b, j, Equal(k, $j>k)} full-one{c, c} where{w} carry{t, #0, Add($t, #1)} "
       "runs{g, h} distinct{d} down{s} up{t} limit{#3}"},
      {"limit for group where where sort by desc desc limit limit",
       "limit for{group} where{where} down{desc} limit{limit}"},
      {"x for a join first as $f join last/b as $l join all[1] as $a join all all as $b",
       "x for{a} inner-one{first, f} inner-one{last>b, l} inner-one{all[#1], a} inner-all{all, b}"},
      {"x for a join last /b as $l otherwise", "x for{a} inner-last{ROOT>b, l} otherwise"},
      {"Join(x for a sort by k, \",\")", "Join(x for{a} up{k}, \",\")"},
      {"Join(x for a sort by (k desc, l), s)", "Join(x for{a} down{k} up{l}, s)"},
      {"x for a sort by (k + 1) * 2 desc, (l)", "x for{a} down{Multiply(Add(k, #1), #2)} up{l}"},
  });
}

TEST_CASE("a map has declarations and statements") {
  CHECK(map("\xEF\xBB\xBFinput a # why\r\noutput b list as csv(delimiter = \";\")\rlookup $s \"s.structure\" = "
            "\"s.xml\"\n"
            "param $n int32 = 1; param $m\nuse common\nfunction F($a, $b) = $a\nblock B() { . = 1 }") ==
        "input a; output b list as csv; lookup s file s.structure = s.xml; param n int32 = #1; param m; use common; "
        "routine F a b = $a; routine B { value = #1; } ");
  CHECK(map("a/@b = 1\nc { *; * from d }\ne when f { B(g) }\nlet $x = 2\nassert (h), \"no\"") ==
        "value <a> <@b> = #1; container <c> { star; star = d; } container <e> if f { call B(g); } let x = #2; "
        "assert if h = \"no\"; ");
  CHECK(
      map("input = 1; let { }; param for x { }; use/a = 2; assert when x { }") ==
      "value <input> = #1; container <let>; container <param> for{x}; value <use> <a> = #2; container <assert> if x; ");
}

TEST_CASE("a statement runs on in brackets, after an operator, and in a heading") {
  CHECK(map("a = F(\n1, # one\n2\n) +\n\n3\n*") == "value <a> = Add(F(#1, #2), #3); star; ");
  CHECK(map("a for b\n  where c\n  sort by d,\n e\n{\n f =\n g\n}") ==
        "container <a> for{b} where{c} up{d} up{e} { value <f> = g; } ");
}

TEST_CASE("a slip gets its place and the likely mend") {
  const Table table = {
      {"x = a /b", "m:1:7 this `/` is neither a division nor part of a path | division takes"},
      {"x = a/2", "division takes a space"},
      {"x = a- b", "subtraction takes a space"},
      {"x for a where b = 1 { }", "m:1:17 `=` cannot stand in an expression | to compare, write `==`"},
      {"x = a && b", "write `and`"},
      {"x = 1 < a < 3", "cannot be chained"},
      {"x = \"a\\d\"", "single quotes"},
      {"x = \"\\ud83d\"", "surrogate"},
      {"x = “a", "straight quotes"},
      {"x = \"abc\ny = 1", "m:1:5 this text is not closed"},
      {"x = First Name", "backticks"},
      {"x = 2nd", "backticks"},
      {"x = F(1\ny = 2", "m:1:8 expected `,` or `)`"},
      {"x =\n*", "m:1:4 expected a value"},
      {"x for a sort by b where c { }", "out of place"},
      {"x for a\n wher c\n sort by d {\n}", "did you mean `where`?"},
      {"x for $a in b { }", "for SOURCE as $a"},
      {"x { input a }", "outside all blocks"},
      {"function F($a, $a) = 1", "named twice"},
      {"ouput a", "did you mean `output`?"},
      {"x {\n y = 1", "m:1:3 this `{` is never closed"},
      {"x = 1\n}", "m:2:1 this `}` closes nothing"},
      {"x = \"caf\xE9\"", "m:1:9 this is not UTF-8"},
  };
  for (const auto& row : table) {
    const std::string mistakes = map(row.first);
    CHECK_THAT(mistakes, Contains(row.second));
    CHECK(mistakes.find('\n') == mistakes.size() - 1);
  }
}

TEST_CASE("all mistakes are reported at once, and what was understood is kept") {
  Mistakes mistakes;
  const MapSyntax syntax = parse("let $a = 1 +;\nb for { c = ) }\nd = F(1 2,\n 3)\ne = 1", mistakes);
  std::string lines;
  for (const Diagnostic& each : mistakes.sorted()) lines += std::to_string(each.place.line);
  CHECK(lines == "1223");
  CHECK(outline(syntax) == "let a = INVALID; container <b> for{INVALID}; value <d> = INVALID; value <e> = #1; ");
}

TEST_CASE("nesting is limited, however it is made") {
  CHECK(expression(repeated("(", 900) + "1" + repeated(")", 900)) == "#1");
  CHECK(expression("1" + repeated(" & 1", 5000)).starts_with("Concat(#1, #1, "));
  const int many = 20000;
  for (const std::string& text :
       {"x = " + repeated("(", many), "x = " + repeated("F(", many), "x = " + repeated("a[", many),
        "x = " + repeated("not ", many), "x = 1" + repeated(" + 1", many), repeated("a {", many),
        "x = " + repeated("(", 40) + "1" + repeated(repeated(" + 1", 500) + ")", 40),
        "x = " + repeated("F(1 for a where ", many)}) {
    CHECK_THAT(map(text), Contains("nested more than 1000 deep"));
  }
}

TEST_CASE("a file that is no definition gives a bounded list of mistakes") {
  Mistakes mistakes;
  parse(repeated("1,2 ? 3\n", 5000), mistakes);
  CHECK(mistakes.sorted().size() == limits::kMistakes);
}

TEST_CASE("any name or text can be spelled and read back") {
  CHECK(spellName("cbc:ID") == "cbc:ID");
  CHECK(spellName("@a b") == "@`a b`");
  CHECK(spellName("for") == "`for`");
  for (const std::string name :
       {"a", "", "@", "1", "a`b", "a\\n", "two\nlines", "a:", ":a", "a:b:c", "null", "é €", "\x01"}) {
    CHECK(expression(spellName(name)) == name);
    CHECK(expression(spellText(name)) == '"' + name + '"');
  }
}

TEST_CASE("options are read by kind, and the wrong ones are named") {
  const SourceText source{"o", R"(csv(a = "x", b = true, skip = -2, d = 1.5, e = [1], a = "y", skpi = 1))"};
  Mistakes mistakes;
  const Configured configured = parseConfigured(source, mistakes);
  OptionReader options(configured, mistakes);
  CHECK(options.text("a") == "x");
  CHECK(options.boolean("b") == true);
  CHECK(options.integer("skip", -5, 5) == -2);
  CHECK(mistakes.empty());
  CHECK(!options.integer("d", 0, 5));
  CHECK(!options.text("e"));
  options.finish();
  CHECK(shown(mistakes) ==
        "o:1:35 `d` takes a whole number from 0 to 5 | \no:1:44 `e` takes text in quotes | \n"
        "o:1:53 `a` is given twice | \no:1:62 csv has no option `skpi` | did you mean `skip`?\n");
}
