"""Sets words in lines, and lines on sheets."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, groupby

import numpy as np

from inkpad import seeding
from inkpad.errors import SettingError
from inkpad.ink.ink import Array, Ink
from inkpad.ink.word import Word
from inkpad.page.phrases import Phrase, moved
from inkpad.page.settings import Page
from inkpad.page.sheets import Line, Pasted, PlacedWord, Sheet
from inkpad.style.style import Style
from inkpad.synthesis.words import unevenness
from inkpad.text.tokens import Token

# Lengths are in x-heights until a line is put on its sheet.
LEADING = 0.35
LINE_CLEARANCE = 0.1
COLUMN = 0.5  # Width of the strips in which neighbouring lines are kept apart.
DRIFT_WAVES = (19.0, 47.0)  # Wavelengths of a baseline's wander.
RAGGED_MARGIN = 0.5
MOST_SHEETS = 2000
ALIGN_SHARE = {"left": 0.0, "centre": 0.5, "center": 0.5, "right": 1.0}

Written = tuple[Token, Word]


@dataclass(frozen=True)
class Ruling:
    """What layout takes from a hand."""

    ascent: float
    descent: float
    letter_gap: float
    drift: float
    raggedness: float  # The most by which a line starts late.

    @classmethod
    def of(cls, style: Style, neatness: float) -> "Ruling":
        uneven = unevenness(neatness)
        return cls(*style.reach, style.habits.letter_gap, style.habits.drift * uneven, RAGGED_MARGIN * uneven)

    def pitch_mm(self, page: Page) -> float:
        return (self.ascent + self.descent + LEADING) * page.size_mm * page.line_spacing


@dataclass(frozen=True, eq=False)
class Row:
    """Words on one line, each with the x at which it starts."""

    words: Sequence[Written]
    starts: Sequence[float]

    @property
    def width(self) -> float:
        return max((start + word.right for start, (_, word) in zip(self.starts, self.words, strict=True)), default=0)


def lay_out(
    tokens: list[Token], write: Callable[[Sequence[Token]], list[Word]], ruling: Ruling, page: Page, key: Array
) -> list[Sheet]:
    """`write` makes the ink of tokens; `key` seeds the lines' drift."""
    room = line_room(page)
    rows = list(_wrap(write_to_fit(tokens, write, room), room, ruling.letter_gap))
    room = room if page.paper_mm else max(row.width for row in rows) + RAGGED_MARGIN
    draws = row_draws(seeding.derive(key, np.arange(len(rows))))
    lines = [
        draw_row(row, word_origins(row, draw, ruling, page, room), page) for row, draw in zip(rows, draws, strict=True)
    ]
    return _stack(lines, [row.words[0][0].paragraph for row in rows], ruling, page, room)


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
    for _, group in groupby(written, key=lambda pair: pair[0].paragraph):
        words, first = list(group), 0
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


def draw_row(row: Row, origins: Array, page: Page) -> Line:
    """The row in millimetres, with its baseline at y = 0."""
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
    return Line(text.strip(), replace(joined, xy=xy), 0.0, tuple(placed), tuple(pasted))


def lowered(line: Line, baseline_mm: float) -> Line:
    """A line from `draw_row`, put on its baseline."""
    pasted = tuple(replace(own, clipping=moved(own.clipping, 1, 0, baseline_mm)) for own in line.pasted)
    line.ink.xy[:, 1] += baseline_mm  # In place: a long text's ink is most of the memory in use.
    return replace(line, baseline_mm=baseline_mm, pasted=pasted)


def _stack(lines: list[Line], paragraphs: list[int], ruling: Ruling, page: Page, room: float) -> list[Sheet]:
    """Lines stand an even pitch apart, and further only where they would otherwise touch."""
    top, right, bottom, left = page.margins_mm
    pen, ascent, pitch = page.pen_width_mm, ruling.ascent * page.size_mm, ruling.pitch_mm(page)
    width, height = page.paper_mm or (left + room * page.size_mm + pen + right, math.inf)
    sheets: list[list[Line]] = [[]]
    baseline = top + ascent - pitch
    for line, skipped in zip(lines, np.diff(paragraphs, prepend=-1).tolist(), strict=True):
        rise, fall = pen / 2 - float(line.ink.xy[:, 1].min()), pen / 2 + float(line.ink.xy[:, 1].max())
        if rise + fall > height - top - bottom:
            raise SettingError("a line is taller than the page; use smaller writing or margins, or larger paper")
        baseline = max(baseline + pitch * max(skipped, 1), top + rise)
        baseline = max([baseline, *(_clear_of(above, line, page) for above in sheets[-1][-2:])])
        if page.rule_mm:
            baseline = (sheets[-1][-1].baseline_mm if sheets[-1] else top) + page.rule_mm * max(skipped, 1)
        if baseline + fall > height - bottom:
            sheets += [[]] if sheets[-1] else []
            baseline = min(top + (page.rule_mm or max(ascent, rise)), height - bottom - fall)
            if len(sheets) > MOST_SHEETS:
                raise SettingError(f"the text needs more than {MOST_SHEETS:,} pages; split it, or write smaller")
        sheets[-1].append(lowered(line, baseline))
    if not page.paper_mm:
        height = max(float(line.ink.xy[:, 1].max()) for line in lines) + pen / 2 + bottom
    return [Sheet(width, height, tuple(own)) for own in sheets]


def _clear_of(above: Line, line: Line, page: Page) -> float:
    """The highest baseline at which `line` does not touch the line `above`."""
    clearance = page.pen_width_mm + LINE_CLEARANCE * page.size_mm
    strip = max(COLUMN * page.size_mm, clearance)
    strips = int(max(above.ink.xy[:, 0].max(), line.ink.xy[:, 0].max()) / strip) + 3
    lowest, highest = np.full((2, strips), -np.inf)
    np.maximum.at(lowest, (above.ink.xy[:, 0] / strip).astype(np.int64) + 1, above.ink.xy[:, 1])
    np.maximum.at(highest, (line.ink.xy[:, 0] / strip).astype(np.int64) + 1, -line.ink.xy[:, 1])
    nearby = np.maximum(np.maximum(lowest[:-2], lowest[2:]), lowest[1:-1])
    return float((nearby + highest[1:-1]).max()) + clearance
