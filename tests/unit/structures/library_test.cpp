
#include <catch2/catch.hpp>
#include <format>
#include <random>

#include "structures/loading.h"
#include "structures/projection.h"

using namespace graft;
using namespace graft::core;
using Catch::Contains;

namespace {

// The element expanded to `depth` levels.
std::string expand(const Element& element, int depth = 6) {
  const Content& content = *element.content;
  std::string text = (element.attribute ? "@" : "") + element.local;
  for (const std::string& uri : element.uris) text += '<' + uri + '>';
  if (element.min != 1 || element.max != 1) {
    text += std::format("[{},{}]", element.min, element.max == kUnbounded ? "*" : std::to_string(element.max));
  }
  if (content.type != Type::None || content.list)
    text += std::format(":{}", content.list ? "list" : typeName(content.type));
  text += std::format("{}{}", content.nullable ? "?" : "", content.limits ? "!" : "");
  if (content.children.empty() || depth == 0) return text;
  for (std::size_t i = 0; i < content.children.size(); ++i) {
    text += (i == 0 ? '(' : ' ') + expand(*content.children[i], depth - 1);
    if (content.children[i]->index != i) text += " MISPLACED";
  }
  for (const Choice& choice : content.choices) {
    text += std::format(" |{}-{}{}{}", choice.members.front(), choice.members.back(), choice.required ? "" : "?",
                        choice.repeats ? "+" : "");
  }
  return text + ')';
}

std::string tree(const std::string& text, const Files& files = {}, int depth = 6) {
  return expand(*load(text, files)->root, depth);
}

std::string randomChildren(std::mt19937& random, int depth) {
  static const std::vector<std::string> names = {"a", "p:b", "q:b", "`c d`", "type", "`x:y`", "*"};
  static const std::vector<std::string> occurs = {"", "", "0..1", "0..*", "2..5"};
  static const std::vector<std::string> kinds = {
      "",           "string(null = \"\\n\")", "decimal(min = -1, scale = 2)", "any", "(nullable = true)",
      "inherits T", "inherits base",          "inherits T { @z 0..1 date }"};
  std::string text = "{\n";
  for (const std::string& name : names) {
    if (random() % 2 == 0) continue;
    const bool nests = depth > 0 && random() % 3 == 0;
    const std::string rest = nests ? randomChildren(random, depth - 1) : kinds[random() % kinds.size()];
    const std::string element = std::format("{} {} {}", name, occurs[random() % occurs.size()], rest);
    text += random() % 5 == 0 ? std::format("one of {} {{ {} }}\n", occurs[random() % 4], element) : element + '\n';
  }
  return text + '}';
}

}  // namespace

TEST_CASE("elements have occurrences, types and children") {
  CHECK(tree("r {\n @id string; a 0..1 int32(min = 0); e\n t list { i 0..* date(nullable = true) }\n"
             "m 2..5 decimal { @c string }; * 0..* any; @* 0..* string; n (nullable = true) { type string } }") ==
        "r(@id:string a[0,1]:int32! e t:list(i[0,*]:date?) m[2,5]:decimal(@c:string) *[0,*]:any @*[0,*]:string "
        "n?(type:string))");
  CHECK(tree("`type` list { row 0..* string }") == "type:list(row[0,*]:string)");
  CHECK(tree("format { one string }") == "format(one:string)");
}

TEST_CASE("alternatives are optional, and repeat if their choice does") {
  CHECK(tree("r { x; one of { a; b 1..* }; one of 0..* { c; d }; one of { e 0..1; f } }") ==
        "r(x a[0,1] b[0,*] c[0,*] d[0,*] e[0,1] f[0,1] |1-2 |3-4?+ |5-6?)");
}

