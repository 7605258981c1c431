"""An Excel workbook's cells, as text that says what the spreadsheet shows. Formulas are never run."""

import datetime
import io
import re
import warnings
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from xlfmt import format_value

from inkpad.userfiles.sheets import MOST_COLUMNS, STRUCK, Sheet, SheetRow, filled

# Excel shows these in the reader's own order, and 1/2 means one day to the sender and may mean another to the guest.
LOCAL_DATES = {"mm-dd-yy": "d mmmm yyyy", "m/d/yy": "d mmmm yyyy", "m/d/yy h:mm": "d mmmm yyyy h:mm"}
SYSTEM_LONG_DATE = re.compile(r"\[\$-(F800|x-sysdate)\].*", re.IGNORECASE)
FOREIGN_NAMES = re.compile(r"\[\$-(?![0-9a-f]*09\]|en\b|f[48]00|x-)[^\]]+\].*(mmm|ddd)", re.IGNORECASE)
LONGEST_GAP = 400_000  # Blank cells. Formatting alone can stretch a sheet to a million rows.


class _Cell(NamedTuple):
    value: Any
    mask: str = "General"
    struck: bool = False


def xlsx_sheets(content: bytes) -> list[Sheet]:
    """The one that was left open comes first."""
    import openpyxl

    with warnings.catch_warnings(action="ignore"):  # Of features that it drops, which a list does not need.
        book = openpyxl.load_workbook(io.BytesIO(content), data_only=True, keep_links=False)
    sheets = sorted(book.worksheets, key=lambda sheet: sheet is not book.active)
    return [Sheet(sheet.title, filled(_xlsx_rows(sheet)), sheet.sheet_state != "visible") for sheet in sheets]


def _xlsx_rows(sheet: Any) -> Iterator[SheetRow]:
    merged = _merged((own.min_row, own.max_row, own.min_col) for own in sheet.merged_cells.ranges)
    hidden, gap = {number for number, row in sheet.row_dimensions.items() if row.hidden or row.height == 0}, 0
    for number, row in enumerate(sheet.iter_rows(max_col=min(sheet.max_column, MOST_COLUMNS)), 1):
        own = (sheet.cell(merged[at], at[1]) if (at := (number, cell.column)) in merged else cell for cell in row)
        cells = [_Cell(None) if c.value is None else _Cell(c.value, c.number_format, bool(c.font.strike)) for c in own]
        gap = gap + len(cells) if all(cell.value is None for cell in cells) else 0
        if gap > LONGEST_GAP:
            return
        yield _row(number, cells, number in hidden)


def xls_sheets(content: bytes) -> list[Sheet]:
    import xlrd

    book = xlrd.open_workbook(file_contents=content, formatting_info=True, logfile=io.StringIO())
    sheets = sorted(book.sheets(), key=lambda sheet: not sheet.sheet_visible)
    return [Sheet(sheet.name, filled(_xls_rows(book, sheet)), bool(sheet.visibility)) for sheet in sheets]


def _xls_rows(book: Any, sheet: Any) -> Iterator[SheetRow]:
    import xlrd

    def read(row: int, column: int) -> _Cell:
        cell = sheet.cell(merged.get((row, column), row), column)
        style, value = book.xf_list[cell.xf_index], cell.value
        if cell.ctype == xlrd.XL_CELL_DATE and book.datemode:
            value = xlrd.xldate_as_datetime(value, book.datemode)
        elif cell.ctype in (xlrd.XL_CELL_ERROR, xlrd.XL_CELL_BOOLEAN):
            value = xlrd.error_text_from_code[value] if cell.ctype == xlrd.XL_CELL_ERROR else bool(value)
        mask = book.format_map[style.format_key].format_str or "General"
        return _Cell(value, mask, bool(book.font_list[style.font_index].struck_out))

    merged = _merged((top, below - 1, left) for top, below, left, _ in sheet.merged_cells)
    for row in range(sheet.nrows):
        hidden = row in sheet.rowinfo_map and bool(sheet.rowinfo_map[row].hidden)
        yield _row(row + 1, [read(row, column) for column in range(min(sheet.ncols, MOST_COLUMNS))], hidden)


def _merged(spans: Iterable[tuple[int, int, int]]) -> dict[tuple[int, int], int]:
    """A cell merged down its column belongs to every row that it covers. By row and column: the row that holds it."""
    return {(row, column): top for top, bottom, column in spans for row in range(top + 1, bottom + 1)}


def _row(number: int, cells: list[_Cell], hidden: bool) -> SheetRow:
    doubts = {
        column: STRUCK if cell.struck else "is a date that Excel would show in another language"
        for column, cell in enumerate(cells)
        if cell.value and (cell.struck or (not isinstance(cell.value, str) and FOREIGN_NAMES.match(cell.mask)))
    }
    return SheetRow(number, [_text(cell.value, cell.mask) for cell in cells], hidden, doubts)


def _text(value: Any, mask: str) -> str:
    if value is None or value == "":
        return ""
    mask = SYSTEM_LONG_DATE.sub("dddd, mmmm d, yyyy", LOCAL_DATES.get(mask.lower(), mask))
    if isinstance(value, int | float) and mask.lower() == "general" and abs(value) > 1e10:
        mask = "0"  # A phone number must not become 4.48E+11.
    value = value / datetime.timedelta(days=1) if isinstance(value, datetime.timedelta) else value
    return format_value(value, mask).replace("_x000D_", "")
