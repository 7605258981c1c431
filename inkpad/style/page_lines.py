"""A person's lines and words, where the pen left them. Lengths are in the ink's own mm, with y down, unless said."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np
from numpy.polynomial import Polynomial

from inkpad.align.extraction import AlignedRow
from inkpad.align.standardising import Writing
from inkpad.ink.ink import Array, Sample
from inkpad.ink.word import BOXED_BEARING, overhang
from inkpad.text import alphabet, spelling

# In x-heights.
WIDEST_GAP, GREATEST_STEP = 18.0, 1.5  # Across and down, between words of one line.
LONGEST_GAP = 10.0  # A wider one held a word that was not read.
SHORT_WORD = 3.5  # It shows no tilt.
SITTING = alphabet.token_mask("abcdehiklmnorstuvwx")  # Letters whose feet are on the baseline.


@dataclass(frozen=True, eq=False)
class PenWord:
    text: str
    sample: Sample
    size_mm: float
    left: float  # Its furthest ink.
    right: float
    body: tuple[float, float]  # Its edges as a `Word` has them: upright, and with little say for loops and tails.
    baseline: Array  # (letters, 2) a point under each letter
    feet: Array  # (some letters, 2) the lowest point of each that sits on the line
    tokens: Array
    widths: Array  # (letters,) in x-heights
    stretch: float = 0.0  # The log of its letters' width over that of the writer's others like them.


class Gap(NamedTuple):
    width: float  # In x-heights.
    after: str  # The character before it.
    along: float  # From -0.5 at the start of a full line to 0.5 at its end; 0 on a line of a few words.


@dataclass(frozen=True, eq=False)
class PenLine:
    words: Sequence[PenWord]

    @cached_property
    def size_mm(self) -> float:
        return float(np.median([word.size_mm for word in self.words]))

    @property
    def left(self) -> float:
        return self.words[0].left

    @property
    def right(self) -> float:
        return self.words[-1].right

    @property
    def length(self) -> float:
        """In x-heights."""
        return (self.right - self.left) / self.size_mm

    @property
    def guided(self) -> bool:
        """Whether it was written to guide lines, which chose its size and direction."""
        return self.words[0].sample.guides is not None

    @property
    def on_paper(self) -> bool:
        return self.words[0].sample.clipping is not None

    @property
    def tilt(self) -> float:
        """The slope that was taken out of its whole page."""
        clipping = self.words[0].sample.clipping
        return clipping.tilt if clipping else 0.0

    @cached_property
    def straight(self) -> Polynomial:
        return _fit(np.concatenate([word.baseline for word in self.words]), 1)

    @property
    def slope(self) -> float:
        return float(self.straight.deriv()(0)) + self.tilt

    @property
    def bow(self) -> float:
        """In x-heights."""
        curve = _fit(np.concatenate([word.baseline for word in self.words]), 2)
        ends = np.array([self.left, self.right])
        return float(curve(ends.mean()) - curve(ends).mean()) / self.size_mm

    @property
    def growth(self) -> float:
        """Of the log of its letters' width, from its start to its end."""
        along = np.concatenate([self._along(word.baseline[:, 0]) for word in self.words])
        stretch = np.concatenate([np.full(len(word.baseline), word.stretch) for word in self.words])
        return float(along @ (stretch - stretch.mean()) / (along @ along + 1e-6))

    @property
    def word_tilts(self) -> list[float]:
        long = [word.feet for word in self.words if len(word.feet) > 2]
        slopes = [_fit(feet, 1).deriv()(0) for feet in long if np.ptp(feet[:, 0]) > SHORT_WORD * self.size_mm]
        return [float(slope) + self.tilt - self.slope for slope in slopes]

    @property
    def gaps(self) -> Iterator[Gap]:
        for before, after in pairwise(self.words):
            width = (after.body[0] - before.body[1]) / self.size_mm
            # A stop that was written as a word of its own is not spaced like one.
            if width < LONGEST_GAP and any(map(str.isalnum, after.text)):
                yield Gap(width, before.text[-1], float(self._along(np.array(before.right))) * (len(self.words) > 4))

    def _along(self, x: Array) -> Array:
        return (x - self.left) / max(self.right - self.left, 1e-6) - 0.5


def find_lines(read: Sequence[tuple[Sample, Sequence[AlignedRow]]], writing: Writing) -> list[PenLine]:
    """`writing` is made of these rows, in this order. Lines are found by place, so a sample may be a word or a page."""
    words, first = list[PenWord](), 0
    for sample, rows in read:
        for row in rows:
            words += _words(sample, row, writing, first)
            first += len(row.glyphs)
    lines: list[list[PenWord]] = []
    for word in _with_stretch(words):
        if lines and _carries_on(lines[-1][-1], word):
            lines[-1].append(word)
        else:
            lines.append([word])
    return [PenLine(line) for line in lines]


def _carries_on(before: PenWord, word: PenWord) -> bool:
    across, down = (word.baseline[0] - before.baseline[-1]) / word.size_mm
    return 0 < across < WIDEST_GAP and abs(down) < GREATEST_STEP + 0.1 * across


def _words(sample: Sample, row: AlignedRow, writing: Writing, first: int) -> Iterator[PenWord]:
    """`first` is the row's place in `writing`."""
    texts, xy = spelling.visible(sample.text).split(), sample.ink.xy
    word_of = np.repeat(np.arange(len(texts)), [len(text) for text in texts])
    size, slant = float(writing.x_height_mm[first]), float(writing.slant[first])
    for number, group in groupby(range(len(row.origins)), key=lambda index: word_of[row.origins[index].letter]):
        letters = np.array(list(group))
        origins = [row.origins[index] for index in letters]
        inks = [np.concatenate([xy[start:stop] for start, stop in origin.strokes]) for origin in origins]
        lowest = np.array([ink[ink[:, 1].argmax()] for ink in inks])
        baseline = lowest + np.outer(writing.heights[first + letters, 0], [0, size])
        x, y = np.concatenate(inks).T
        height = np.repeat(baseline[:, 1], [len(ink) for ink in inks]) - y
        upright, inset = x - slant * height, size * overhang(height / size)
        inset -= inset.min()
        tokens, widths = row.glyphs.token[letters], np.array([np.ptp(ink[:, 0]) for ink in inks]) / size
        before, after = size * BOXED_BEARING * ~alphabet.LOWER_CASE[tokens[[0, -1]]]
        body = float((upright + inset).min() - before), float((upright - inset).max() + after)
        yield PenWord(
            texts[number], sample, size, x.min(), x.max(), body, baseline, lowest[SITTING[tokens]], tokens, widths
        )


def _with_stretch(words: Sequence[PenWord]) -> list[PenWord]:
    tokens, widths = (np.concatenate(own) for own in zip(*((word.tokens, word.widths) for word in words), strict=True))
    usual = np.bincount(tokens, widths) / np.maximum(np.bincount(tokens), 1)
    return [replace(word, stretch=np.log((word.widths.sum() + 1) / (usual[word.tokens].sum() + 1))) for word in words]


def _fit(points: Array, degree: int) -> Polynomial:
    """Of a lower degree where there are too few points."""
    x, y = points.T
    return Polynomial.fit(x, y, min(degree, len(np.unique(x)) - 1), domain=[x[0], x[0] + 50])
