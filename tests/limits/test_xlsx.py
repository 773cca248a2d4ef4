"""The limits of workbooks."""

import random
import struct
import zlib

import pytest
from checks import COPY, DATA, DEFINITION, MB, ONE_ROW, ROWS, accepted, refused, value


def written(graft, text, *words, feed=ONE_ROW):
    return graft.mapping(text, feed, *words, to="xlsx")


def test_rows(graft):
    accepted(written(graft, COPY, feed=["a\n", "1\n" * 1_048_575]))
    refused(written(graft, COPY, feed=["a\n", "1\n" * 1_048_576]), DATA, "1,048,576 rows")


def test_columns(graft):
    def columns(count):
        return ROWS + "row for row {\n" + "".join(f"c{n} = 1\n" for n in range(count)) + "}\n"

    accepted(written(graft, columns(16_384)))
    refused(written(graft, columns(16_385)), DEFINITION, "16,384 columns")


def test_characters_in_a_cell(graft):
    accepted(written(graft, value("PadLeft(a, 32767)")))
    refused(written(graft, value("PadLeft(a, 32768)")), DATA, "32,767")


@pytest.mark.parametrize("name, text", [("n" * 32, "31 characters"), ("a:b", "[ ] : * ? /")])
def test_name_of_a_sheet(graft, name, text):
    accepted(written(graft, COPY, "--to", f'xlsx(sheet = "{"n" * 31}")'))
    refused(written(graft, COPY, "--to", f'xlsx(sheet = "{name}")'), DEFINITION, text)


def test_sheets(graft):
    sheets = "".join(f"s{n} list {{ row 0..* {{ a string }} }}\n" for n in range(65_001))
    graft.write("book.structure", f"book {{\n{sheets}}}\n")
    refused(written(graft, "input rows\noutput book\ns0/row for row { a = a }\n"), DEFINITION, "65,000 sheets")


def test_size_of_a_written_sheet(graft):
    # The input would make 30 GB.
    refused(written(graft, value('PadLeft("", 32000, "x")'), feed=["a\n", "1\n" * 1_000_000]), DATA, "4 GB")


def deflated(data):
    """A piece of a deflate stream that stands alone, so that it can be repeated."""
    packer = zlib.compressobj(wbits=-15)
    return packer.compress(data) + packer.flush(zlib.Z_FULL_FLUSH)


def write_zip(path, parts):
    """Each part is a list of texts, with the number of times that each is repeated."""
    body = directory = b""
    for name, pieces in parts.items():
        packed, size, checksum = b"", 0, 0
        for text, times in pieces:
            data = text.encode()
            packed += deflated(data) * times
            size += len(data) * times
            for _ in range(times):
                checksum = zlib.crc32(data, checksum)
        packed += b"\x03\x00"
        facts = struct.pack("<5H3I2H", 20, 0, 8, 0, 33, checksum, len(packed), size, len(name), 0)
        directory += b"PK\1\2\x14\0" + facts + struct.pack("<3H2I", 0, 0, 0, 0, len(body)) + name.encode()
        body += b"PK\3\4" + facts + name.encode() + packed
    end = b"PK\5\6" + struct.pack("<4H2IH", 0, 0, len(parts), len(parts), len(directory), len(body), 0)
    path.write_bytes(body + directory + end)


def row(text):
    return f'<row><c t="inlineStr"><is><t>{text}</t></is></c></row>'


def write_workbook(graft, rows, times):
    kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"

    def relation(kind, target):
        return [(f'<Relationships><Relationship Id="r" Type="{kinds}/{kind}" Target="{target}"/></Relationships>', 1)]

    parts = {
        "_rels/.rels": relation("officeDocument", "xl/workbook.xml"),
        "xl/workbook.xml": [(f'<workbook xmlns:r="{kinds}"><sheets><sheet name="S" r:id="r"/></sheets></workbook>', 1)],
        "xl/_rels/workbook.xml.rels": relation("worksheet", "sheet.xml"),
        "xl/sheet.xml": [("<worksheet><sheetData>" + row("a"), 1), (rows, times), ("</sheetData></worksheet>", 1)],
    }
    write_zip(graft.folder / "in.xlsx", parts)


def test_inflation(graft):
    text = ROWS + "row for row { n = StringLength(a) }\n"
    write_workbook(graft, row("x" * MB), 63)
    accepted(graft.mapping(text, (), "in.xlsx"))
    write_workbook(graft, row("x" * MB), 64)
    refused(graft.mapping(text, (), "in.xlsx"), DATA, "in.xlsx", "200 times")


def test_sheets_that_are_held_whole(graft):
    noise = random.Random(1).randbytes(8000).hex()
    write_workbook(graft, row(noise + "x" * (MB - len(noise))), 2060)
    text = ROWS + "row for . { n = Count(row); m = row[1]/a }\n"
    refused(graft.mapping(text, (), "in.xlsx", megabytes=6144), DATA, "in.xlsx", "2 GB")
