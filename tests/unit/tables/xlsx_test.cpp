#include <catch2/catch.hpp>
#include <random>

#include "formats/xlsx/zip_writer.h"
#include "tables/tables.h"
#include "values/convert.h"

namespace graft::core::testing {
namespace {

using Catch::Contains;

struct Sheet {
  std::string name;
  std::string rows;
  std::string after;
};

struct Book {
  std::vector<Sheet> sheets;
  std::string strings;
  std::string format = "General";  // of style 1
  bool epoch1904 = false;
};

std::string pack(const Book& book) {
  std::string archive;
  StringSink file(archive);
  ZipWriter zip(file);
  std::string list;
  std::string links;
  for (std::size_t i = 0; i < book.sheets.size(); ++i) {
    const Sheet& sheet = book.sheets[i];
    const std::string id = std::to_string(i);
    list.append("<sheet name='").append(sheet.name).append("' r:id='").append(id).append("'/>");
    links.append("<Relationship Id='").append(id).append("' Type='x/worksheet' Target='s").append(id).append(".xml'/>");
    zip.addPart("xl/s" + id + ".xml",
                "<worksheet><sheetData>" + sheet.rows + "</sheetData>" + sheet.after + "</worksheet>");
  }
  zip.addPart("xl/workbook.xml", std::string("<workbook><workbookPr date1904='") + (book.epoch1904 ? "1" : "0") +
                                     "'/><sheets>" + list + "</sheets></workbook>");
  zip.addPart("xl/_rels/workbook.xml.rels", "<Relationships>" + links + "</Relationships>");
  zip.addPart("xl/sharedStrings.xml", "<sst>" + book.strings + "</sst>");
  zip.addPart("xl/styles.xml",
              "<styleSheet><numFmts><numFmt numFmtId='200' formatCode='" + book.format +
                  "'/></numFmts><cellXfs><xf numFmtId='0'/><xf numFmtId='200'/></cellXfs></styleSheet>");
  zip.finish();
  return archive;
}

// A row with no references. An empty text is an empty cell.
std::string row(const std::vector<std::string>& texts) {
  std::string xml = "<row>";
  for (const std::string& text : texts)
    xml += text.empty() ? "<c/>" : "<c t='inlineStr'><is><t>" + text + "</t></is></c>";
  return xml + "</row>";
}

std::string read(const Book& book, const std::string& structure = "root any", const std::string& format = "xlsx") {
  std::string whole = readTable({.format = format, .structure = structure}, pack(book));
  CHECK(readTable({.format = format, .structure = structure, .batchBytes = 1}, pack(book)) == whole);
  return whole;
}

std::string readCell(const std::string& cell, Book book = {}) {
  book.sheets = {{"S", row({"v"}) + "<row>" + cell + "</row>"}};
  const std::string line = read(book);
  return line.starts_with("v=") ? line.substr(2, line.size() - 3) : line;
}

std::string readNumber(const std::string& stored, const std::string& format, bool epoch1904 = false) {
  return readCell("<c s='1'><v>" + stored + "</v></c>", {.format = format, .epoch1904 = epoch1904});
}

TEST_CASE("cells of each type") {
  const Book strings{.strings =
                         "<si/><si><r><t>a</t></r><r><rPr/><t> </t></r><r><t>b&amp;</t></r><rPh><t>no</t></rPh></si>"};
  CHECK(readCell("<c t='s'><v>1</v></c>", strings) == "a b&");
  CHECK(readCell("<c t='inlineStr'><is><t>a_x000D__x005F_x0041__xD83D__xDE00_</t></is></c>") == "a\r_x0041_😀");
  CHECK(readCell("<x:c t='str'><x:f>A1</x:f><x:v>a<![CDATA[<row></sheetData>]]></x:v></x:c>") == "a<row></sheetData>");
  CHECK(readCell("<c t='inlineStr'><v>1.0</v><is><t>1.</t></is></c>") == "1.");
  CHECK(readCell("<c t='b'><v>0</v></c>") == "%false");
  CHECK(readCell("<c t='d'><v>2024-02-29T10:00:00</v></c>") == "~2024-02-29T10:00:00");
  CHECK(readCell("<c><f>1+1</f><v>2</v></c>") == "#2");
  CHECK_THAT(readCell("<c><f>1+1</f><v/></c>"), Contains("!the cell has a formula that was never calculated"));
  CHECK_THAT(readCell("<c t='e'><v>#DIV/0!</v></c>"), Contains("!the cell holds the error #DIV/0!"));
  CHECK_THAT(readCell("<c t='s'><v>2</v></c>", strings), Contains("a string that is not there"));
}

TEST_CASE("numbers are spelled the shortest way") {
  CHECK(readNumber("0.10000000000000001", "General") == "#0.1");
  CHECK(readNumber("1.5E-3", "0.00E+00") == "#0.0015");
  CHECK(readNumber("12.0", R"(0.0 "days")") == "#12");
  CHECK(readNumber("-7", R"([Red]#,##0\d)") == "#-7");
  CHECK(readNumber("9007199254740993", "0") == "#9007199254740993");
}

TEST_CASE("dates follow the format and the epoch") {
  CHECK(readNumber("45292", "d-mmm-yy") == "~2024-01-01");
  CHECK(readNumber("43830", "mmm", true) == "~2024-01-01");
  CHECK(readNumber("45292.5", "dd.mm.yyyy") == "~2024-01-01T12:00:00");
  CHECK(readNumber("45292", "[$-409]d/m/y h:mm") == "~2024-01-01T00:00:00");
  CHECK(readNumber("45292.999999", "d/m/y h:mm:ss") == "~2024-01-02T00:00:00");
  CHECK(readNumber("0.479166666664", "h:mm AM/PM") == "~11:30:00");
  CHECK(readNumber("0.000014467592592", "mm:ss.00") == "~00:00:01.25");
  CHECK(readNumber("1.5", "[h]:mm") == "36:00:00");
  CHECK(readNumber("59", "yyyy-mm-dd") == "~1900-02-28");
  CHECK(readNumber("60", "yyyy-mm-dd") == "1900-02-29");
  CHECK(readNumber("61", "yyyy-mm-dd") == "~1900-03-01");
  CHECK(readNumber("-1", "yyyy-mm-dd") == "#-1");
}

TEST_CASE("cells are placed by reference, below titles") {
  const std::string rows =
      row({"Stock"}) + row({}) + row({"", "a", "b"}) +
      "<row r='7'><c r='C7'><v>1</v></c></row><!-- <row> --><row><c r='B8'><v>2</v></c><c r='E8'><v>3</v></c></row>";
  for (const std::size_t batchBytes : {1, 1000}) {
    CHECK(readTable({.format = "xlsx", .batchBytes = batchBytes, .places = true}, pack({{{"S", rows}}})) ==
          "a=_@7:2 b=#1@7:3\na=#2@8:2 b=_@8:3 column5=#3@8:5\n");
  }
  const std::string type = " any(nullable = true) ";
  CHECK(outlineOf("xlsx", {pack({{{"S", rows}}})}) ==
        "rows list { row 0..* { a" + type + "b" + type + "column5" + type + "} }");
  CHECK(read({{{"S", rows}}}, rowsOf("b string; column5 string")) == "b=#1\ncolumn5=#3\n?a\n");
  CHECK_THAT(read({{{"S", rows}}}, rowsOf("a string; c string")), Contains("in:S!A3: there is no column `c`"));
}

TEST_CASE("sheets are chosen by name, by pattern or by their columns") {
  const Book book{{{"Notes", row({"text"}) + row({"hello"})},
                   {"Sales 1", row({"a", "b"}) + row({"1", "2"}) + row({"3", "4"})},
                   {"Empty", ""},
                   {"Sales 2", row({"b", "a"}) + row({"6", "5"})}}};
  const std::string sales = rowsOf("a string; b string");
  CHECK(read(book, sales, R"(xlsx(sheet = "sales*"))") == "a=1 b=2\na=3 b=4\na=5 b=6\n");
  CHECK_THAT(read(book, sales), Catch::StartsWith("a=1 b=2\na=3 b=4\nwarning: in: only the sheet \"Sales 1\""));
  CHECK(read(book) == "[Notes]\ntext=hello\n[Sales 1]\na=1 b=2\na=3 b=4\n[Sales 2]\nb=6 a=5\n");
  CHECK(
      read(
          book,
          "workbook { notes list { row 0..* { text string } }; `Sales 2` list { row 0..* { a string; b string } } }") ==
      "[notes]\ntext=hello\n[Sales 2]\na=5 b=6\n?Sales 1\n");
  CHECK(read(book, "workbook { * 0..* list { row 0..* { a 0..1 string; * 0..* string } } }") ==
        "[Notes]\ntext=hello\n[Sales 1]\na=1 b=2\na=3 b=4\n[Sales 2]\na=5 b=6\n");
  CHECK_THAT(read(book, sales, R"(xlsx(sheet = "Costs"))"),
             Contains("there is no sheet \"Costs\"") && Contains("\"Sales 2\""));
  CHECK_THAT(outlineOf("xlsx", {pack(book)}),
             Catch::StartsWith("workbook { Notes list { row 0..* { text any") && !Contains("Empty"));
}

TEST_CASE("merged cells hold their value once, or everywhere") {
  const Book book{{{"S", row({"a", "b", "c"}) + row({"x", "", "1"}) + row({"", "", "2"}) + row({"", "", "3"}),
                    "<mergeCells><mergeCell ref='A2:B3'/></mergeCells>"}}};
  const std::string once = "a=x b=_ c=1\na=_ b=_ c=2\na=_ b=_ c=3\n";
  CHECK_THAT(read(book), Catch::StartsWith(once + "warning: in:S!A2: the cells from here to B3 are merged"));
  CHECK(read(book, "root any", R"(xlsx(merged = "once"))") == once);
  CHECK(read(book, "root any", R"(xlsx(merged = "fill"))") == "a=x b=x c=1\na=x b=x c=2\na=_ b=_ c=3\n");
}

TEST_CASE("what is no workbook is named") {
  const auto refusal = [](const std::string& bytes) { return readTable({.format = "xlsx"}, bytes); };
  const std::string compound = "\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1";
  std::string encrypted = compound;
  for (const char letter : std::string_view("EncryptedPackage")) encrypted.append({letter, '\0'});
  const std::string whole = pack({{{"S", row({"a"})}}});
  CHECK_THAT(refusal(compound), Contains("an .xls workbook"));
  CHECK_THAT(refusal(encrypted), Contains("encrypted"));
  CHECK_THAT(refusal("a,b\n"), Contains("not an xlsx workbook"));
  CHECK_THAT(refusal(""), Contains("empty"));
  CHECK_THAT(refusal(whole.substr(0, whole.size() / 2)), Contains("cut short"));
  CHECK_THAT(refusal(pack({{{"S", "<row><c></row>"}}})), Contains("damaged"));
  CHECK_THAT(refusal(pack({{{"S", std::string(70 << 20, ' ')}}})), Contains("would inflate"));
}

TEST_CASE("written cells keep their type, or become text where Excel would change them") {
  const auto roundTrip = [](const Value& value) {
    const std::string bytes =
        writeTable("xlsx", "rows list { v 0..* any }", [&](Events& events) { events.leaf("v", value); });
    return bytes.starts_with("error") ? bytes : readTable({.format = "xlsx"}, bytes);
  };
  CHECK(roundTrip(Value::ofText("=1+1")) == "v==1+1\n");
  CHECK(roundTrip(Value::ofBoolean(true)) == "v=%true\n");
  CHECK(roundTrip(Value::ofInteger(999'999'999'999'999)) == "v=#999999999999999\n");
  CHECK(roundTrip(Value::ofInteger(1'000'000'000'000'001)) == "v=1000000000000001\n");
  CHECK(roundTrip(parseValue("1.50000000000000000000", Type::Decimal)) == "v=#1.5\n");
  CHECK(roundTrip(Value::ofDouble(0.1 + 0.2)) == "v=#0.30000000000000004\n");
  CHECK(roundTrip(parseValue("1999-12-31", Type::Date)) == "v=~1999-12-31\n");
  CHECK(roundTrip(parseValue("1899-12-31", Type::Date)) == "v=1899-12-31\n");
  CHECK(roundTrip(parseValue("23:59:59", Type::Time)) == "v=~23:59:59\n");
  CHECK(roundTrip(parseValue("2024-05-06T07:08:09.123", Type::DateTime)) == "v=~2024-05-06T07:08:09.123\n");
  CHECK(roundTrip(parseValue("2024-05-06T07:08:09+02:00", Type::DateTime)) == "v=2024-05-06T07:08:09+02:00\n");
  CHECK_THAT(roundTrip(Value::ofText(std::string(32'768, 'x'))), Contains("holds 32,767"));
}

TEST_CASE("any text is read back from a written workbook") {
  std::mt19937 random(6);
  const std::vector<std::string> pieces = {"a", "😀",   "<",    "&",      "\"", "\n",           "\r",
                                           " ", "\x01", "\x1E", "_x0041", "_",  "\xEF\xBF\xBF", "</row>"};
  std::string expected;
  const std::string bytes = writeTable("xlsx", rowsOf("n int32; v string"), [&](Events& events) {
    for (int number = 0; number < 10'000; ++number) {
      std::string text;
      for (std::size_t count = 1 + random() % 5; count > 0; --count) text += pieces[random() % pieces.size()];
      events.open("row").leaf("n", Value::ofInteger(number)).leaf("v", text).close();
      expected.append("n=#").append(std::to_string(number)).append(" v=").append(text) += '\n';
    }
  });
  CHECK((readTable({.format = "xlsx", .batchBytes = 3000}, bytes) == expected));
}

TEST_CASE("the children of a root become sheets, also those with no rows") {
  const std::string bytes =
      writeTable("xlsx", "r { a 0..* { x string }; none 0..* { y string }; sum { z string } }", [](Events& events) {
        events.open("sum").leaf("z", "3").close().open("a").leaf("x", "1").close().open("a").leaf("x", "2").close();
      });
  CHECK(readTable({.format = "xlsx"}, bytes) == "[a]\nx=1\nx=2\n[none]\n[sum]\nz=3\n");
  CHECK_THAT(writeTable(R"(xlsx(sheet = "a/b"))", rowsOf("x string"), [](Events&) {}), Contains("cannot be a sheet"));
  CHECK_THAT(writeTable("xlsx", "r { a 0..* string; A 0..* string }", [](Events&) {}), Contains("more than case"));
}

}  // namespace
}  // namespace graft::core::testing
