"""Reads a guest list, as people really save them: CSV, a workbook, or contacts."""

import csv
import io
import re
import statistics
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, zip_longest
from pathlib import Path

from inkpad.errors import FileError, SettingError
from inkpad.storage.files import PathLike
from inkpad.userfiles import kinds
from inkpad.userfiles.encodings import decode
from inkpad.userfiles.sheets import MOST_ROWS, TOP_ROWS, Sheet, SheetRow, filled

SEPARATORS = ",;\t|"
_SEPARATOR_HINT = re.compile(r'\A"?sep=(.)"?\r?\n', re.IGNORECASE)
_UNSEEN = "".join(map(chr, [*range(0x200B, 0x2010), *range(0x202A, 0x202F), *range(0x2060, 0x206A), 0xFEFF]))
_KEPT_AS_TEXT = re.compile(r'="([^"]*)"')  # How programs stop Excel dropping a leading zero.


@dataclass(frozen=True)
class TableRow:
    number: int
    cells: dict[str, str]  # By `column_key`.
    surplus: int = 0  # How many more cells it has than it should, or fewer. They may then be in the wrong columns.
    doubts: dict[str, str] = field(default_factory=dict)  # By `column_key`.

    def cell(self, key: str) -> str:
        return self.cells.get(key, "")


@dataclass(frozen=True)
class Table:
    name: str
    columns: tuple[str, ...]
    rows: tuple[TableRow, ...]
    hidden: tuple[TableRow, ...] = ()  # Rows that the sheet does not show.
    above: tuple[TableRow, ...] = ()  # Whole rows before the header, as when it was sorted in with them.
    sheet: str = ""
    other_sheets: tuple[str, ...] = ()  # Those that show anything, unless the sheet was named.


