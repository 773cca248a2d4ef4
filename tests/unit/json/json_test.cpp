#include <catch2/catch.hpp>

#include <random>

#include "../../fuzz/json_reading.h"

namespace graft::core {
namespace {

using Catch::Contains;
using Catch::StartsWith;
using fuzz::JsonReader;

constexpr std::size_t kWhole = 1 << 20;
const char* const kCompact = "json(indent = false)";

// The result, which must be the same however the text is cut.
std::string read(const JsonReader& reader, std::string_view text) {
  std::string whole = reader.read(text, kWhole);
  for (const std::size_t batchBytes : {1, 2, 7, 64}) REQUIRE(reader.read(text, batchBytes) == whole);
  return whole;
}

std::string copied(const JsonReader& reader, std::string_view text, const std::string& format = kCompact) {
  std::string whole = reader.copy(text, kWhole, format);
  for (const std::size_t batchBytes : {1, 2, 7, 64}) REQUIRE(reader.copy(text, batchBytes, format) == whole);
  return whole;
}

// Compact JSON, as Graft spells it.
std::string randomJson(std::mt19937& random, int depth) {
  static const std::vector<std::string> scalars = {"0",
                                                   "-1.50",
                                                   "1E+400",
                                                   "12345678901234567890123",
                                                   "true",
                                                   "null",
                                                   R"("")",
                                                   R"("]")",
                                                   R"("\",{")",
                                                   R"("\\")",
                                                   R"("\\\"\n\u0001")",
                                                   R"("é, 😀")",
                                                   '"' + std::string(70, ',') + '"'};
  static const std::vector<std::string> keys = {R"("a")", R"("b")", R"("\"[")", R"("")", R"("c\\")"};
  const unsigned kind = depth == 0 ? 0 : random() % 4;
  if (kind == 0) return scalars[random() % scalars.size()];
  std::string text;
  for (unsigned count = random() % 5; count > 0; --count) {
    if (kind > 1) text += keys[random() % keys.size()] + ':';
    text += randomJson(random, depth - 1) + (count > 1 ? "," : "");
  }
  return kind > 1 ? '{' + text + '}' : '[' + text + ']';
}

TEST_CASE("JSON binds by key, with lines and byte columns") {
  const JsonReader reader("json", "r { id int64; tags list { tag 0..* string }; total decimal { @unit string } }");
  CHECK(read(reader,
             "\xEF\xBB\xBF{\"tags\": [\"é\", \"\\ud83d\\ude00\\n\"],\r\n"
             " \"total\": {\"#text\": 1.10, \"@unit\": null}, \"\\u0069d\": 12345678901234567890123}") ==
        "1:1 r {}\n1:10 r/tags []\n1:11 r/tags/tag text é\n1:17 r/tags/tag text 😀\n\n"
        "2:11 r/total number 1.10\n2:36 r/total/@unit null\n2:54 r/id number 12345678901234567890123\n");
  CHECK(read(reader, R"({"total": 5, "tags": "x", "id": true, "id": 2})") ==
        "1:1 r {}\n1:11 r/total number 5\n1:22 r/tags []\n1:22 r/tags/tag text x\n1:33 r/id boolean true\n"
        "1:45 r/id number 2\n");
}

TEST_CASE("Where the structure repeats, a lone value is one item and null is none") {
  const JsonReader reader("json", "r { a 0..* string; b 0..* string; c 0..* string; * 0..* string; @* 0..* string }");
  CHECK(read(reader, R"({"a":1,"b":null,"c":[null],"x":2,"@y":3})") ==
        "1:1 r {}\n1:6 r/a number 1\n1:22 r/c null\n1:32 r/x number 2\n1:39 r/@y number 3\n");
}

TEST_CASE("A value of the wrong shape is broken, and a root of the wrong shape is refused") {
  const JsonReader reader("json", "r { a string; b { c string } }");
  CHECK_THAT(read(reader, R"({"a":{"x":1,"y":2}})"), Contains("1:6 r/a broken found an object"));
  CHECK_THAT(read(reader, R"({"a":[1,2]})"), Contains("r/a broken found an array") && Contains("0..*"));
  CHECK_THAT(read(reader, R"({"b":"x"})"), Contains("r/b broken found a plain value"));
  CHECK_THAT(read(reader, R"({"a":"\ud83d"})"), Contains("r/a broken the string has half a character"));
  CHECK_THAT(read(reader, "\n [1,2]"), StartsWith("in:2:2: error: found an array") && Contains("list"));
}

