#include <catch2/catch.hpp>

#include "xml/support.h"
#include "xml/transcript.h"

namespace graft::core::xml {
namespace {

using Catch::Matchers::Contains;
using Catch::Matchers::StartsWith;
using namespace std::string_literals;

const std::string kXsi = " xmlns:xsi='http://www.w3.org/2001/XMLSchema-instance'";

std::string bound(const std::string& structure, const std::string& text, bool places = false) {
  const auto loaded = structureOf(structure);
  const Projections projections = projectAll(*loaded->root, false);
  return transcript(text, {.projections = &projections, .places = places});
}

std::string repeated(const std::string& text, int count) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

std::vector<std::string> batchesOf(const std::string& text, const Projections& projections, std::size_t batchBytes) {
  std::vector<std::string> batches;
  readBatches(text, projections, batchBytes, {}, [&](const Batch& batch, const ParsedBatch&) {
    REQUIRE(batch.offset);
    CHECK(text.substr(batch.offset.value_or(0), batch.text.size()) == batch.text.view());
    batches.push_back(batch.opening + '|' + std::string(batch.text.view()) + '|' + batch.closing);
  });
  return batches;
}

TEST_CASE("text is decoded, and white space in values is data") {
  CHECK(bound("r { v 0..* string }",
              "<r><v> </v><v/><v>a&amp;lt;&#x20AC;\r\nb\rc</v><v> <![CDATA[<&\r\n]]> </v><v>a<!--x--> <?p?></v></r>") ==
        "r(v( )v()v(a&lt;€\nb\nc)v( <&\n )v(a ))");
  CHECK(bound("r { @a string }", "<r a=' x\ty\r\nz&#10;&apos;'/>") == "r(@a( x y z\n'))");
}

TEST_CASE("a typed element's value is all the text inside it") {
  CHECK(bound("r { v string { b string } }", "<r><v>keep <b>very</b> <i>d<u>r</u>y</i></v></r>") ==
        "r(v(b(very)keep very dry))");
}

TEST_CASE("names match by namespace, not by prefix") {
  CHECK(bound("namespace [\"urn:1\", \"urn:2\"]\nr { v 0..* string; @k 0..1 string }",
              "<a:r xmlns:a='urn:2' a:k='no' k='yes'><a:v>1</a:v><v>no</v><v xmlns='urn:1'>2</v>"
              "<a:v xmlns:a='urn:3'>no</a:v><a:v>3</a:v></a:r>") == "r(@k(yes)v(1)v(2)v(3))");
  CHECK(bound("namespace \"urn:x\"\nr string", "<r xmlns='urn:y'/>") ==
        R"(!1:1: the root is `r` in "urn:y", but the structure's is `r` in "urn:x")");
  CHECK(bound("r { long_name_one_and_its_end string }",
              "<r><long_name_two_and_its_end>2</long_name_two_and_its_end></r>") == "r()");
}

TEST_CASE("wildcards take the names that their siblings do not") {
  CHECK(bound("r { a string; * 0..* string; @* 0..* string }", "<r x='1' y='2'><b>3</b><a>4</a><_x0035_/></r>") ==
        "r(@x(1)@y(2)b(3)a(4)5())");
}

TEST_CASE("xsi:nil gives null unless there is content") {
  CHECK(
      bound("r { v 0..* string(nullable = true) }",
            "<r" + kXsi + "><v xsi:nil='true'/><v xsi:nil=' 1'> </v><v xsi:nil='false'/><v xsi:nil='true'>x</v></r>") ==
      "r(v(~)v(~)v()v(x))");
}

TEST_CASE("nodes have their line and byte column") {
  CHECK(bound("r { v 0..* string { @k 0..1 string } }", "\xEF\xBB\xBF<!--\n-->  <r>é<v/>\r\n<v\r k=''/></r>", true) ==
        "r:2:6(v:2:11()v:3:1(@k:4:2()))");
}

TEST_CASE("a record knows its source text") {
  const auto structure = structureOf("r { v 0..* { w 0..1 string } }");
  std::vector<std::string> sources;
  readBatches("<r> <v/><v><w>1</w><!--</v>--></v ></r>", projectAll(*structure->root, false), 1000, {},
              [&](const Batch& batch, const ParsedBatch& parsed) {
                for (const Node* record = parsed.root->child(0); record != nullptr; record = record->next) {
                  sources.emplace_back(batch.text.view().substr(record->offset, record->length));
                }
              });
  CHECK(sources == std::vector<std::string>{"<v/>", "<v><w>1</w><!--</v>--></v >"});
}

TEST_CASE("what the structure lacks is reported") {
  const auto structure = structureOf("r { v 0..* string }");
  Projections projections = projectAll(*structure->root, false);
  const auto strangers = [&] {
    std::string names;
    readBatches("<r" + kXsi + " xsi:schemaLocation='a b' k='1'><x><y/></x><x/> <![CDATA[ ]]><v xmlns='u'/>text</r>",
                projections, 1000, {}, [&](const Batch&, const ParsedBatch& parsed) {
                  for (const Stranger& stranger : parsed.strangers) names += stranger.name + ' ';
                });
    return names;
  };
  CHECK(strangers() == "@k x {u}v #text ");
  projections.everyStranger = true;
  CHECK(strangers() == "@k x x {u}v #text ");
}

TEST_CASE("batches end only where the projection allows") {
  const auto structure =
      structureOf("namespace p = \"u\"\nr { box { v 0..* { w 0..* string } }; p:box 0..* { v 0..* string } }");
  CHECK(batchesOf("<?xml version='1.0'?><r><box k='/>'><v><w/><w/></v><v/></box><box xmlns='u'><v/><v/></box>"
                  "<x><y/><y/></x></r>\n",
                  projectAll(*structure->root, false), 1) ==
        std::vector<std::string>{"|<r><box k='/>'><v><w/><w/></v>|</box></r>", "<r><box k='/>'>|<v/>|</box></r>",
                                 "<r><box k='/>'>|</box>|</r>", "<r>|<box xmlns='u'><v/><v/></box>|</r>",
                                 "<r>|<x><y/>|</x></r>", "<r><x>|<y/>|</x></r>", "<r><x>|</x>|</r>", "<r>|</r>\n|"});
}

TEST_CASE("a batch goes on to a shallow cut, up to four times its size") {
  const std::string text = "<r><a>" + repeated("<b/>", 5) + "</a><a>" + repeated("<b/>", 10) + "</a></r>";
  const std::vector<std::string> batches = batchesOf(text, wholeDocument(), 8);
  CHECK(batches[0] == "|<r><a>" + repeated("<b/>", 5) + "</a>|</r>");
  CHECK(batches[1] == "<r>|<a>" + repeated("<b/>", 8) + "|</a></r>");
}

TEST_CASE("malformed documents are refused with place and cause, whatever the batch size") {
  const auto [text, message] = GENERATE(table<std::string, std::string>({
      {"", "!1:1: the document is empty"},
      {"a,b\n", "!1:1: this is not XML"},
      {"\n<?xml version='1.0'?><r/>", "!2:1: an XML declaration may stand only at the very start"},
      {"<?xml version='1.0' encoding='none'?><r/>", "!1:31: the encoding \"none\" is not known"},
      {"<r>\n<a><b/>\n</r>", "!3:1: `</r>` does not match `<a>`, which begins on line 2"},
      {"<r>\n<a><b/>\n<b/>", "!3:5: the document ends inside `<a>`, which begins on line 2"},
      {"<r><b/><a k='1", "!1:8: the document ends inside this tag"},
      {"<r><b/><![CDATA[</r>", "!1:8: the document ends inside this CDATA section"},
      {"<r><b/>1 < 2</r>", "!1:10: this `<` is not followed by a name"},
      {"<r><b/>R&D</r>", "!1:9: this `&` does not start a reference"},
      {"<r><b/>&nbsp;</r>", "!1:8: the entity `&nbsp;` is not declared"},
      {"<r><b/>&#0;</r>", "!1:8: \"&#0;\" stands for a character that XML forbids"},
      {"<r><b/>\0</r>"s, "!1:8: XML forbids the character U+0000"},
      {"<r><b/>caf\xE9</r>", "!1:11: these bytes are not valid"},
      {"<r><b/>]]></r>", "!1:8: `]]>` may only end"},
      {"<r><!-- a -- b --></r>", "!1:11: a comment may not hold `--`"},
      {"<r><a k=1/></r>", "!1:7: the tag `a` is malformed here"},
      {"<r><a k='<b/>'/></r>", "!1:10: this `<` stands inside a tag"},
      {"<r><a k='1' k='2'/>&</r>", "!1:13: the attribute `k` is given twice"},
      {"<r xmlns:p='u' xmlns:q='u' p:k='' q:k=''/>", "!1:35: the attribute `q:k` is given twice"},
      {"<r><a xmlns:p='u'/><p:a/></r>", "!1:21: the prefix `p` is not declared"},
      {"<r><a:b:c xmlns:a='u'/></r>", "!1:5: `a:b:c` is not a name"},
      {"<r/><r/>", "!1:5: a second root element"},
      {"<r/>\ntext", "!2:1: the root element has ended"},
  }));
  CHECK_THAT(transcript(text), StartsWith(message));
  CHECK_THAT(transcript(text, {.batchBytes = 1}), StartsWith(message));
  CHECK_THAT(bound("r { other 0..1 string }", text), StartsWith(message));
}

TEST_CASE("limits on nesting and declarations") {
  CHECK(transcript(repeated("<a>", 1000) + repeated("</a>", 1000)) == repeated("a(", 1000) + repeated(")", 1000));
  CHECK(transcript(repeated("<a>", 100'000)) == "!1:3001: elements are nested more than 1000 deep");
  std::string attributes;
  for (int i = 0; i <= 1000; ++i) attributes += " xmlns:p" + std::to_string(i) + "='u' k" + std::to_string(i) + "=''";
  CHECK_THAT(transcript("<r" + attributes + "/>"), Contains("more than 1000 namespace declarations"));
  CHECK_THAT(transcript("<r k50=''" + attributes.substr(0, attributes.find(" xmlns:p99")) + "/>"),
             Contains("`k50` is given twice"));
}

TEST_CASE("the encoding is that of the mark, else the declaration, else the option") {
  CHECK(transcript("<?xml version='1.0' encoding='ISO-8859-1'?><r>\xE9</r>") == "r(é)");
  CHECK(transcript("<r>\x80</r>", {.options = {.encoding = "windows-1252"}}) == "r(€)");
  CHECK(transcript("\xEF\xBB\xBF<?xml version='1.0' encoding='ISO-8859-1'?><r>é</r>") == "r(é)");
  CHECK(transcript("<?xml version='1.0' encoding='utf-16'?><r>é</r>") == "r(é)");
  CHECK(transcript("\xFF\xFE<\0\xE9\0/\0>\0"s) == "é()");
  CHECK(transcript("\0<\0\xE9\0/\0>"s) == "é()");
}

TEST_CASE("a DTD gives entities and defaults, and lines keep their numbers") {
  CHECK(transcript("<!DOCTYPE r [<!ENTITY e '<a>1\n2</a>'><!ATTLIST b t NMTOKENS #IMPLIED d CDATA '&lt;'>]>\n"
                   "<r>&e;\n<b t='\n x  y '/>\n<c/></r>",
                   {.places = true}) == "r:3:1(a:3:4(1\n2)\nb:4:1(@t:4:4(x y)@d:5:7(<))\nc:6:1())");
  CHECK(transcript("<!DOCTYPE r [<!ENTITY e 'x'>]><r>" + repeated("<a k='&e;'><!--&e;-->&e;</a>", 20'000) + "</r>") ==
        "r(" + repeated("a(@k(x)x)", 20'000) + ")");
}

TEST_CASE("faulty entities are refused") {
  CHECK(transcript("<!DOCTYPE r [<!ENTITY e '&e;'>]>\n<r>&e;</r>") == "!2:4: the entity `&e;` refers to itself");
  for (const std::string text : {"", " ", "<!--c-->", "<?p?>"}) {
    CHECK_THAT(transcript("<!DOCTYPE r [<!ENTITY e '" + text + "'>]><r/>&e;"), Contains("the root element has ended"));
  }
  CHECK_THAT(transcript("<!DOCTYPE r [<!ENTITY e '<a>'>]><r>&e;</a></r>"), Contains("leaves an element open"));
  CHECK_THAT(transcript("<!DOCTYPE r [<!ENTITY e SYSTEM 'other.txt'>]><r>&e;</r>"), Contains("is external"));
  CHECK_THAT(transcript("\n<!DOCTYPE r [\n<!ELEMENT r (a,>]><r/>"), StartsWith("!3:16: the DTD is malformed"));

  std::string nested = "<!DOCTYPE r [<!ENTITY e0 'text'>";
  for (int i = 1; i < 12; ++i) {
    nested += "<!ENTITY e" + std::to_string(i) + " '" + repeated("&e" + std::to_string(i - 1) + ';', 10) + "'>";
  }
  CHECK_THAT(transcript(nested + "]><r>&e11;</r>"), Contains("expand too far"));
  CHECK_THAT(transcript(nested + "]><r>" + repeated("&e5;", 1000) + "</r>"), Contains("expand too far"));
  CHECK_THAT(transcript(nested + "<!ATTLIST r k CDATA '&e11;'>]><r/>"), Contains("expand too far"));
}

TEST_CASE("the result does not depend on the batch size") {
  const auto structure = structureOf(
      "namespace p = \"urn:p\"\nr { a { a 0..* string { @k 0..1 string }; b { * 0..* any } }; p:b 0..* { a 0..* string "
      "} }");
  const Projections projections = projectAll(*structure->root, false);
  Generator generator(1);
  for (int round = 0; round < 1500; ++round) {
    std::string text = generator.document(round % 8 == 0);
    if (round % 2 == 1) text = generator.mutated(text);
    CAPTURE(text);
    for (const Projections* chosen : {&projections, &wholeDocument()}) {
      const std::string whole = transcript(text, {.projections = chosen, .places = true});
      REQUIRE(transcript(text, {.projections = chosen, .batchBytes = 1, .places = true}) == whole);
      REQUIRE(transcript(text, {.projections = chosen, .batchBytes = generator.below(200), .places = true}) == whole);
    }
  }
}

}  // namespace
}  // namespace graft::core::xml