def column_key(name: str) -> str:
    """Letter case, spaces and underscores make no difference."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name).casefold()))


def read_table(
    path: PathLike, wanted: Collection[str] = (), *, encoding: str | None = None, sheet: str | None = None
) -> Table:
    """The `wanted` column keys help to find the sheet, the separator and the header."""
    content, name = kinds.read_file(path), Path(path).name
    try:
        sheets = [own for own in _sheets(content, name, wanted, encoding) if own.rows]
    except csv.Error as error:
        raise FileError(f"cannot read {name}: {error}") from None
    choice = shown = [own for own in sheets if not own.hidden]
    if sheet is not None and not (choice := [own for own in sheets if own.name.casefold() == sheet.casefold()]):
        raise SettingError(f"{name} has no sheet {sheet!r}; it has {[own.name for own in shown if own.name]}")
    best = max(choice, key=lambda own: (_header(own.rows, wanted)[0], len(own.rows) > 1), default=Sheet("", []))
    return _table(name, best, wanted, tuple(own.name for own in shown if own is not best and sheet is None))


def is_list(path: PathLike) -> bool:
    """Whether a file that could be meant for anything is a guest list."""
    content, suffix = kinds.glance(path), Path(path).suffix.lower()
    if (kind := kinds.kind_of(content)) is not kinds.PLAIN:
        return kind.use == "a guest list"
    top = content[: kinds.START_BYTES].replace(b"\0", b"").decode("latin-1").splitlines()
    top = top[: min(TOP_ROWS, len(top) - (len(content) == kinds.START_BYTES))]  # The glance may have cut a row short.
    if suffix in kinds.LIST_SUFFIXES or len(top) < 3:
        return suffix in kinds.LIST_SUFFIXES
    # Prose has a space or a line's end after its commas.
    return any(
        re.search(rf"\S{re.escape(mark)}\S", top[0]) and len({len(row) for row in csv.reader(top, delimiter=mark)}) == 1
        for mark in SEPARATORS
    )


def _sheets(content: bytes, name: str, wanted: Collection[str], encoding: str | None) -> list[Sheet]:
    from inkpad.userfiles import contacts, opendocument, workbooks

    if (kind := kinds.kind_of(content)) is kinds.PLAIN:
        return [Sheet("", filled(_split(decode(content, name, encoding), wanted)))]
    with kinds.parsing(name, kind):
        if kind is kinds.VCARD:
            return [contacts.contact_sheet(decode(content, name, encoding))]
        if kind is kinds.ODS:
            return opendocument.OpenDocument(content).sheets()
        if kind in (kinds.XLSX, kinds.XLS):
            return workbooks.xlsx_sheets(content) if kind is kinds.XLSX else workbooks.xls_sheets(content)
    raise kinds.refusal(content, name, "a guest list")


def _split(text: str, wanted: Collection[str]) -> Iterator[SheetRow]:
    hint = _SEPARATOR_HINT.match(text)
    text = text[hint.end() :] if hint else text

    def rows(separator: str, more: str = "", trim: bool = True) -> Iterator[SheetRow]:
        lines = csv.reader(io.StringIO(text + more, newline=""), delimiter=separator, skipinitialspace=trim)
        return (SheetRow(number, cells) for number, cells in enumerate(lines, 1))

    def fit(separator: str) -> tuple[int, ...]:
        top = list(islice((row for row in rows(separator) if any(row.cells)), TOP_ROWS))
        found, at = _header(top, wanted)
        width = len(top[at].cells) if top else 0
        # Commas within cells also split rows, but seldom all of them, and a space follows them.
        split, has_body = sum(len(row.cells) > 1 for row in top) * (width > 1), at + 1 < len(top)
        is_prose = bool(re.search(rf"{re.escape(separator)} \w", text[: kinds.START_BYTES]))
        return found, split, has_body, not is_prose, width, -sum(len(row.cells) > width for row in top[at:])

    separator = hint[1] if hint else max(SEPARATORS, key=fit)
    for row, raw in zip_longest(rows(separator), rows(separator, trim=False)):
        if row:
            yield replace(row, spaced=bool(raw and any(re.match(r" \w", cell) for cell in raw.cells[1:])))
    # An opening quote that is never closed swallows every row after it, so it would swallow one more.
    last = max(rows(separator, "\nend"), key=lambda row: row.number)
    if last.cells != ["end"]:
        raise csv.Error(f'row {last.number} has a " that is never closed')


def _header(rows: Sequence[SheetRow], wanted: Collection[str]) -> tuple[int, int]:
    """How many wanted columns it has, and which row it is. A title or a note is narrower than the table."""
    widths = [sum(map(bool, row.cells)) for row in rows[:TOP_ROWS]]
    scores = [
        (len(set(wanted) & set(map(column_key, row.cells))), width >= statistics.median_high(widths), -index)
        for index, (row, width) in enumerate(zip(rows, widths, strict=False))
    ]
    found, _, index = max(scores, default=(0, False, 0))
    return found, -index


def _clean(cell: str) -> str:
    """Without the unseen marks at its ends, so that a cell that looks empty is."""
    return kept[1] if (kept := _KEPT_AS_TEXT.fullmatch(cell)) else cell.strip().strip(_UNSEEN).strip()


def _table(name: str, sheet: Sheet, wanted: Collection[str], others: tuple[str, ...]) -> Table:
    at = _header(sheet.rows, wanted)[1]
    header = [_clean(cell) for row in sheet.rows[at : at + 1] for cell in row.cells]
    body = [row for row in sheet.rows[at + 1 :] if list(map(_clean, row.cells)) != header]
    if all(row.hidden for row in body):
        raise FileError(f"{name} shows no rows below a row of column names")
    if len(body) > MOST_ROWS:
        raise FileError(f"{name} has more than the limit of {MOST_ROWS:,} rows; split it")
    keys = [column_key(column) for column in header]
    if twice := [column for column, key in zip(header, keys, strict=True) if key in wanted and keys.count(key) > 1]:
        raise FileError(f"{name} has two columns called {twice[0]!r}; rename one")
    surpluses = _surpluses(body, len(keys))

    def read(row: SheetRow) -> TableRow:
        cells = dict(zip(keys, map(_clean, row.cells), strict=False))
        doubts = {keys[column]: doubt for column, doubt in row.doubts.items() if column < len(keys)}
        return TableRow(row.number, cells, surpluses.get(row.number, 0), doubts)

    shown, hidden = (tuple(read(row) for row in body if row.hidden == own) for own in (False, True))
    above = tuple(read(row) for row in sheet.rows[:at] if _count(row.cells) >= max(2, min(3, _count(header))))
    return Table(name, tuple(filter(column_key, header)), shown, hidden, above, sheet.name, others)


def _count(cells: Sequence[str]) -> int:
    return sum(map(bool, map(str.strip, cells)))


def _surpluses(rows: Sequence[SheetRow], columns: int) -> dict[int, int]:
    """By row. Some programs end every row with a separator, and some leave off the empty cells at its end."""
    [(usual, times)] = Counter(len(row.cells) for row in rows).most_common(1)
    width = usual if usual > columns and times > max(1, len(rows) / 2) else columns
    padded = any(len(row.cells) == width and not row.cells[columns - 1].strip() for row in rows)
    spaces_are_rare = sum(row.spaced for row in rows) <= max(1, len(rows) / 10)
    usual_count = statistics.median_low(_count(row.cells) for row in rows)

    def surplus(row: SheetRow) -> int:
        if beyond := _count(row.cells[columns:]):
            return beyond
        if padded and (len(row.cells) < columns or (len(row.cells) > width and row.cells[columns - 1].strip())):
            return len(row.cells) - (width if len(row.cells) > width else columns)
        # "Flat 2, 9 Mill Lane" without quotes, in a row that had an empty cell to spare.
        return int(row.spaced and spaces_are_rare and _count(row.cells) > usual_count)

    return {row.number: surplus(row) for row in rows}