TEST_CASE("Malformed JSON is refused at its place, read or not") {
  const auto [text, place, words] = GENERATE(table<std::string, std::string, std::string>({
      {"", "1:1", "expected a value"},
      {R"({"x":[1,2,]})", "1:11", "no comma before"},
      {R"({"x":[1,,2]})", "1:9", "found `,`"},
      {R"({"x":[,1]})", "1:7", "found `,`"},
      {R"({"x":1,})", "1:8", "a key"},
      {R"({"x":[1,2})", "1:10", "`,` or `]`"},
      {"{\"x\":[1,\n2\n", "2:2", "cut short"},
      {R"({"x":1 "y":2})", "1:8", "comma may be missing"},
      {R"({"x" 1})", "1:6", "`:`"},
      {R"({"x":01})", "1:6", "found `01`"},
      {R"({"x":[1.,2]})", "1:7", "found `1.`"},
      {R"({"x":1e})", "1:6", "found `1e`"},
      {R"({"x":-})", "1:6", "found `-`"},
      {R"({"x":nul})", "1:6", "found `nul`"},
      {R"({"x":NaN})", "1:6", "no such number"},
      {R"({'x':1})", "1:2", "double quotes"},
      {R"({"x":1, // c})", "1:9", "no comments"},
      {R"({"x":"C:\dir"})", "1:9", "backslash"},
      {R"({"x":"\u12G4"})", "1:7", "escape"},
      {"{\"x\":[1,\"a,\n\"b\"]}", "1:9", "not closed"},
      {"{\"x\":[1,\"a\tb\"]}", "1:11", "control character"},
      {"{\"x\":[1,\n\"caf\xE9\"]}", "2:5", "encoding = "},
      {"{\"x\":1}\n{\"x\":2}\n", "2:1", "--from jsonl"},
      {"{\"x\":" + std::string(1000, '['), "1:1005", "more than 1000 deep"},
  }));
  for (const char* structure : {"r any", "r { a 0..1 string }"}) {
    CHECK_THAT(read({"json", structure}, text), StartsWith("in:" + place + ": error") && Contains(words));
  }
}

TEST_CASE("A malformed line spoils only its record") {
  const JsonReader reader("jsonl", "rows list { row 0..* { a string } }");
  const std::string text = "{\"a\":1}\r\n\n {\"a\":2,\"z\":\r\n{\"a\":\"x}\n{\"a\":\"\xFF\"}\n{} {}\n{\"a\":3}";
  std::vector<std::string> broken;
  std::size_t strangers = 0;
  reader.forEachBatch(text, kWhole, [&](const Batch& batch, const ParsedBatch& parsed) {
    strangers += parsed.strangers.size();
    for (const Node* row = parsed.root->child(0); row != nullptr; row = row->next) {
      if (row->kind == NodeKind::Broken) broken.emplace_back(batch.text.view().substr(row->offset, row->length));
    }
  });
  CHECK(broken == std::vector<std::string>{" {\"a\":2,\"z\":", "{\"a\":\"x}", "{\"a\":\"\xFF\"}", "{} {}"});
  CHECK(strangers == 0);
  CHECK_THAT(read(reader, text), Contains("1:6 rows/row/a number 1\n3:13 rows/row broken expected a value") &&
                                     Contains("7:6 rows/row/a number 3\n"));
  CHECK_THAT(read({"jsonl", "r any"}, "[\n\n1\nx"), Contains("1:2 r broken") && Contains("3:1 r number 1") &&
                                                        Contains("4:1 r broken expected a value, but found `x`\n"));
  CHECK_THROWS_WITH(JsonReader("jsonl", "r { a string; b string }"), Contains("rows list"));
}

TEST_CASE("Keys that the structure lacks are reported") {
  const std::string text = R"([{"a":1,"x":{"y":1}},{"x":2,"@z":3}])";
  const bool every = GENERATE(false, true);
  const JsonReader reader("json", "rows list { row 0..* { a string } }",
                          [&](Projections& projections) { projections.everyStranger = every; });
  std::string found;
  reader.forEachBatch(text, kWhole, [&](const Batch&, const ParsedBatch& parsed) {
    for (const Stranger& stranger : parsed.strangers) found += stranger.name + std::to_string(stranger.column);
  });
  CHECK(found == (every ? "x9x23@z29" : "x9@z29"));
}

