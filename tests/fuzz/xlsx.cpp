// The xlsx reader must not crash. Mutations seldom survive a zip's checksums, so bytes that are no zip are packed into
// one: they are a sheet, then shared strings, then styles, with a NUL between them.
#include <algorithm>
#include <cstdint>

#include "formats/xlsx/zip_writer.h"
#include "table_reading.h"

namespace {

std::string pack(std::string_view parts) {
  const auto take = [&parts] {
    const std::string_view part = parts.substr(0, parts.find('\0'));
    parts.remove_prefix(std::min(part.size() + 1, parts.size()));
    return std::string(part);
  };
  std::string bytes;
  graft::core::StringSink archive(bytes);
  graft::core::ZipWriter zip(archive);
  zip.addPart("xl/workbook.xml", "<workbook><sheets><sheet name='S' r:id='1'/></sheets></workbook>");
  zip.addPart("xl/_rels/workbook.xml.rels", "<r><Relationship Id='1' Type='/worksheet' Target='s.xml'/></r>");
  const std::string sheet = take();
  const bool whole = sheet.contains("sheetData");
  zip.addPart("xl/s.xml", whole ? sheet : "<sheetData><row><c><v>1</v></c>" + sheet + "</row></sheetData>");
  zip.addPart("xl/sharedStrings.xml", "<sst><si><t>a" + take() + "</t></si></sst>");
  zip.addPart("xl/styles.xml", "<s><numFmts><numFmt numFmtId='200' formatCode='" + take() +
                                   "'/></numFmts><cellXfs><xf numFmtId='200'/><xf numFmtId='22'/></cellXfs></s>");
  zip.finish();
  return bytes;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using graft::core::fuzz::TableReader;
  static const TableReader readers[] = {
      {"xlsx", "root any"},
      {R"(xlsx(merged = "fill"))", "workbook { S list { row 0..* { a 0..1 string; column3 0..1 any } } }"},
  };
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  const std::string workbook = bytes.starts_with("PK") ? std::string(bytes) : pack(bytes);
  for (const TableReader& reader : readers) reader.read(workbook, 1 + size % 200);
  readers[0].checkOutline(workbook);
  return 0;
}
