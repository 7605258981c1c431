"""Handwriting on pages, kept row by row so that an edit costs the same however long the text is."""

import operator
from bisect import bisect_right
from collections import deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, pairwise, takewhile

from inkpad.errors import SettingError
from inkpad.ink.word import Word
from inkpad.page.columns import column_starts, has_column
from inkpad.page.drawing import draw_sheets
from inkpad.page.frame import Frame
from inkpad.page.layout import offered
from inkpad.page.poses import Pose, poses_of
from inkpad.page.rows import Filler, Row, Written, clings
from inkpad.page.settings import Page
from inkpad.page.sheets import Sheet
from inkpad.page.stacking import Place, stack
from inkpad.page.sway import Sway, Swayer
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
    sway: Sway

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

    @cached_property
    def frame(self) -> Frame:
        return Frame(self.ruling, self.page)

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

    def poses(self, index: int) -> list[Pose]:
        """With the row's place at y = 0."""
        row = self.rows[index]
        return poses_of(row.row, row.sway, self.frame, self.frame.width)

    def sheets(self) -> tuple[Sheet, ...]:
        """The sheets that have ink."""
        rows = [(row.row, row.sway, place) for row, place in zip(self.rows, self.places, strict=True)]
        return tuple(draw_sheets(rows, self.frame))

    def edited(self, first: int, stop: int, items: list[Item], swayer: Swayer, *, tidy: bool = False) -> "Manuscript":
        """As `reflowed`, but the first row stands if the change cannot have let a word up into it."""
        row, old = self.rows[first], (item for row in self.rows[first:stop] for item in row.items)
        own, same = len(row.items), sum(accumulate(map(operator.is_, items, old), min))
        breaks = (not clings(before.token, item.token) for before, item in pairwise(items[own : same + 1]))
        if same >= own and stop > first + 1 and (row.closes or any(breaks)):
            first, items = first + 1, items[own:]
        return self.reflowed(first, stop, items, swayer, tidy=tidy)

    def reflowed(
        self, first: int, stop: int, items: Iterable[Item], swayer: Swayer, *, tidy: bool = False
    ) -> "Manuscript":
        """With `items` in place of rows `first` up to `stop`. Later rows wrap again until one starts as it did.

        `tidy` is as for `Filler.fill`.
        """
        first, stop, waiting, columns = self._with_tables(first, stop, list(items))
        above = self.rows[first - 1] if first else None
        made, heads = list[TextRow](), dict[Item, int]()  # The later rows that wait, by their first items.
        while waiting:
            if (old := heads.get(waiting[0])) and above and _leads_on(above) == _leads_on(self.rows[old - 1]):
                stop = old
                break
            words = offered(_words(waiting), self.frame.room)
            if len(words) == len(waiting):  # The next row may have words to give.
                waiting.extend(self.rows[stop].items)
                heads[self.rows[stop].items[0]], stop = stop, stop + 1
                continue
            if (index := first + len(made)) < stop:
                sway = self.rows[index].sway
            else:
                sway = swayer.after(above.sway if above else None, blank=bool(above and not above.row.words))
            row = Filler(words, self.frame, sway, None if not above or above.closes else above.row, columns).fill(
                tidy=tidy
            )
            closes = waiting[len(row.words)].word is None
            made.append(above := TextRow(tuple(waiting.popleft() for _ in range(len(row.words) + closes)), row, sway))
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

    def _with_tables(
        self, first: int, stop: int, items: list[Item]
    ) -> tuple[int, int, deque[Item], Mapping[Token, float]]:
        """The rows and items of a change, widened to the whole of any table that it touches, and their tab stops."""
        rows = self.rows
        before = [item for row in rows[max(0, first - 1) : stop] for item in row.items]
        if not any(has_column(item.token for item in line) for own in (items, before) for line in _paragraphs(own)):
            return first, stop, deque(items), {}
        start, end = first, stop
        while start and (not rows[start - 1].closes or self._is_tabbed(start - 1)):
            start -= 1
        while end < len(rows) and (not rows[end - 1].closes or self._is_tabbed(end)):
            end += 1
        earlier, later = ([item for row in own for item in row.items] for own in (rows[start:first], rows[stop:end]))
        items = earlier + items + later
        return start, end, deque(items), column_starts((list(_words(own)) for own in _paragraphs(items)), self.frame)

    def _is_tabbed(self, index: int) -> bool:
        """Whether the row's paragraph opens as a line of a table."""
        while index and not self.rows[index - 1].closes:
            index -= 1
        return has_column(token for token, _ in self.rows[index].row.words)

    def _place(self, first: int, rows: Sequence[TextRow]) -> Iterator[Place]:
        """Once an old row stands where it did, so do all below it."""
        after = (self.places[first - 1], self.rows[first - 1].row.reach) if first else None
        places = stack((row.row.reach for row in rows), self.frame, after)
        for old, row, place in zip(range(len(self.rows) - len(rows), len(self.rows)), rows, places, strict=True):
            if old >= 0 and row is self.rows[old] and place == self.places[old]:
                yield from self.places[old:]
                return
            yield place


def _leads_on(row: TextRow) -> float | None:
    """All that the next row takes from this one."""
    return None if row.closes else row.row.hang


def _words(items: Iterable[Item]) -> Iterator[Written]:
    """Up to the end of the first paragraph."""
    return ((item.token, item.word) for item in takewhile(lambda item: item.word, items) if item.word)


def _paragraphs(items: Iterable[Item]) -> Iterator[list[Item]]:
    """The words of each."""
    words: list[Item] = []
    for item in items:
        if item.word:
            words.append(item)
        else:
            yield words
            words = []
    yield words
