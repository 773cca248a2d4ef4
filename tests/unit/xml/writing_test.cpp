#include <catch2/catch.hpp>

#include "formats/xml/names.h"
#include "formats/xml/writer.h"
#include "xml/support.h"
#include "xml/transcript.h"

namespace graft::core::xml {
namespace {

struct Output {
  explicit Output(const std::string& text, const Options& options = {})
      : structure(structureOf(text)),
        root(*structure->root),
        plan(makeWritePlan(root, options)),
        writer(plan->writer()) {
    writer->open(root, nullptr);
  }

  const Element& child(std::size_t index) const { return *root.content->children[index]; }
  void leaf(const Element& element, std::string_view text, const Name* name = nullptr) const {
    writer->leaf(element, Value::ofText(text), name);
  }
  std::string finish() const {
    writer->close(root);
    REQUIRE(writer->out.view().starts_with(kDeclaration));
    return std::string(writer->out.view().substr(kDeclaration.size()));
  }

  std::shared_ptr<const Structure> structure;
  const Element& root;
  std::unique_ptr<WritePlan> plan;
  std::unique_ptr<Writer> writer;
};

TEST_CASE("output is indented, except inside mixed content") {
  Output out("r { @id int32; box { v 0..* string }; p string { b string }; none { v 0..1 string } }");
  out.writer->leaf(out.child(0), Value::ofInteger(7), nullptr);
  out.writer->open(out.child(1), nullptr);
  out.leaf(*out.child(1).content->children[0], "a");
  out.leaf(*out.child(1).content->children[0], "");
  out.writer->close(out.child(1));
  out.writer->open(out.child(2), nullptr);
  out.writer->text(out.child(2), Value::ofText("keep "));
  out.leaf(*out.child(2).content->children[0], "dry");
  out.writer->close(out.child(2));
  out.writer->open(out.child(3), nullptr);
  out.writer->close(out.child(3));
  CHECK(out.finish() ==
        "<r id=\"7\">\n  <box>\n    <v>a</v>\n    <v/>\n  </box>\n  <p>keep <b>dry</b></p>\n  <none/>\n</r>\n");
}

TEST_CASE("namespaces are declared on the root, and nulls are nil") {
  Output out(
      "namespace \"urn:d\"\nnamespace g = [\"urn:2\", \"urn:1\"]\n"
      "g:r { g:a string; b string(nullable = true); c string(null = \"N/A\"); * 0..* string }",
      {.indent = false});
  out.leaf(out.child(0), "1");
  out.writer->leaf(out.child(1), Value::null(), nullptr);
  out.writer->leaf(out.child(2), Value::null(), nullptr);
  const Name foreign{"x", "g", "urn:other"};
  const Name key{"1 a"};
  out.leaf(out.child(3), "2", &foreign);
  out.leaf(out.child(3), "3", &key);
  CHECK(out.finish() ==
        R"(<g:r xmlns:g="urn:2" xmlns="urn:d" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"><g:a>1</g:a>)"
        R"(<b xsi:nil="true"/><c>N/A</c><ns1:x xmlns="" xmlns:ns1="urn:other">2</ns1:x>)"
        "<_x0031__x0020_a xmlns=\"\">3</_x0031__x0020_a></g:r>\n");
}

TEST_CASE("any text comes back unchanged") {
  Generator generator(4);
  for (int round = 0; round < 300; ++round) {
    std::string text;
    for (std::size_t count = generator.below(30); count > 0; --count) {
      text +=
          generator.pick({"a", "plain words", " ", "\t", "\n", "\r", "&", "<", "]]>", "\"", "'", "é", "ﬁ", "&amp;"});
    }
    Output out("r { @k string; v string }", {.indent = false});
    out.leaf(out.child(0), text);
    out.leaf(out.child(1), text);
    REQUIRE(transcript(out.finish()) == std::string("r(@k(").append(text).append(")v(").append(text).append("))"));
  }
}

TEST_CASE("what XML or the encoding cannot hold is a data error") {
  Output out("r { v 0..* string }");
  CHECK_THROWS_WITH(out.leaf(out.child(0), "sixteen bytes on, a bell \a"), Catch::Contains("U+0007"));
  CHECK_THROWS_WITH(out.leaf(out.child(0), "\xEF\xBF\xBF"), Catch::Contains("U+FFFF"));
  CHECK_THROWS_WITH(Output("r { `цена` string }", {.encoding = "ISO-8859-1"}), Catch::Contains("cannot be written"));
}

TEST_CASE("no attribute is written twice") {
  Output out("r string(nullable = true) { @* 0..* string; @k 0..1 string }");
  const Name name{"k"};
  const Name nil{"nil", "xsi", kXsiUri};
  SECTION("by a wildcard and by name") {
    out.leaf(out.child(0), " k=", &name);
    CHECK_THROWS_WITH(out.leaf(out.child(1), "2"), Catch::Contains("two attributes named \"k\""));
  }
  SECTION("by a wildcard and for a null") {
    out.leaf(out.child(0), "1", &nil);
    out.writer->text(out.root, Value::null());
    CHECK(out.finish() == "<r xmlns:xsi=\"http://www.w3.org/2001/XMLSchema-instance\" xsi:nil=\"1\"/>\n");
  }
}

TEST_CASE("names that XML forbids are mapped, and read back") {
  const std::string structure = "r { `First Name` string; `2nd` string; `a b` string; a_b string }";
  Output out(structure, {.indent = false});
  for (std::size_t i = 0; i < 4; ++i) out.leaf(out.child(i), std::to_string(i));
  const std::string written = out.finish();
  CHECK(written == "<r><First_Name>0</First_Name><_2nd>1</_2nd><a_x0020_b>2</a_x0020_b><a_b>3</a_b></r>\n");
  const Projections projections = projectAll(out.root, false);
  CHECK(transcript(written, {.projections = &projections}) == "r(First Name(0)2nd(1)a b(2)a_b(3))");
  CHECK(transcript("<r><First_x0020_Name/></r>", {.projections = &projections}) == "r(First Name())");
}

TEST_CASE("escaped names are valid and can be told apart") {
  Generator generator(5);
  for (int round = 0; round < 3000; ++round) {
    std::string name;
    for (std::size_t count = generator.below(5); count > 0; --count) {
      name += generator.pick({"a", "_", "x", "_x", "0020_", "_x005F_", "_x0020_", " ", ":", "1", "é", "×", "xmlns"});
    }
    CAPTURE(name);
    REQUIRE(isLocalName(escapeName(name)));
    REQUIRE(unescapeName(escapeName(name)) == name);
  }
  CHECK(escapeName("max_x") == "max_x");
}

TEST_CASE("a rollback leaves no trace, and fragments join up") {
  Output out("namespace \"u\"\nr { box 0..1 { v 0..* string } }");
  const Element& item = *out.child(0).content->children[0];
  const Writer::Mark mark = out.writer->mark();
  out.writer->open(out.child(0), nullptr);
  out.leaf(item, "gone");
  out.writer->rollback(mark);
  SECTION("alone") { CHECK(out.finish() == "<r xmlns=\"u\"/>\n"); }
  SECTION("with a fragment") {
    const auto fragment = out.writer->fragment({&out.root, &out.child(0), &item});
    fragment->leaf(item, Value::ofText("1"), nullptr);
    out.writer->open(out.child(0), nullptr);
    out.writer->splice(fragment->out.view());
    out.writer->close(out.child(0));
    CHECK(out.finish() == "<r xmlns=\"u\">\n  <box>\n    <v>1</v>\n  </box>\n</r>\n");
  }
}

TEST_CASE("a verbatim copy keeps order, text, prefixes and declarations") {
  const auto structure = structureOf(
      "namespace \"u\"\nr { a 0..* decimal(scale = 2); box { e 0..* { @xml:space 0..1 string; a 0..* string } }\n"
      "p string { b string } }");
  const Projections projections = projectAll(*structure->root, true);
  const std::string text =
      "<n:r xmlns:n='u' xmlns:idle='i'>\n\t<n:a>1</n:a><box xmlns='u'><e/><lacked/><e xml:space='preserve'><a/></e>"
      "</box>\n<n:p>x\n<n:b>y</n:b> <i>z</i></n:p> <n:a>2.5</n:a></n:r>";
  for (const std::size_t batchBytes : {1, 1000}) {
    CHECK(copied(text, projections, batchBytes) ==
          "<n:r xmlns:n=\"u\" xmlns:idle=\"i\">\n  <n:a>1.00</n:a>\n  <box xmlns=\"u\">\n    <e/>\n"
          "    <e xml:space=\"preserve\"><a/></e>\n  </box>\n  <n:p>x\n<n:b>y</n:b> z</n:p> <n:a>2.50</n:a>\n</n:r>\n");
  }
}

TEST_CASE("a verbatim copy that leaves elements out does not depend on the batch size") {
  const auto structure =
      structureOf("r { a { a 0..* { b 0..* string }; b 0..* any }; b { a 0..* string { b 0..* string } } }");
  const Projections projections = projectAll(*structure->root, true);
  Generator generator(7);
  for (int round = 0; round < 500; ++round) {
    const std::string text = generator.document(false);
    CAPTURE(text);
    REQUIRE(copied(text, projections, 1) == copied(text, projections, 1 << 20));
  }
}

TEST_CASE("a copy of any content reads as its source, whatever the batch size") {
  Generator generator(6);
  for (int round = 0; round < 500; ++round) {
    const std::string text = generator.document(false);
    CAPTURE(text);
    const std::string copy = copied(text, wholeDocument(), 1 << 20);
    REQUIRE(transcript(copy) == transcript(text));
    REQUIRE(copied(text, wholeDocument(), generator.below(100)) == copy);
  }
}

}  // namespace
}  // namespace graft::core::xml
