"""Sets words in lines, and lines on sheets."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from inkpad.errors import SettingError
from inkpad.ink.ink import Array, Ink
from inkpad.page.settings import Page
from inkpad.page.sheets import Line, PlacedWord, Sheet
from inkpad.page.text import Token
from inkpad.style.style import Style
from inkpad.synthesis import chance
from inkpad.synthesis.words import Word

# Lengths are in x-heights until a line is put on its sheet.
LEADING = 0.35
LINE_CLEARANCE = 0.1
COLUMN = 0.5  # Width of the strips in which neighbouring lines are kept apart.
DRIFT_WAVES = np.array([19.0, 47.0])  # Wavelengths of a baseline's wander.
RAGGED_MARGIN = 0.5
MOST_SHEETS = 2000
ALIGN_SHARE = {"left": 0.0, "centre": 0.5, "center": 0.5, "right": 1.0}

Written = tuple[Token, Word]


@dataclass(frozen=True, eq=False)
class Row:
    """Words on one line, each with the x at which it starts."""

    words: list[Written]
    starts: list[float]

    @property
    def width(self) -> float:
        return max(start + word.right for start, (_, word) in zip(self.starts, self.words, strict=True))


def lay_out(
    tokens: list[Token],
    write: Callable[[Sequence[str]], list[Word]],
    style: Style,
    page: Page,
    uneven: float,
    key: Array,
) -> list[Sheet]:
    """`write` makes the ink of words; `uneven` is the share of the hand's drift to show; `key` seeds that drift."""
    _, right, _, left = page.margins_mm
    room = (page.paper_mm[0] - left - right - page.pen_width_mm) / page.size_mm if page.paper_mm else math.inf
    rows = list(_wrap(_write_to_fit(tokens, write, room), room, style.habits.letter_gap))
    room = room if page.paper_mm else max(row.width for row in rows) + RAGGED_MARGIN
    draws = chance.uniform(chance.derive(key, np.arange(len(rows))), 1 + len(DRIFT_WAVES))
    lines = []
    for row, draw in zip(rows, draws, strict=True):
        slack = room - row.width
        indent = ALIGN_SHARE[page.align] * slack or min(slack, RAGGED_MARGIN * uneven * float(draw[0]))
        lines.append(_draw_row(row, indent, style.habits.drift * uneven, draw[1:], page))
    return _stack(lines, [row.words[0][0].paragraph for row in rows], style, page, room)


def _write_to_fit(tokens: list[Token], write: Callable[[Sequence[str]], list[Word]], room: float) -> list[Written]:
    """Words wider than the line are written again in parts, with no hyphen: one would change an address."""
    words = write([token.text for token in tokens])
    while any(word.right - word.left > room for word in words):
        parts: list[Token] = []
        for token, word in zip(tokens, words, strict=True):
            share = room / max(word.right - word.left, room)
            if share < 1 and len(token.text) == 1:
                raise SettingError(
                    f"{token.text!r} is wider than the line; use smaller writing or margins, or larger paper"
                )
            parts += [token] if share == 1 else token.split(max(1, int(0.9 * share * len(token.text))))
        tokens, words = parts, write([token.text for token in parts])
    return list(zip(tokens, words, strict=True))


def _wrap(written: list[Written], room: float, letter_gap: float) -> Iterator[Row]:
    for _, group in groupby(written, key=lambda pair: pair[0].paragraph):
        words, first = list(group), 0
        while first < len(words):
            starts, x = [], 0.0
            for index in range(first, len(words)):
                token, word = words[index]
                gap = token.spaces * word.space
                if index == first:  # Only a paragraph's own indent is kept.
                    x = min(gap * (index == 0), room - word.right + word.left) - word.left
                else:
                    x = max(x + (gap or letter_gap), -word.left)
                    if x + word.right > room:
                        break
                starts.append(x)
                x += word.width
            stop = first + len(starts)
            if stop < len(words):
                stop = next((index for index in range(stop, first, -1) if not words[index][0].clings), stop)
            yield Row(words[first:stop], starts[: stop - first])
            first = stop


def _draw_row(row: Row, indent: float, drift: float, phases: Array, page: Page) -> Line:
    """The row in millimetres, with its baseline at y = 0."""
    joined = Ink.join([word.ink for _, word in row.words])
    ink = Ink(joined.xy.astype(np.float64), joined.ends)  # With no paper, a line may be hundreds of metres long.
    x, y = ink.xy.T
    x += np.repeat(np.array(row.starts) + indent, [len(word.ink.xy) for _, word in row.words])
    for wave, phase in zip(DRIFT_WAVES.tolist(), phases.tolist(), strict=True):
        y += drift * np.sin(2 * math.pi * (x / wave + phase))
    left = page.margins_mm[3] + page.pen_width_mm / 2
    ink.xy[:] *= page.size_mm
    x += left
    places = [left + (start + indent) * page.size_mm for start in row.starts]
    placed = tuple(
        PlacedWord(token.text, place, place + word.width * page.size_mm, bool(token.lead))
        for place, (token, word) in zip(places, row.words, strict=True)
    )
    return Line("".join(token.lead + token.text for token, _ in row.words).strip(), ink, 0.0, placed)


def _stack(lines: list[Line], paragraphs: list[int], style: Style, page: Page, room: float) -> list[Sheet]:
    """Lines stand an even pitch apart, and further only where they would otherwise touch."""
    top, right, bottom, left = page.margins_mm
    pen, (ascent, descent) = page.pen_width_mm, (reach * page.size_mm for reach in style.reach)
    pitch = (ascent + descent + LEADING * page.size_mm) * page.line_spacing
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
        line.ink.xy[:, 1] += baseline
        sheets[-1].append(replace(line, baseline_mm=baseline))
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
