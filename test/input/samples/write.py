"""Writes the workbooks and Parquet files in this folder. It needs pyarrow, openpyxl and XlsxWriter."""

from datetime import date, datetime, time, timezone
from decimal import Decimal
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import xlsxwriter

HERE = Path(__file__).parent
WHEN = datetime(2026, 5, 1, 9, 30)


def workbook(name, sheets, **options):
    with xlsxwriter.Workbook(HERE / name, {"default_date_format": "yyyy-mm-dd hh:mm", **options}) as book:
        for title, rows in sheets.items():
            sheet = book.add_worksheet(title)
            if title == "Old":
                sheet.hide()
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)


TICKETS = [
    ["Tickets of May"],
    [],
    ["ID", "Title", "Text", "Timestamp", "URL"],
    [1, "Login", "Token expired\nagain & <again>", WHEN, "https://example.com/1"],
    [2, "결제", "카드 오류", WHEN.date()],
]
workbook(
    "tickets.xlsx",
    {
        "About": [["Made for the tests"]],
        "Old": [["id", "text"], [9, "hidden"]],
        "May": TICKETS,
        "문의": [["번호", "제목", "본문"], [7, "배송", "배송이 너무 늦어요"]],
    },
)
workbook("tickets-1904-inline.xlsx", {"May": TICKETS}, date_1904=True, constant_memory=True)

book = openpyxl.Workbook()
for row in [["id", "text", "timestamp"], [1790000000000000123, "rounded"], [3, "#NAME?"], [4, "a", time(9, 30)], [5, "b", 46143.39], [6, 0.1 + 0.2]]:
    book.active.append(row)
book.save(HERE / "damaged-cells.xlsx")

types = pa.table(
    {
        "id": pa.array([1790000000000000123, 2], pa.int64()),
        "decimal": pa.array([Decimal("12345678901234567890123"), Decimal("-7")], pa.decimal128(38, 0)),
        "text": ["Ferry fares", "카드 오류"],
        "timestamp": pa.array([WHEN.replace(tzinfo=timezone.utc), None], pa.timestamp("us", "UTC")),
        "local": pa.array([WHEN, None], pa.timestamp("ns")),
        "day": [date(2026, 5, 1), None],
        "user": [{"name": "kim"}, None],
        "comments": [[{"body": "one"}, {"body": "two"}], []],
        "long": ["word " * 300, ""],
        "json": pa.array(['{"no": 1790000000000000124}', '{"no": 3}'], pa.json_()),
        "bytes": [b"\xff" * 100, b"plain"],
    }
)
pq.write_table(types, HERE / "types.parquet")

ROWS = range(2500)
pages = pa.table(
    {
        "id": pa.array(ROWS, pa.int32()),
        "text": [None if n % 7 == 0 else f"t{n % 50}" for n in ROWS],
        "parts": [[f"p{k}" for k in range(n % 4)] for n in ROWS],
        "title": ["" for _ in ROWS],
    }
)
for codec, version in [("snappy", "1.0"), ("gzip", "2.0"), ("zstd", "1.0"), ("brotli", "2.0"), ("lz4", "1.0")]:
    pq.write_table(
        pages,
        HERE / f"pages-{codec}.parquet",
        compression=codec,
        data_page_version=version,
        data_page_size=200,
        write_batch_size=300,
        row_group_size=2200,
        use_dictionary=["text", "title", "parts.list.element"],
        column_encoding={"id": "DELTA_BINARY_PACKED"},
        write_statistics=False,
    )
