#include <catch2/catch.hpp>

#include "structures/element_values.h"
#include "structures/loading.h"
#include "structures/validation.h"

using namespace graft;
using namespace graft::core;
using Catch::Contains;

namespace {

std::string shown(const Value& value) {
  if (value.missing()) return value.kind() == Value::Kind::Null ? "null" : "absent";
  return std::string(typeName(typeOf(value))) + ' ' + toText(value);
}

// A document whose nodes are added by hand, one to a line.
struct Data {
  explicit Data(const std::string& text)
      : structure(load(text)), root(makeNode(arena, *structure->root, &document.node)) {
    root->line = line++;
  }

  Node* add(std::uint32_t index, std::string_view text, NodeKind kind = NodeKind::Text) {
    Node* node = makeNode(arena, *root->element->content->children[index], root);
    node->setText(text, kind);
    node->line = line++;
    Node** link = &root->slots()[index];
    while (*link != nullptr) link = &(*link)->next;
    return *link = node;
  }

  std::string violations() {
    std::string text;
    validateTree(*root, arena, [&](const Node&, const Diagnostic& found) {
      text += std::to_string(found.place.line) + ' ' + found.message + '\n';
    });
    return text;
  }

  Arena arena;
  Document document{"d", 0};
  std::shared_ptr<const Structure> structure;
  Node* root;
  std::uint32_t line = 1;
};

std::string read(const std::string& type, std::string_view text, NodeKind kind = NodeKind::Text) {
  Data data("r { v " + type + " }");
  return shown(readValue(*data.add(0, text, kind), data.arena));
}

std::string fit(const std::string& type, const Value& value) {
  Arena arena;
  return shown(fitValue(value, *load("r " + type)->root->content, arena));
}

}  // namespace

TEST_CASE("text is read by its element's type and spelling") {
  CHECK(read("string", " a ") == "string  a ");
  CHECK(read("int32", " 12 ") == "int64 12");
  CHECK(read("int32", " ") == "absent");
  CHECK(read("int32(grouping = \".\")", "1.200") == "int64 1200");
  CHECK(read("decimal(decimal = \",\", grouping = \".\")", "1.234,50") == "decimal 1234.50");
  CHECK(read("decimal(scale = 2)", "1.5") == "decimal 1.5");
  CHECK(read("date(pattern = \"dd.MM.y\")", "31.01.2024") == "date 2024-01-31");
  CHECK(read("double(null = \"N/C\")", " N/C ") == "null");
  CHECK(read("string(null = \"\")", "") == "null");
  CHECK(read("", "text") == "absent");
}

TEST_CASE("what a format has typed is spelled the plain way") {
  CHECK(read("date(pattern = \"dd.MM.y\")", "2024-01-31T00:00:00", NodeKind::DateTime) == "date 2024-01-31");
  CHECK(read("decimal(decimal = \",\", grouping = \".\")", "1.234", NodeKind::Number) == "decimal 1.234");
  CHECK(read("date(pattern = \"yyyyMMdd\")", "20240131", NodeKind::Number) == "date 2024-01-31");
  CHECK(read("string", "1.50", NodeKind::Number) == "string 1.50");
  CHECK(read("int32(null = \"-999\")", "-999", NodeKind::Number) == "null");
  CHECK(read("int32", "", NodeKind::Null) == "null");
  CHECK(read("string", "", NodeKind::Container) == "absent");
  CHECK(read("any", "1.50", NodeKind::Number) == "decimal 1.50");
  CHECK(read("any", "1e300", NodeKind::Number).starts_with("double 1e"));
  CHECK(read("any", "true", NodeKind::Boolean) == "boolean true");
  CHECK_THROWS(read("date", "2024-01-31T10:00:00", NodeKind::DateTime));
  CHECK_THROWS_WITH(read("string", "a ragged row", NodeKind::Broken), Contains("d:2: error: a ragged row"));
}