TEST_CASE("namespaces qualify elements, and attributes only by a prefix") {
  CHECK(
      tree("namespace \"d\"\nnamespace g = [\"g2\", \"g1\"]\nr { a; g:a; @a string; @g:a string; @xml:lang string }") ==
      "r<d>(a<d> a<g2><g1> @a:string @a<g2><g1>:string @lang<http://www.w3.org/XML/1998/namespace>:string)");
  CHECK(tree("format json\nr { dc:title string }") == "r(dc:title:string)");
  CHECK(tree("r { `time:start` string }") == "r(time:start:string)");
}

TEST_CASE("an override changes only what it states, and shares the rest with its base") {
  const Files files = {
      {"b.structure", "format csv\nb { row 0..* { n 0..1 int32(nullable = true, min = 0); s string }; k { v } }"}};
  const auto structure = load("b inherits b { row/n decimal; row/s 0..1; row/t date; more }", files);
  CHECK(expand(*structure->root) == "b(row[0,*](n[0,1]:decimal?! s[0,1]:string t:date) k(v) more)");
  CHECK(structure->format.value_or(Configured()).name.text == "csv");
  const Element& base = *structure->bases.front()->root;
  CHECK(expand(base) == "b(row[0,*](n[0,1]:int32?! s:string) k(v))");
  CHECK(structure->root->content->children[1] == base.content->children[1]);
  CHECK(tree("r inherits b/row { n string; s (maxLength = 2) }", files) == "r(n[0,1]:string? s:string!)");
  CHECK(tree("r inherits \"b.structure\" { row 1..1 { n inherits b/k }; k any }", files) ==
        "r(row(n[0,1](v) s:string) k:any)");
  CHECK(load("r inherits b", files)->contents.empty());
}

TEST_CASE("an heir keeps its base's namespaces") {
  const Files files = {{"b.structure", "namespace \"d\"\nnamespace p = \"u\"\nb { p:x string; y string }"}};
  CHECK(tree("b inherits b { x int32; y int32 }", files) == "b<d>(x<u>:int32 y<d>:int32)");
  CHECK(tree("namespace q = \"u\"\nr inherits b { q:x date }", files) == "r(x<u>:date y<d>:string)");
}

TEST_CASE("types may be recursive, also through overrides") {
  CHECK(tree("type P { p 0..1 inherits P }\nr inherits P", {}, 3) == "r(p[0,1](p[0,1](p[0,1])))");
  CHECK(tree("type P { p 0..1 inherits P { x } }\nr inherits P", {}, 3) == "r(p[0,1](p[0,1](p[0,1] x) x))");
  CHECK(tree("type P { v string; p inherits P }\nr inherits P { p/v int32 }", {}, 3) ==
        "r(v:string p(v:int32 p(v:string p)))");
  CHECK(tree("type A { b inherits B }\ntype B inherits A { x }\nr inherits B/b", {}, 2) == "r(b(b x) x)");
}

TEST_CASE("a large recursive structure is never expanded") {
  std::string text = "r inherits T0\n";
  for (int type = 0; type < 300; ++type) {
    text += std::format("type T{} {{\n", type);
    for (int child = 0; child < 10; ++child)
      text += std::format("e{} 0..1 inherits T{}\n", child, (type + child) % 300);
    text += "}\n";
  }
  const auto structure = load(text);
  CHECK(structure->contents.size() == 300);
  CHECK(projectAll(*structure->root, false).all.size() == 3001);
}

TEST_CASE("a name is looked up beside its file, then in the nearest structures folder") {
  Files files = {{"p/structures/b.structure", "far"}, {"p/q/structures/b.structure", "near"}};
  const auto found = [&] { return load("r inherits b", files, "p/q/maps/a.structure")->bases.front()->root->name; };
  CHECK(found() == "near");
  files["p/q/maps/b.structure"] = "beside";
  CHECK(found() == "beside");
  CHECK(pathFrom("p/q/a.map", "../b.csv") == "p/b.csv");
}

