"""Handwriting on pages, kept row by row so that an edit costs the same however long the text is."""

from bisect import bisect_right
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate

from inkpad.errors import SettingError
from inkpad.ink.ink import Array
from inkpad.ink.word import Word
from inkpad.page import layout
from inkpad.page.layout import Row
from inkpad.page.settings import Page
from inkpad.page.sheets import Sheet
from inkpad.page.stacking import Place, stack
from inkpad.page.writer import Ruling
from inkpad.text.tokens import Token

BREAK = "\n"


@dataclass(frozen=True, eq=False)
class Item:
    """A word with the white space before it; or, with no ink, the end of a paragraph."""

    token: Token
    word: Word | None = None
    key: int = 0  # It seeded the ink.

    @property
    def text(self) -> str:
        return self.token.lead + self.token.text


@dataclass(frozen=True, eq=False)
class TextRow:
    items: tuple[Item, ...]
    row: Row
    draws: Sequence[float]  # From `layout.row_draws`.

    @cached_property
    def text(self) -> str:
        return "".join(item.text for item in self.items)

    @property
    def closes(self) -> bool:
        return self.items[-1].word is None


@dataclass(frozen=True, eq=False)
class Manuscript:
    """Its last item always ends a paragraph, and is not part of its text."""

    page: Page
    ruling: Ruling
    rows: tuple[TextRow, ...] = ()
    offsets: tuple[int, ...] = (0,)  # Where each row starts in the text, and where the last one stops.
    places: tuple[Place, ...] = ()

    def __post_init__(self) -> None:
        _ = self.paper_mm

    @property
    def paper_mm(self) -> tuple[float, float]:
        if self.page.paper_mm is None:
            raise SettingError("the editor needs a paper size")
        return self.page.paper_mm

    @property
    def room(self) -> float:
        """Less the ragged margin, so that filling a row never pushes its start back."""
        return layout.line_room(self.page) - layout.RAGGED_MARGIN

    @property
    def items(self) -> Iterator[Item]:
        return (item for row in self.rows for item in row.items)

    @property
    def text(self) -> str:
        return "".join(row.text for row in self.rows)[:-1]

    @property
    def has_ink(self) -> bool:
        return any(row.row.words for row in self.rows)

    @property
    def sheet_count(self) -> int:
        return self.places[-1][0] + 1

    def row_at(self, position: int) -> int:
        """A caret just after a row's last word belongs to that row."""
        index = min(bisect_right(self.offsets, position), len(self.rows)) - 1
        wrapped = index > 0 and position == self.offsets[index] and not self.rows[index - 1].closes
        return index - wrapped

    def spans(self, index: int) -> Iterator[tuple[int, Item]]:
        """Each item of a row with the place in the text at which it starts."""
        items = self.rows[index].items
        return zip(accumulate((len(item.text) for item in items), initial=self.offsets[index]), items, strict=False)

    def origins(self, index: int) -> Array:
        """(words, 2) in mm, with the row's baseline at y = 0."""
        row = self.rows[index]
        return layout.word_origins(row.row, row.draws, self.ruling, self.page, layout.line_room(self.page))

    def sheets(self) -> tuple[Sheet, ...]:
        """The sheets that have ink."""
        rows = ((row.row, row.draws, place) for row, place in zip(self.rows, self.places, strict=True))
        return tuple(layout.draw_sheets(rows, self.ruling, self.page, layout.line_room(self.page)))

    def reflowed(self, first: int, stop: int, items: Iterable[Item], draws: Iterator[Sequence[float]]) -> "Manuscript":
        """With `items` in place of rows `first` up to `stop`. Later rows wrap again until one starts as it did."""
        waiting, made, untouched = deque(items), list[TextRow](), stop
        opens = first == 0 or self.rows[first - 1].closes
        while waiting:
            if stop > untouched and waiting[0] is self.rows[stop - 1].items[0] and opens == self.rows[stop - 2].closes:
                stop -= 1
                break
            row, whole = self._fill(waiting, opens)
            if len(row.words) == len(waiting):  # The next row may have words to give.
                waiting.extend(self.rows[stop].items)
                stop += 1
                continue
            index, opens = first + len(made), whole
            own = tuple(waiting.popleft() for _ in range(len(row.words) + whole))
            made.append(TextRow(own, row, self.rows[index].draws if index < stop else next(draws)))
        return self.with_rows(first, (*made, *self.rows[stop:]))

    def with_rows(self, first: int, rows: Sequence[TextRow]) -> "Manuscript":
        """With these as its rows from `first` on."""
        offsets = accumulate((len(row.text) for row in rows), initial=self.offsets[first])
        return replace(
            self,
            rows=(*self.rows[:first], *rows),
            offsets=(*self.offsets[:first], *offsets),
            places=(*self.places[:first], *self._place(first, rows)),
        )

    def _fill(self, waiting: Iterable[Item], opens: bool) -> tuple[Row, bool]:
        """The next row, and whether it takes every word up to the paragraph's end or the last that waits."""
        words, width = list[layout.Written](), 0.0
        for item in waiting:
            if item.word is None or (width > 2 * self.room and len(words) > 1):
                break
            words.append((item.token, item.word))
            width += item.word.width
        row = layout.fill_row(words, 0, self.room, self.ruling.letter_gap, opens=opens)
        return row, len(row.words) == len(words)

    def _place(self, first: int, rows: Sequence[TextRow]) -> Iterator[Place]:
        """Once an old row stands where it did, so do all below it."""
        after = (self.places[first - 1], self.rows[first - 1].row.reach) if first else None
        places = stack((row.row.reach for row in rows), self.ruling, self.page, after)
        for old, row, place in zip(range(len(self.rows) - len(rows), len(self.rows)), rows, places, strict=True):
            if old >= 0 and row is self.rows[old] and place == self.places[old]:
                yield from self.places[old:]
                return
            yield place
