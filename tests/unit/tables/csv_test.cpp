#include <catch2/catch.hpp>
#include <random>

#include "tables/tables.h"
#include "values/convert.h"

namespace graft::core::testing {
namespace {

using Catch::Contains;
using namespace std::string_literals;

const std::string kStock = rowsOf("sku string; name string; qty int32");

std::string readAny(const std::string& bytes, const std::string& format = "csv") {
  return readTable({.format = format}, bytes);
}
std::string readAs(const std::string& structure, const std::string& bytes, const std::string& format = "csv") {
  return readTable({.format = format, .structure = structure}, bytes);
}

std::string randomText(std::mt19937& random, const std::vector<std::string>& pieces, std::size_t most) {
  std::string text;
  for (std::size_t count = random() % (most + 1); count > 0; --count) text += pieces[random() % pieces.size()];
  return text;
}

TEST_CASE("quotes, spaces and empty cells") {
  CHECK(readAny("a,b\n\"x, \"\"y\"\"\",5\" nail\n") == "a=x, \"y\" b=5\" nail\n");
  CHECK(readAny("a,b\n  x y\t, \" z \" \n") == "a=x y b= z \n");
  CHECK(readAny("a,b\n x , \"z\"\n", "csv(trim = false)") == "a= x  b= \"z\"\n");
  CHECK(readAny("a,b\n,\"\"\n , \n\n,\n1,") == "a=_ b=\na=1 b=_\n");
  CHECK(readAny("a,b\n\"x,y\"\n", R"(csv(quote = ""))") == "a=\"x b=y\"\n");
  CHECK(readAny("a,b\n'x,''y',\"\n", R"(csv(quote = "'"))") == "a=x,'y b=\"\n");
  CHECK(readAny("a\tb\n\t1,2\n", "tsv") == "a=_ b=1,2\n");
}

TEST_CASE("cells are placed whatever the line ends") {
  CHECK(readTable({.places = true}, "a,b\r\n\"x\ry\r\nz\", w\r\rp,q") == "a=x\ry\r\nz@2:1 b=w@4:5\na=p@6:1 b=q@6:3\n");
}

TEST_CASE("a table saved in other ways gives the same rows, with its names known or not") {
  const std::string bytes =
      GENERATE("sku,name,qty\nA,é,2\n"s, "\xEF\xBB\xBF\"sku\",name,qty\r\nA,é,2"s, "sku;name;qty\rA;é;2\r"s,
               "sep=^\nsku^name^qty\nA^é^2\n"s, "sku|name|qty|\nA|é|2|\n|||\n"s, "sku,name,qty\nA,é,2,\n"s,
               "Stock, as counted\n\nsku\tname\tqty\n\nA\té\t2\n"s, "Stock;;\nsku;name;qty\nA;é;2\n"s,
               "Shop,North\nDay,Monday\n\nsku,name,qty\nA,é,2\n"s, "\n\n sku , name,qty\nA,é,2\n"s,
               "\xFF\xFEs\0k\0u\0,\0n\0a\0m\0\x65\0,\0q\0t\0y\0\n\0\x41\0,\0\xE9\0,\0\x32\0"s);
  CAPTURE(bytes);
  CHECK(readAs(kStock, bytes) == "sku=A name=é qty=2\n");
  CHECK(readAny(bytes) == "sku=A name=é qty=2\n");
}

TEST_CASE("columns bind by name") {
  CHECK(readAs(kStock, "QTY,note,Name,sku\n2,n,x,A\n") == "sku=A name=x qty=2\n?note\n");
  CHECK(readAs(rowsOf("größe string"), "GRÖSSE\n1\n") == "größe=1\n");
  CHECK(readAs(rowsOf("a string; A string"), "A,a\n1,2\n") == "a=2 A=1\n");
  CHECK(readAs(rowsOf("a string; b 0..1 string"), "a\n1\n") == "a=1\n");
  CHECK(readAs(rowsOf("id string; * 0..* string"), "x,id,y\n1,2,3\n") == "id=2 x=1 y=3\n");
  CHECK(readAs(rowsOf("tag 0..* string"), "tag,tag,tag\na,,c\n") == "tag=a tag=c\n");
  CHECK(readAs(kStock, "A,x,2\n", "csv(header = false)") == "sku=A name=x qty=2\n");
  CHECK(readAny("A;x\n", "csv(header = false)") == "column1=A column2=x\n");
  CHECK_THAT(readAs(kStock, "sku,nme,qty\nA,x,2\n"),
             Contains("in:1:1: there is no column `name`") && Contains("`nme`"));
  CHECK_THAT(readAs(kStock, "sku,name,qty,name\nA,x,2,y\n"), Contains("columns 2 and 4 are both called `name`"));
  CHECK_THAT(readAs(kStock, ""), Contains("the table is empty"));
}

TEST_CASE("a nested structure is read from the columns that it is written as") {
  const std::string orders =
      "orders { batch string; all { order 0..* { @id string; total string { @unit string }; to { a.b string } } } }";
  CHECK(readAs(orders, "batch,id,total,total.@unit,to.a.b\n7,1,9,EUR,x\n7,2,,USD,\n") ==
        "batch=7\n[all]\n@id=1 total=9{@unit=EUR} to{a.b=x}\n@id=2 total{@unit=USD}\n");
  CHECK_THAT(readAs(orders, "batch,id,total,total.@unit,to.a.b\n7,1,9,E,x\n8,2,9,E,x\n"),
             Contains("!`batch` is \"8\" here"));
  CHECK(readAs("type T { v string; next 0..1 inherits T }\nrows list { row 0..* inherits T }",
               "v,next.next.v\n1,3\n") == "v=1 next{next{v=3}}\n");
  CHECK(readAs("settings { a string }", "a\n1\n") == "a=1\n");
  CHECK_THAT(readAs("settings { a string }", "a\n1\n1\n"), Contains("in:3:1: this is a second row"));
  CHECK_THAT(readAs("r { a 0..* string; b 0..* string }", "a\n1\n"), Contains("`a` and `b` both repeat"));
}

TEST_CASE("a bad row is broken, and the others are read") {
  CHECK_THAT(readAny("a,b\n1,2,3\n4,5\n6\n"),
             Contains("!the row has 3 cells") && Contains("@2:1\na=4 b=5\n!the row has 1 cell,"));
  CHECK_THAT(readAny("a,b\n1,2\n1,2,\n"), Contains("a=1 b=2\n!the row has 3 cells"));
  CHECK_THAT(readAny("a,b\n1,caf\xE9\n3,4\n"), Contains("encoding") && Contains("@2:6\na=3 b=4\n"));
  CHECK_THAT(readAny("a,b\n1,\"x\"y\n3,4\n"), Contains("@2:3\na=3 b=4\n"));
  CHECK_THAT(readAny("a,b\n1,2\n3,\"x\n5,6\n"), Catch::StartsWith("a=1 b=2\nerror: in:3:3: the quote"));
  CHECK_THAT(readAny("\"a,b\n1,2\n"), Contains("in:1:1: the quote"));
}

TEST_CASE("with no names known, what is ambiguous is refused") {
  CHECK_THAT(readAny("a,b;c\n1,2;3\n"), Contains("the delimiter may be \",\" or \";\""));
  CHECK_THAT(readAny("Q1,,Q2,\nin,out,net,sum\n1,2,3,4\n"), Contains("row 1 or row 2") && Contains("skip = 1"));
  CHECK(readAny("Q1,,Q2,\na,b,c,d\n1,2,3,4\n", "csv(skip = 1)") == "a=1 b=2 c=3 d=4\n");
  CHECK(readAny("a;b\n1,5;2,5\n") == "a=1,5 b=2,5\n");
  CHECK(readAny("tags\nred;blue\ngreen\n") == "tags=red;blue\ntags=green\n");
  CHECK(readAny(",v\nx,y\n") == "column1=x v=y\n");
  CHECK_THAT(readAny("price\n1,5\n2,5\n"), Contains("!the row has 2 cells"));
}

TEST_CASE("nameless and repeated columns keep their data") {
  CHECK(readAny("a,,a,a_2,\n1,2,3,4,\n") == "a=1 column2=2 a_3=3 a_2=4\n");
  std::string late = "a,,\n";
  for (int i = 0; i < 30'000; ++i) late += "1,,\n";
  const std::string type = " string(nullable = true) ";
  CHECK(outlineOf("csv", {late + "1,,x\n"}) == "rows list { row 0..* { a" + type + "column3" + type + "} }");
  CHECK(outlineOf("csv", {"a,b c\n", "A,d\n"}) ==
        "rows list { row 0..* { a" + type + "`b c` 0..1" + type + "d 0..1" + type + "} }");
}

TEST_CASE("the size of batches does not change what is read") {
  std::mt19937 random(4);
  const std::vector<std::string> pieces = {"a",  "é",  ",",  ",",    "\"", "\"",   "\"\"",
                                           "\n", "\n", "\r", "\r\n", " ",  "\xFF", "0123456789abcdefghij"};
  for (int round = 0; round < 400; ++round) {
    const std::string bytes = "x,y\n" + randomText(random, pieces, 80);
    TableRead how{.format = round % 4 == 0 ? "csv(trim = false)" : "csv",
                  .structure = rowsOf("x string; y string"),
                  .places = true};
    const std::string whole = readTable(how, bytes);
    how.batchBytes = 1 + random() % 20;
    CAPTURE(bytes, how.batchBytes);
    REQUIRE(readTable(how, bytes) == whole);
  }
}

TEST_CASE("what is written is read back") {
  std::mt19937 random(5);
  const std::vector<std::string> pieces = {"a", "é", ",", ";", "\"", "\n", "\r", " ", "\t", "0123456789"};
  const std::string structure = rowsOf("x string; y string");
  for (const std::string format : {"csv", R"(csv(delimiter = ";", newline = "\r\n", encoding = "UTF-16"))"}) {
    std::string expected;
    const std::string bytes = writeTable(format, structure, [&](Events& events) {
      for (int row = 0; row < 4000; ++row) {
        const std::string x = pieces[random() % pieces.size()] + randomText(random, pieces, 9);
        const std::string y = randomText(random, pieces, 3);
        events.open("row").leaf("x", x).leaf("y", y).close();
        expected.append("x=").append(x).append(y.empty() ? "" : " y=").append(y) += '\n';
      }
    });
    CHECK((readTable({.format = format, .structure = structure, .batchBytes = 1000}, bytes) == expected));
  }
}

TEST_CASE("cells are quoted only where they must be") {
  const auto column = [](const std::string& format, const std::vector<Value>& values,
                         const std::string& type = "string") {
    return writeTable(format, "rows list { v 0..* " + type + " }", [&](Events& events) {
      for (const Value& value : values) events.leaf("v", value);
    });
  };
  const auto text = Value::ofText;
  CHECK(column("csv", {}) == "v\n");
  CHECK(column("csv", {text("a b"), text(" a"), text(""), Value::null(), text("5\""), text("=1")}) ==
        "v\na b\n\" a\"\n\"\"\n\"\"\n\"5\"\"\"\n=1\n");
  CHECK(column(R"(csv(excel = true, encoding = "utf8"))", {text("a")}) == "\xEF\xBB\xBFv\na\n");
  CHECK(column("csv(excel = true)", {text("=1,2"), text("@a"), text("-1.5"), text("-1+1")}) ==
        "\xEF\xBB\xBFv\n\"'=1,2\"\n'@a\n-1.5\n'-1+1\n");
  CHECK(column("csv", {Value::ofDecimal({15, 1}), Value::null()}, R"(decimal(decimal = ",", null = "N/C"))") ==
        "v\n\"1,5\"\nN/C\n");
  CHECK_THAT(column(R"(csv(quote = ""))", {text("a,b")}), Contains("needs quotes"));
}

TEST_CASE("nested data is flattened") {
  const std::string orders =
      "orders { @id string; order 0..* { @id string; line 0..* { sku string }; total string { @unit string } }; end "
      "string }";
  CHECK(writeTable("csv", orders, [](Events& events) {
          events.leaf("@id", "B").leaf("end", "E");
          events.open("order").leaf("@id", "1").open("total").text("9").leaf("@unit", "EUR").close();
          events.open("line").leaf("sku", "x").close().open("line").close().close();
          events.open("order").leaf("@id", "2").close();
        }) == "orders.@id,@id,line.sku,total,total.@unit,end\nB,1,x,9,EUR,E\nB,1,,9,EUR,E\nB,2,,,,E\n");
  CHECK(writeTable("csv", "r { a string; b { c string } }",
                   [](Events& events) { events.open("b").leaf("c", "1").close(); }) == "a,b.c\n,1\n");
  CHECK_THAT(writeTable("csv", "r { a { x 0..* string }; b 0..* string }", [](Events&) {}),
             Contains("`a/x` and `b`") && Contains("--loop a/x"));
  CHECK_THAT(writeTable("csv", "type T { v string; next 0..1 inherits T }\nr inherits T", [](Events&) {}),
             Contains("no fixed columns"));
}

TEST_CASE("a writer rolls back, and joins fragments") {
  const std::string orders = "r { batch string; order 0..* { id string; line 0..* { a string; b string } } }";
  CHECK(writeTable("csv(header = false)", orders, [](Events& events) {
          Writer& writer = events.writer();
          events.leaf("batch", "B").open("order").leaf("id", "1");
          const Writer::Mark beforeLine = writer.mark();
          events.open("line").leaf("a", "gone").close();
          writer.rollback(beforeLine);
          events.close().open("order").leaf("id", "2").open("line");
          const Writer::Mark inLine = writer.mark();
          events.leaf("b", "gone");
          writer.rollback(inLine);
          events.leaf("a", "x").close().close();

          std::vector<const Element*> path = events.pathTo("order");
          const std::unique_ptr<Writer> fragment = writer.fragment(path);
          Events(*fragment, {path.front()}).open("order").leaf("id", "3").close();
          writer.splice(fragment->out.view());
        }) == "B,1,,\nB,2,x,\nB,3,,\n");
}

TEST_CASE("appended rows follow the file's header, last line and encoding") {
  const auto appendTo = [](const std::string& existing, const std::string& format = "csv") {
    return writeTable(
        format, rowsOf("a string; b string"), [](Events& events) { events.open("row").leaf("a", "1").close(); },
        existing);
  };
  CHECK(appendTo("a,b\r\n7,8\r\n") == "1,\r\n");
  const auto twoLines = [](Events& events) { events.open("row").leaf("a", "\"x\ny").close(); };
  CHECK(writeTable("csv", rowsOf("a string"), twoLines, "a\r\n") == "\"\"\"x\ny\"\r\n");
  CHECK(appendTo("\xEF\xBB\xBF\"a\",b\n7,8", "csv(excel = true)") == "\n1,\n");
  CHECK(appendTo("\xFF\xFE\x61\0,\0\x62\0\n\0"s) == "1\0,\0\n\0"s);
  CHECK(appendTo("\xFF\xFE\0\0\x61\0\0\0,\0\0\0\x62\0\0\0\n\0\0\0"s) == "1\0\0\0,\0\0\0\n\0\0\0"s);
  // The last byte of U+010A is that of a line feed.
  CHECK(appendTo("\xFE\xFF\0\x61\0,\0\x62\0\n\0,\x01\n"s) == "\0\n\0\x31\0,\0\n"s);
  CHECK_THAT(appendTo("b,a\n"), Contains("old:1:1: cannot append"));
}

TEST_CASE("wrong options are refused") {
  CHECK_THROWS_WITH(formatOf(R"(csv(delimiter = "ab"))"), Contains("one ASCII character"));
  CHECK_THROWS_WITH(formatOf(R"(csv(delimiter = '"'))"), Contains("must differ"));
  CHECK_THROWS_WITH(formatOf(R"(csv(encoding = "klingon"))"), Contains("no encoding"));
}

}  // namespace
}  // namespace graft::core::testing
