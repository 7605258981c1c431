"""Reads a guest list from CSV or xlsx, as people really save them."""

import csv
import io
import re
import statistics
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from inkpad.errors import FileError
from inkpad.storage import files

SUFFIXES = (".csv", ".tsv", ".xlsx")
MOST_BYTES, MOST_ROWS = 50 * files.MEGABYTE, 20_000
TOP_ROWS = 30  # The header is among the first so many that are not blank.
SEPARATORS = ",;\t|"
_SEPARATOR_HINT = re.compile(r'\A"?sep=(.)"?\r?\n', re.IGNORECASE)
_KEPT_AS_TEXT = re.compile(r'="([^"]*)"')  # How programs stop Excel dropping a leading zero.

Cells = tuple[int, list[str]]  # The row's number, as a spreadsheet shows it.


@dataclass(frozen=True)
class TableRow:
    number: int
    cells: dict[str, str]  # By `column_key`.
    spills: bool  # It has more cells than the header, so they may be in the wrong columns.


@dataclass(frozen=True)
class Table:
    name: str
    columns: tuple[str, ...]
    rows: tuple[TableRow, ...]


def column_key(name: str) -> str:
    """Letter case, spaces and underscores make no difference."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name).casefold()))


def read_table(path: files.PathLike, wanted: Collection[str] = ()) -> Table:
    """The `wanted` column keys help to find the sheet, the separator and the header."""
    content, name = files.read_bytes(path, MOST_BYTES), Path(path).name
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise FileError(f"{name} is an old or locked Excel file; save it as .xlsx or CSV, with no password")
    try:
        if content.startswith(b"PK\x03\x04"):
            from inkpad.workflows.merge.workbooks import sheets

            return _table(name, sheets(content, name, MOST_ROWS + 1), wanted)
        return _table(name, [_split(files.decode(content, name), wanted)], wanted)
    except csv.Error as error:
        raise FileError(f"cannot read {name}: {error}") from None


def _split(text: str, wanted: Collection[str]) -> Iterator[Cells]:
    hint = _SEPARATOR_HINT.match(text)
    text = text[hint.end() :] if hint else text

    def rows(separator: str, more: str = "") -> Iterator[Cells]:
        return enumerate(
            csv.reader(io.StringIO(text + more, newline=""), delimiter=separator, skipinitialspace=True), 1
        )

    def fit(separator: str) -> tuple[int, int, int]:
        top = list(islice(_filled(rows(separator)), TOP_ROWS))
        found, at = _header(top, wanted)
        width = len(top[at][1]) if top else 0
        return found, width, -sum(len(cells) > width for _, cells in top[at:])

    separator = hint[1] if hint else max(SEPARATORS, key=fit)
    yield from rows(separator)
    # An opening quote that is never closed swallows every row after it, so it would swallow one more.
    number, last = max(rows(separator, "\nend"))
    if last != ["end"]:
        raise csv.Error(f'row {number} has a " that is never closed')


def _filled(rows: Iterable[Cells]) -> Iterator[Cells]:
    for number, raw in rows:
        cells = [kept[1] if (kept := _KEPT_AS_TEXT.fullmatch(cell)) else cell.strip() for cell in raw]
        if any(cells):
            yield number, cells


def _header(top: Sequence[Cells], wanted: Collection[str]) -> tuple[int, int]:
    """How many wanted columns it has, and which row it is. A title or a note is narrower than the table."""
    widths = [sum(map(bool, cells)) for _, cells in top]
    scores = [
        (len(set(wanted) & set(map(column_key, cells))), width >= statistics.median_high(widths), -index)
        for index, ((_, cells), width) in enumerate(zip(top, widths, strict=True))
    ]
    found, _, index = max(scores, default=(0, False, 0))
    return found, -index


def _table(name: str, sheets: Iterable[Iterable[Cells]], wanted: Collection[str]) -> Table:
    read = [rows for sheet in sheets if (rows := list(islice(_filled(sheet), MOST_ROWS + TOP_ROWS + 1)))]
    rows = max(read, key=lambda rows: (_header(rows[:TOP_ROWS], wanted)[0], len(rows[0][1]) > 1), default=[])
    at = _header(rows[:TOP_ROWS], wanted)[1]
    if len(rows) < at + 2:
        raise FileError(f"{name} has no rows below a row of column names")
    if len(rows) - at - 1 > MOST_ROWS:
        raise FileError(f"{name} has more than the limit of {MOST_ROWS:,} rows; split it")
    header = rows[at][1]
    keys = [column_key(column) for column in header]
    if twice := [column for column, key in zip(header, keys, strict=True) if key in wanted and keys.count(key) > 1]:
        raise FileError(f"{name} has two columns called {twice[0]!r}; rename one")
    body = (
        TableRow(number, dict(zip(keys, cells, strict=False)), any(cells[len(keys) :]))
        for number, cells in rows[at + 1 :]
        if cells != header
    )
    return Table(name, tuple(filter(column_key, header)), tuple(body))