TEST_CASE("A deep array is cut between its records, and each batch is a document with its opening and closing") {
  const JsonReader reader("json", "r { page 0..* { row 0..* { n int32; m int32 } } }", [](Projections& projections) {
    for (Projection& projection : projections.all) projection.divisible = projection.element->name != "row";
  });
  std::string rows = R"({"n":1,"m":2})";
  for (int i = 1; i < 500; ++i) rows += R"(, {"n":1,"m":2})";
  const std::string text = R"({"skipped":[)" + rows + R"(],"page":[{"row":[)" + rows + "]}]}";
  std::size_t records = 0;
  std::size_t opened = 0;
  reader.forEachBatch(text, 200, [&](const Batch& batch, const ParsedBatch& parsed) {
    CHECK(batch.text.size() < 4 * 200 + 20);
    CHECK(text.substr(batch.offset.value_or(0), batch.text.size()) == batch.text.view());
    CHECK_THAT(reader.read(batch.opening + std::string(batch.text.view()) + batch.closing, kWhole),
               StartsWith("1:1 r"));
    opened += batch.opensElement ? 1 : 0;
    const Node* page = parsed.root->child(0);
    for (const Node* row = page != nullptr ? page->child(0) : nullptr; row != nullptr; row = row->next) {
      records += !row->partial() && row->child(1) != nullptr ? 1 : 0;
    }
  });
  CHECK(records == 500);
  CHECK(opened == 1);
}

TEST_CASE("Any document is copied unchanged, and a damaged one gives one result for any batch size") {
  const JsonReader any("json", "root any");
  const JsonReader typed("json", "type T { a 0..* inherits T; b 0..* any }\nr inherits T");
  std::mt19937 random(7);
  for (int round = 0; round < 200; ++round) {
    std::string text = randomJson(random, 4);
    CHECK(copied(any, text) == text + '\n');
    CHECK(copied(any, copied(any, text, "json")) == text + '\n');
    read(typed, text);
    text[random() % text.size()] = "\"\\,:[]{}\n1"[random() % 10];
    read(any, text);
    read(typed, text);
  }
}

TEST_CASE("A copy keeps key order, absent and empty arrays, lone values and digits") {
  const JsonReader reader(
      "json",
      "r { p 0..* { n 0..1 decimal; t 0..* string; l 0..1 list { i 0..* int32 }; v 0..1 string { @a string } } }");
  const std::string text = R"({"p":[{"t":["a","b"],"n":1.0e2},{"t":[]},{},{"t":"x","l":7},{"t":null,"l":[]},)"
                           R"({"t":["a"],"t":["b"],"v":{"#text":"x","@a":"y"}},{"v":"x"}]})";
  CHECK(copied(reader, text) == text + '\n');
  CHECK(copied(reader, R"({"p":[{"n":"12","t":[5],"x":1}]})") == "{\"p\":[{\"n\":12,\"t\":[\"5\"]}]}\n");
  CHECK_THAT(copied(reader, R"({"p":[{"n":"x"}]})"), StartsWith("in:1:12: error"));
  CHECK(copied(reader, R"({"p":[{"t":["a"]},{}]})", "jsonl") == "{\"t\":[\"a\"]}\n{}\n");
}

TEST_CASE("JSON Lines and JSON mirror each other") {
  const std::string lines = "{\"a\":1}\n{\"a\":2}\n";
  CHECK(copied({"jsonl", "rows list { row 0..* { a int32 } }"}, lines) == "[{\"a\":1},{\"a\":2}]\n");
  CHECK(copied({"jsonl", "r { d { row 0..* { a int32 } } }"}, lines) == "{\"d\":{\"row\":[{\"a\":1},{\"a\":2}]}}\n");
  CHECK(copied({"jsonl", "r { d { row 0..* { a int32 } } }"}, lines, "jsonl") == lines);
  CHECK(copied({"jsonl", "r { row 0..* { a int32 } }"}, "\n\n") == "{\"row\":[]}\n");
  CHECK(copied({"jsonl", "r any"}, lines, "jsonl") == lines);
  CHECK(copied({"json", "r any"}, "[[1, 2], 3]", "jsonl") == "[1,2]\n3\n");
  CHECK(copied({"json", "r any"}, R"({"a": [1, 2]})", "jsonl") == "{\"a\":[1,2]}\n");
  CHECK_THAT(copied({"json", "r { h string; row 0..* string }"}, "{}", "jsonl"), Contains("no place for `h`"));
}

