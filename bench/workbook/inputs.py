"""One sheet of 500,000 order lines, stored as Excel stores it: shared strings, 17 digits, dates as styled numbers."""

import datetime
import itertools
import zipfile
from xml.sax.saxutils import escape

from shop import SCALE, rows

SCHEMAS = "http://schemas.openxmlformats.org"
MAIN = f'xmlns="{SCHEMAS}/spreadsheetml/2006/main"'
LINKS = f"{SCHEMAS}/officeDocument/2006/relationships"
PARTS = {"worksheet": "worksheets/sheet1.xml", "styles": "styles.xml", "sharedStrings": "sharedStrings.xml"}
COUNT = int(500_000 * SCALE)
strings: dict[str, int] = {}


def cell(column: str, row: int, value: object) -> str:
    if row > 1 and column == "B":
        days = (datetime.date.fromisoformat(str(value)) - datetime.date(1899, 12, 30)).days
        return f'<c r="B{row}" s="1"><v>{days}</v></c>'
    if isinstance(value, int) or (row > 1 and column == "I"):
        return f'<c r="{column}{row}"><v>{float(str(value)):.17g}</v></c>'
    return f'<c r="{column}{row}" t="s"><v>{strings.setdefault(str(value), len(strings))}</v></c>'


def relations(targets: dict[str, str]) -> str:
    links = "".join(f'<Relationship Id="{kind}" Type="{LINKS}/{kind}" Target="{to}"/>' for kind, to in targets.items())
    return f'<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{links}</Relationships>'


def content_types() -> str:
    types = '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    for kind, part in {"sheet.main": "workbook.xml", **PARTS}.items():
        media = f"application/vnd.openxmlformats-officedocument.spreadsheetml.{kind}+xml"
        types += f'<Override PartName="/xl/{part}" ContentType="{media}"/>'
    return f'<Types xmlns="{SCHEMAS}/package/2006/content-types">{types}</Types>'


with zipfile.ZipFile("in.xlsx", "w", zipfile.ZIP_DEFLATED) as book:
    book.writestr("[Content_Types].xml", content_types())
    book.writestr("_rels/.rels", relations({"officeDocument": "xl/workbook.xml"}))
    book.writestr("xl/_rels/workbook.xml.rels", relations(PARTS))
    sheets = '<sheets><sheet name="Lines" sheetId="1" r:id="worksheet"/></sheets>'
    book.writestr("xl/workbook.xml", f'<workbook {MAIN} xmlns:r="{LINKS}">{sheets}</workbook>')
    styles = '<cellXfs count="2"><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs>'
    book.writestr("xl/styles.xml", f"<styleSheet {MAIN}>{styles}</styleSheet>")
    with book.open("xl/" + PARTS["worksheet"], "w") as sheet:
        sheet.write(f'<worksheet {MAIN}><dimension ref="A1:I{COUNT + 1}"/><sheetData>'.encode())
        for number, values in enumerate(itertools.islice(rows(), COUNT + 1), 1):
            cells = "".join(cell(column, number, value) for column, value in zip("ABCDEFGHI", values, strict=True))
            sheet.write(f'<row r="{number}" spans="1:9">{cells}</row>'.encode())
        sheet.write(b"</sheetData></worksheet>")
    items = "".join(f"<si><t>{escape(text)}</t></si>" for text in strings)
    book.writestr("xl/sharedStrings.xml", f"<sst {MAIN}>{items}</sst>")
