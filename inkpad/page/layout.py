"""Sets words in lines, and lines on sheets."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, groupby

import numpy as np

from inkpad import seeding
from inkpad.errors import SettingError
from inkpad.ink.ink import Array, Ink
from inkpad.ink.word import Word
from inkpad.page.phrases import Phrase, moved
from inkpad.page.settings import Page
from inkpad.page.sheets import Line, Pasted, PlacedWord, Sheet
from inkpad.page.stacking import Place, Reach, stack
from inkpad.page.writer import Ruling
from inkpad.text.tokens import Token

# Lengths are in x-heights until a line is put on its sheet.
DRIFT_WAVES = (19.0, 47.0)  # Wavelengths of a baseline's wander.
RAGGED_MARGIN = 0.5
ALIGN_SHARE = {"left": 0.0, "centre": 0.5, "center": 0.5, "right": 1.0}

Written = tuple[Token, Word]


@dataclass(frozen=True, eq=False)
class Row:
    """Words on one line, each with the x at which it starts."""

    words: Sequence[Written]
    starts: Sequence[float]

    @property
    def width(self) -> float:
        return max((start + word.right for start, (_, word) in zip(self.starts, self.words, strict=True)), default=0)

    @cached_property
    def reach(self) -> Reach:
        y = np.concatenate([[0], *(word.ink.xy[:, 1] for _, word in self.words)])
        return -float(y.min()), float(y.max())


def lay_out(
    tokens: list[Token], write: Callable[[Sequence[Token]], list[Word]], ruling: Ruling, page: Page, key: Array
) -> list[Sheet]:
    """`write` makes the ink of tokens; `key` seeds the lines' drift."""
    room = line_room(page)
    rows = list(_wrap(write_to_fit(tokens, write, room), room, ruling.letter_gap))
    room = room if page.paper_mm else max(row.width for row in rows) + RAGGED_MARGIN
    places = list(stack((row.reach for row in rows), ruling, page))
    draws = row_draws(seeding.derive(key, np.cumsum([bool(row.words) for row in rows]) - 1))
    return draw_sheets(zip(rows, draws, places, strict=True), ruling, page, room)


def draw_sheets(
    rows: Iterable[tuple[Row, Sequence[float], Place]], ruling: Ruling, page: Page, room: float
) -> list[Sheet]:
    """Those that have ink, from each row with its `row_draws` and its place."""
    sheets: dict[int, list[Line]] = {}
    for row, draws, (sheet, baseline) in rows:
        if row.words:
            origins = word_origins(row, draws, ruling, page, room) + [0, baseline]
            sheets.setdefault(sheet, []).append(_draw_row(row, origins, baseline, page))
    (_, right, bottom, left), pen = page.margins_mm, page.pen_width_mm
    width, height = page.paper_mm or (
        left + room * page.size_mm + pen + right,
        max(float(line.ink.xy[:, 1].max()) for line in sheets[0]) + pen / 2 + bottom,
    )
    return [Sheet(width, height, tuple(lines)) for lines in sheets.values()]


def line_room(page: Page) -> float:
    _, right, _, left = page.margins_mm
    return (page.paper_mm[0] - left - right - page.pen_width_mm) / page.size_mm if page.paper_mm else math.inf


def row_draws(keys: Array) -> list[list[float]]:
    """The random numbers that `word_origins` needs, for each key."""
    return seeding.uniform(keys, 1 + len(DRIFT_WAVES)).tolist()


def write_to_fit(tokens: list[Token], write: Callable[[Sequence[Token]], list[Word]], room: float) -> list[Written]:
    """Words wider than the line are written again in parts, with no hyphen: one would change an address."""
    while True:
        words = [_shrunk(word, room) if isinstance(word, Phrase) else word for word in write(tokens)]
        if all(word.right - word.left <= room for word in words):
            return list(zip(tokens, words, strict=True))
        parts: list[Token] = []
        for token, word in zip(tokens, words, strict=True):
            share = room / max(word.right - word.left, room)
            if share < 1 and len(token.text) == 1:
                raise SettingError(
                    f"{token.text!r} is wider than the line; use smaller writing or margins, or larger paper"
                )
            parts += [token] if share == 1 else token.split(max(1, int(0.9 * share * len(token.text))))
        tokens = parts


def _shrunk(phrase: Phrase, room: float) -> Phrase:
    return phrase.scaled(0.999 * room / phrase.right) if phrase.right > room else phrase


def _wrap(written: list[Written], room: float, letter_gap: float) -> Iterator[Row]:
    following = 0
    for paragraph, group in groupby(written, key=lambda pair: pair[0].paragraph):
        yield from [Row((), ())] * (paragraph - following)
        words, first, following = list(group), 0, paragraph + 1
        while first < len(words):
            yield (row := fill_row(words, first, room, letter_gap, opens=first == 0))
            first += len(row.words)


def fill_row(words: Sequence[Written], first: int, room: float, letter_gap: float, *, opens: bool) -> Row:
    """As many words from `first` on as fit. Only a row that `opens` its paragraph keeps its indent."""
    starts, x = [], 0.0
    for index in range(first, len(words)):
        token, word = words[index]
        gap = token.spaces * word.space
        if index == first:
            x = min(gap * opens, room - word.right + word.left) - word.left
        else:
            x = max(x + (gap or letter_gap), -word.left)
            if x + word.right > room:
                break
        starts.append(x)
        x += word.width
    stop = first + len(starts)
    if stop < len(words):
        stop = next((index for index in range(stop, first, -1) if not words[index][0].clings), stop)
    return Row(words[first:stop], starts[: stop - first])


def word_origins(row: Row, draws: Sequence[float], ruling: Ruling, page: Page, room: float) -> Array:
    """(words, 2) in millimetres, with the row's baseline at y = 0. Whole words drift, so none changes shape."""
    slack = room - row.width
    x = np.array(row.starts) + (ALIGN_SHARE[page.align] * slack or min(slack, ruling.raggedness * draws[0]))
    y = ruling.drift * np.sin(2 * math.pi * (x[:, None] / DRIFT_WAVES + draws[1:])).sum(1)
    return np.column_stack([page.margins_mm[3] + page.pen_width_mm / 2 + x * page.size_mm, y * page.size_mm])


def _draw_row(row: Row, origins: Array, baseline_mm: float, page: Page) -> Line:
    inks, size = [word.ink for _, word in row.words], page.size_mm
    joined = Ink.join(inks)
    xy = joined.xy.astype(np.float64) * size + np.repeat(origins, [len(ink.xy) for ink in inks], axis=0)
    placed, pasted, text = [], [], ""
    stops = accumulate(len(ink.ends) for ink in inks)
    for (token, word), (x, y), stop in zip(row.words, origins.tolist(), stops, strict=True):
        reads = word.name if isinstance(word, Phrase) else token.text
        placed.append(PlacedWord(reads, x, x + word.width * size, bool(token.lead)))
        text += token.lead + reads
        if isinstance(word, Phrase) and word.clipping:
            pasted.append(Pasted(moved(word.clipping, size, x, y), range(stop - len(word.ink.ends), stop)))
    return Line(text.strip(), replace(joined, xy=xy), baseline_mm, tuple(placed), tuple(pasted))