TEST_CASE("limits include their ends, and a breach has its place") {
  CHECK(read("int32(min = 0, max = 5)", "5") == "int64 5");
  CHECK(read("string(minLength = 2, maxLength = 2)", "é€") == "string é€");
  CHECK(read("decimal(values = [1, 2.5])", "2.50") == "decimal 2.50");
  CHECK(read("double(max = 0.1)", "0.1") == "double 0.1");
  CHECK_THROWS_WITH(read("int32(min = 0)", "-1"),
                    Contains("d:2: error: -1 is below the minimum of 0") && Contains("r/v"));
  CHECK_THROWS_WITH(read("int32(max = 2.5)", "3"), Contains("above the maximum of 2.5"));
  CHECK_THROWS_WITH(read("date(max = \"2024-01-31\")", "2024-02-01"), Contains("above the maximum"));
  CHECK_THROWS_WITH(read("string(minLength = 2)", "😀"), Contains("length is 1"));
  CHECK_THROWS_WITH(read("string(maxLength = 2)", "abc"), Contains("length is 3"));
  CHECK_THROWS_WITH(read("string(matches = '[A-Z]{3}')", "EURO"), Contains("does not match"));
  CHECK_THROWS_WITH(read("string(values = [\"b\", \"a\"])", "c"), Contains("the values are \"a\", \"b\""));
  CHECK_THROWS_WITH(read("decimal(scale = 1)", "1.25"), Contains("more decimals"));
}

TEST_CASE("a value is fitted to the element that it is written to") {
  CHECK(fit("decimal(scale = 2)", Value::ofInteger(3)) == "decimal 3.00");
  CHECK(fit("decimal(scale = 2)", Value::ofText(" ")) == "absent");
  CHECK(fit("string(maxLength = 2)", Value::ofInteger(42)) == "string 42");
  CHECK(fit("int32(null = \"N/C\")", Value::ofText("N/C")) == "null");
  CHECK(fit("date(pattern = \"dd.MM.y\")", Value::ofText("31.01.2024")) == "date 2024-01-31");
  CHECK(fit("date(pattern = \"dd.MM.y\")", Value::ofText("2024-01-31")) == "date 2024-01-31");
  CHECK(fit("any", Value::ofBoolean(true)) == "boolean true");
  CHECK_THROWS(fit("int32", Value::ofInteger(1LL << 31)));
  CHECK_THROWS(fit("decimal(scale = 1)", Value::ofDecimal({125, 2})));
  CHECK_THROWS(fit("int32(min = 1)", Value::ofInteger(0)));
}

TEST_CASE("only a string whose limits allow it may be empty") {
  const auto allows = [](const std::string& type) { return allowsEmpty(*load("r " + type)->root->content); };
  CHECK((allows("string") && allows("string(matches = 'a*', maxLength = 3)")));
  CHECK(!(allows("int32") || allows("string(minLength = 1)") || allows("string(values = [\"a\"])") ||
          allows("string(matches = 'a+')")));
}

TEST_CASE("validation reports every wrong value, null, count and choice") {
  Data data("r { a int32(min = 1); b string; c 2..3 string; d string; e int32; one of { x; y }; one of { z } }");
  data.add(0, "0");
  data.add(0, "1");
  data.add(1, "", NodeKind::Null);
  data.add(2, "c");
  data.add(4, "");
  data.add(5, "", NodeKind::Container);
  data.add(6, "stray");
  CHECK(data.violations() ==
        "2 0 is below the minimum of 1\n3 `a` occurs 2 times, but may occur only once\n"
        "4 `b` is null, but is not nullable\n1 `c` must occur 2 times, not 1\n1 `d` is required, but is missing\n"
        "6 `e` is empty, but must hold a value of type int32\n8 `y` has a value, but is a container\n"
        "1 only one of `x`, `y` may be there\n1 one of `z` is required, but none is there\n");
}

TEST_CASE("an empty cell is valid where the element is nullable or may be empty") {
  Data data("r { a string; b int32(nullable = true); c int32 }");
  data.document.tabular = true;
  CHECK(data.violations() == "1 `c` is required, but has no value\n");
}

TEST_CASE("the counts of a partial node are left to the caller") {
  Data data("r { a string; b 0..2 string }");
  data.root->unfinished = true;
  CHECK(data.violations().empty());
  std::string messages;
  const std::vector<std::uint64_t> counts = {1, 3};
  validateCounts(*data.root, counts, [&](const Node&, const Diagnostic& found) { messages += found.message; });
  CHECK(messages == "`b` occurs 3 times, but may occur only 2 times");
}