TEST_CASE("a mistake in a structure is reported once, with its mend") {
  const Files files = {{"b.structure", "b { row { qty string } }"}, {"c.structure", "c inherits a"}};
  const std::vector<std::pair<std::string, std::string>> table = {
      {"", "no root"},
      {"r; s", "one root"},
      {"fromat xml\nr { a }", "did you mean `format`?"},
      {"r 0..* { a }", "the root has no occurrences"},
      {"r { a strng }", "did you mean `string`?"},
      {"r { a int }", "write `int32`"},
      {"type T { x }\nr { a T }", "write `inherits T`"},
      {"type Address { x }\nr { a inherits Adress { x/y string } }", "did you mean `Address`?"},
      {"r { First Name string }", "backticks"},
      {"r { a string 0..1 }", "before the type"},
      {"r { a 3..2 }", "above the greatest"},
      {"r { a; a }", "declared twice"},
      {"r { @a }", "write `@a string`"},
      {"r { @a 0..* string }", "cannot repeat"},
      {"r { p:a }", "`p` is not declared"},
      {"r list { a }", "one child, which repeats"},
      {"r any { a }", "no children"},
      {"r { one of 2..3 { a } }", "occurs once"},
      {"r string(maxlength = 1)", "did you mean `maxLength`?"},
      {"r int32(pattern = \"y\")", "int32 has no option `pattern`"},
      {"r int32(min = 2, max = 1)", "`min` is above `max`"},
      {"r date(min = \"soon\")", "not a value of type date"},
      {"r decimal(grouping = \".\")", "also the decimal mark"},
      {"r string(matches = '(')", "not a regular expression"},
      {"r inherits b { rwo/qty int32 }", "did you mean `row`?"},
      {"r inherits b { row/qyt 0..1 }", "did you mean `qty`?"},
      {"r inherits b/b/row", "without its name"},
      {"type A inherits B\ntype B inherits A\nr inherits A", "inherits from itself"},
      {"type A { x inherits A/x }\nr", "inherits from itself"},
      {"r inherits c", "inherits from itself"},
  };
  for (const auto& row : table) {
    INFO(row.first);
    try {
      load(row.first, files);
      FAIL_CHECK("it loaded");
    } catch (const Error& error) {
      CHECK_THAT(error.what(), Contains(row.second));
      CHECK(error.diagnostics.size() == 1);
    }
  }
}

TEST_CASE("a chain of inheritance is limited") {
  std::string text = "r inherits T0\ntype T1500 string\n";
  for (int i = 0; i < 1500; ++i) text += std::format("type T{} inherits T{}\n", i, i + 1);
  CHECK_THROWS_WITH(load(text), Contains("more than 1000"));
}

TEST_CASE("a printed structure loads to the same tree") {
  const Files files = {{"base.structure", "namespace \"o\"\nnamespace p = \"p2\"\nb { p:m string; n int32 }"}};
  std::mt19937 random(2);
  for (int round = 0; round < 200; ++round) {
    std::string text = round % 2 == 0 ? "namespace \"d\"\n" : "";
    text += "namespace p = [\"p1\", \"p0\"]\nnamespace q = \"q\"\ntype T " + randomChildren(random, 1);
    text += "\n`format` " + randomChildren(random, 2);
    const auto structure = load(text, files);
    const std::string printed = printStructure(*structure);
    CAPTURE(text, printed);
    REQUIRE(tree(printed, {}, 3) == expand(*structure->root, 3));
  }
}

TEST_CASE("projecting everything makes records of the outermost repeating elements") {
  const auto structure = load("type T { item 0..* { sub inherits T } }\nr { id string; body inherits T }");
  const Projections projections = projectAll(*structure->root, true);
  const Projection& body = *projections.root().children[1];
  const Projection& item = *body.children[0];
  const Projection& inner = *item.children[0]->children[0];
  CHECK((projections.root().divisible && body.divisible && !projections.root().children[0]->divisible));
  CHECK((item.record && !item.divisible && item.verbatim));
  CHECK((inner.element == item.element && !inner.record && !item.children[0]->divisible));
  CHECK(&projections.all[inner.number] == &inner);
}
