"""Cells that can be written, but that a careful person would query. A row is judged beside the rest of its list."""

import re
from collections.abc import Callable, Iterator
from functools import cache

from inkpad.userfiles.encodings import garbled
from inkpad.userfiles.tables import Table, TableRow, column_key
from inkpad.workflows.merge import fields
from inkpad.workflows.merge.plans import Plan

RARE = 0.2  # A share of the other rows. What so few of them have is out of place; more would query more.
LEAST_ROWS = 4  # Fewer than this show no pattern.
LONGEST_QUOTE = 50

# What a column is, by its `column_key`.
NAME = re.compile(r".*name|.*nom|nombre|nome|naam|guests?|recipient|addressee|salutation|first|last|who|to")
STREET = re.compile(r".*(street|strasse|road)(address)?1?|.*addr(ess)?(line)?1?|.*formatted|adresse|rue")
TOWN = re.compile(r".*(town|city)|suburb|ort|ville")
POSTCODE = re.compile(r".*(zip|postal|post)(code)?|plz")
_OFTEN_EMPTY = re.compile(
    r".*(flat|apt|apartment|unit|suite|floor|building|house(name)?|extended|box|careof|company|organi[sz]ation|county"
    r"|country|region|locality|village|district|title|middle|suffix|partner|spouse).*|co|.*(line|street|addr(ess)?)[2-4]"
)

_STAND_IN = re.compile(r"(?i:tb[acd]|n/a|unknown|undefined|xxx+|[?*_-]+|\(?blank\)?|totals?)|NULL|null|None|NaN|nan")
_ROUNDED = re.compile(r"\d[.,]\d+E\+\d+")
_MARKUP = re.compile(r"</?[a-z]+ ?/?>|&(amp|nbsp|quot|apos|[a-zA-Z](acute|uml|grave)|#\w+);|\*\*\w")
_LOST_LETTER = re.compile(r"\?[^\W\d]")  # Excel saves a letter that its code page lacks as "?".
_REMARK = re.compile(r"(?i)\b(deceased|died|passed away|moved|do not|don.t|check|maybe|tb[cd]|plus one)\b|\+ ?\d|[?@]")
_NO_CARD = re.compile(r"(?i)\W*(deceased|died|passed away|RIP$|(do not|don.t) (send|mail|post)|no card)")
_HEADING = re.compile(r"(?i).*:|.*\b(totals?|guests|side|notes?|updated)\b.*")
_A_STREET = re.compile(r"(?i)\d+\w? .*\b(st|street|rd|road|lane|ln|ave|avenue|drive|close|way|court|place)\b\.?")


class Doubter:
    def __init__(self, plan: Plan, table: Table) -> None:
        self.rows, self.used = table.rows, plan.columns
        self.titles = {column_key(column): column for column in table.columns}
        self.in_address = fields.fields(plan.addresses)
        self.may_be_empty = fields.optional_fields("\n".join(plan.addresses))
        self.count = cache(self._count)

    def doubts(self, row: TableRow) -> Iterator[str]:
        """A shifted row gets no other doubt, since they would all follow from that."""
        if shifted := self._shift(row):
            yield shifted
            return
        for key in self.used:
            if not (cell := row.cell(key)):
                yield from [f"{self.titles[key]!r} is empty"] * self._is_missed(key)
            elif doubt := row.doubts.get(key) or self._about(key, cell):
                yield f"{self._quoted(row, key)}, and {doubt}"
        filled = [key for key in self.titles if row.cell(key)]
        yield from (self._quoted(row, key) for key in filled if key not in self.used and _NO_CARD.match(row.cell(key)))
        if len(filled) == 1 < len(self.titles) and _HEADING.fullmatch(row.cell(filled[0])):
            yield "it may be a heading or a note, and not a guest"

    def _quoted(self, row: TableRow, key: str) -> str:
        return f"{self.titles[key]!r} says {' '.join(row.cell(key).split())[:LONGEST_QUOTE]!r}"

    def _count(self, key: str, test: Callable[[str], object]) -> int:
        return sum(bool(cell and test(cell)) for cell in (row.cell(key) for row in self.rows))

    def _is_rare(self, key: str, test: Callable[[str], object]) -> bool:
        """Whether few of the column's other filled cells pass a test that this one does."""
        filled = self.count(key, bool)
        return filled >= LEAST_ROWS and self.count(key, test) - 1 <= RARE * (filled - 1)

    def _shift(self, row: TableRow) -> str:
        if row.surplus > 0:
            return "it has more cells than it should; put quotes round any cell that holds a comma"
        if row.surplus < 0:
            return "it has fewer cells than the other rows, so some may be in the wrong column"
        odd = [key for key in self.used if TOWN.fullmatch(key) and _A_STREET.fullmatch(row.cell(key))]
        # A house may have a name, and a town a number, but seldom both: then the number has moved.
        written = filter(is_personal, self.used)
        gained = [key for key in written if _has_digit(row.cell(key)) and self._is_rare(key, _has_digit)]
        addressing = filter(_is_address, self.titles)
        if lost := [key for key in addressing if _no_digit(row.cell(key)) and self._is_rare(key, _no_digit)]:
            odd += gained + [key for key in lost if key in self.used and POSTCODE.fullmatch(key)]
        return f"its cells may be in the wrong columns: {self._quoted(row, odd[0])}" if odd else ""

    def _is_missed(self, key: str) -> bool:
        """Of an empty cell in an address, where lines close up."""
        if key not in self.in_address or key in self.may_be_empty or _OFTEN_EMPTY.fullmatch(key):
            return False
        return _is_address(key) or self.count(key, bool) >= (1 - RARE) * (len(self.rows) - 1) > 0

    def _about(self, key: str, cell: str) -> str:
        is_name = bool(NAME.fullmatch(key))
        if found := garbled(cell):
            return "looks garbled" + (f"; should {found[0]!r} be {found[1]!r}?" if found[1] else "")
        if _LOST_LETTER.search(cell) and not re.search(r"://|[.!?] \w", cell):
            return "may have lost a letter when the list was saved"
        if _STAND_IN.fullmatch(cell) or (is_name and re.fullmatch(r"[^A-Za-z\x80-\U0010ffff]+", cell)):
            return "may only stand in for the real thing"
        if _MARKUP.search(cell) or (is_name and "\n" in cell):
            return "has markup or a line break in it"
        if _ROUNDED.fullmatch(cell):
            return "has been rounded by the spreadsheet"
        if (is_name and _REMARK.search(cell)) or (key in self.in_address and "?" in cell):
            return "may hold a remark, or have lost a letter"
        if is_name and cell.islower() and self._is_rare(key, str.islower):
            return "has no capital"
        if POSTCODE.fullmatch(key) and re.fullmatch(r"\d{3,4}", cell) and self._lacks_zero(key):
            return "may have lost a leading 0"
        return ""

    def _lacks_zero(self, key: str) -> bool:
        abroad = any("country" in own for own in self.used)
        return not abroad and self.count(key, _is_five_digits) >= self.count(key, bool) / 2


def is_personal(key: str) -> bool:
    """Whether a column helps to say who a guest is."""
    return bool(NAME.fullmatch(key)) or _is_address(key)


def _is_address(key: str) -> bool:
    return any(kind.fullmatch(key) for kind in (STREET, TOWN, POSTCODE))


def _has_digit(cell: str) -> bool:
    return any(map(str.isdigit, cell))


def _no_digit(cell: str) -> bool:
    return bool(cell) and not _has_digit(cell)


def _is_five_digits(cell: str) -> bool:
    return bool(re.fullmatch(r"\d{5}(-\d{4})?", cell))