TEST_CASE("A copy joins up when the first items are rejected") {
  const JsonReader reader("json", "r { n 0..* int32 }");
  const auto rejectOnes = [](Node& root) {
    for (Node* item = root.child(0); item != nullptr; item = item->next) item->rejected = item->text() == "1";
  };
  for (const std::size_t batchBytes : {std::size_t{1}, kWhole}) {
    CHECK(reader.copy(R"({"n":[1,1,2,1,3]})", batchBytes, "json", rejectOnes) ==
          "{\n  \"n\": [\n    2,\n    3\n  ]\n}\n");
    CHECK(reader.copy(R"({"n":[1,1,1]})", batchBytes, "json", rejectOnes) == "{\n  \"n\": []\n}\n");
  }
}

TEST_CASE("Any content from XML has attributes, text and arrays") {
  const JsonReader reader("xml", "r any", [](Projections& projections) { projections.all.front().divisible = false; });
  CHECK(copied(reader, "<r id='1'>\n <a>x</a>\n <b u='m'>2</b>\n <a/>\n <p>one <i>two</i></p></r>") ==
        R"({"@id":"1","a":["x",""],"b":{"@u":"m","#text":"2"},"p":{"i":"two","#text":"one two"}})"
        "\n");
}

TEST_CASE("The writer takes events, rolls back and splices fragments") {
  const JsonReader shape("json", "r { none 0..* string; row 0..* { v decimal { @u string }; * 0..* string } }");
  const Element& root = shape.root();
  const Element& none = *root.content->children[0];
  const Element& row = *root.content->children[1];
  const Element& value = *row.content->children[0];
  const std::unique_ptr<WritePlan> plan = formatOf("json")->writePlan(root);
  const std::unique_ptr<Writer> writer = plan->writer();
  writer->open(root, nullptr);
  writer->beginRepeat(none);
  const Writer::Mark mark = writer->mark();
  writer->leaf(none, Value::ofText("gone"), nullptr);
  writer->endRepeat(none);
  writer->rollback(mark);
  writer->endRepeat(none);
  writer->beginRepeat(row);

  const std::unique_ptr<Writer> piece = writer->fragment({&root, &row});
  for (const bool nil : {false, true}) {
    piece->open(row, nullptr);
    piece->open(value, nullptr);
    if (!nil) piece->leaf(*value.content->children[0], Value::ofText("a\"\\\t\x1F"), nullptr);
    piece->text(value, nil ? Value::null() : Value::ofDecimal({150, 2}));
    piece->close(value);
    const Name name{.local = "k\n"};
    if (nil) piece->leaf(*row.content->children[1], Value::ofBoolean(true), &name);
    piece->close(row);
  }
  writer->splice(piece->out.view());
  writer->endRepeat(row);
  writer->close(root);
  CHECK(writer->out.view() == R"({
  "none": [],
  "row": [
    {
      "v": {
        "@u": "a\"\\\t\u001f",
        "#text": 1.50
      }
    },
    {
      "v": null,
      "k\n": true
    }
  ]
}
)");
}

TEST_CASE("Every byte at every place in a string is written so that it reads back") {
  const JsonReader reader("json", "r string");
  const std::unique_ptr<WritePlan> plan = formatOf("json")->writePlan(reader.root());
  for (const std::size_t size : {1, 3, 4, 7, 8, 9, 17}) {
    for (std::size_t i = 0; i < size * 128; ++i) {
      std::string text(size, 'x');
      text[i / 128] = static_cast<char>(i % 128);
      const std::unique_ptr<Writer> writer = plan->writer();
      writer->leaf(reader.root(), Value::ofText(text), nullptr);
      REQUIRE(reader.read(writer->out.view(), 64) == "1:1 r text " + text + '\n');
    }
  }
}

TEST_CASE("Other encodings are read and written, and an append ends the last line first") {
  const JsonReader latin(R"(json(encoding = "ISO-8859-1"))", "r any");
  CHECK(copied(latin, "[\"caf\xE9\"]") == "[\"café\"]\n");
  CHECK(copied(latin, "\"\xE9\"", R"(json(encoding = "UTF-16LE"))") == std::string("\"\0\xE9\0\"\0\n\0", 8));
  const std::unique_ptr<WritePlan> plan = formatOf("jsonl")->writePlan(latin.root());
  for (std::string file : {"1", "1\n"}) {
    const std::string before = file;
    StringSink sink(file);
    plan->encodeAfter(*memoryInput("old", before), sink)->write("2\n");
    CHECK(file == "1\n2\n");
  }
}

}  // namespace
}  // namespace graft::core
