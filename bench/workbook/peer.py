import csv
from collections.abc import Iterator
from typing import Any

from python_calamine import CalamineWorkbook

rows: Iterator[list[Any]] = CalamineWorkbook.from_path("in.xlsx").get_sheet_by_index(0).iter_rows()
with open("out.csv", "w", encoding="utf-8", newline="") as out:
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(next(rows))
    # Every number comes as a float, which would be written as 1.0.
    writer.writerows(
        (int(number), date, customer, int(state), int(line), sku, name, int(quantity), price)
        for number, date, customer, state, line, sku, name, quantity, price in rows
    )
