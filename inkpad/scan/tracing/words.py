"""Turns a page's lines and their words into samples of ink."""

import itertools
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from inkpad.align.extraction import DOUBT_CHANNEL, LETTER_CHANNEL
from inkpad.ink.ink import Array, Guides, Ink, Sample
from inkpad.scan.lines.matching import FoundWord
from inkpad.scan.lines.page import ScannedLine, ScannedPage
from inkpad.scan.lines.skeleton import centre_lines
from inkpad.scan.lines.stretches import SAID, Stretch
from inkpad.scan.lines.strips import FRAME, PROGRESS, X_HEIGHT
from inkpad.scan.tracing.clipping import clip
from inkpad.scan.tracing.routing import route
from inkpad.scan.tracing.strokes import draw_stroke, label_points

W = TypeVar("W", bound=FoundWord)

WORD_REACH = 0.5  # x-heights beyond a word's frames at which the middle of one of its letters may be said to lie.
FLOURISH_REACH, CAPITAL_WIDTH = 1.3, 3.2  # x-heights.
MOST_STRETCHES = 40  # For each letter. More is a blot or a drawing.
MOST_AT_ONCE = 120  # Stretches routed together, since the work grows with their cube.
SPECK = 0.25  # x-heights. A shorter stroke is dirt, unless its letter has a dot.
OTHER_COLOUR = 90  # Of 255. A mark that differs more from the writing is left out of a phrase.
DOTTED = "ij.,:;!?'\"`*%"


def trace_line(page: ScannedPage, line: ScannedLine, words: Sequence[FoundWord]) -> Sample | None:
    """The ink of the words that were found on a line, if they have any."""
    return trace_words(page, line, words)[0]


def trace_words(page: ScannedPage, line: ScannedLine, words: Sequence[W]) -> tuple[Sample | None, list[W]]:
    """The same, with the words that are in it."""
    strokes: list[Array] = []
    traced: list[W] = []
    for word, stretches in zip(words, _by_word(line.stretches, words), strict=True):
        if 0 < len(stretches) <= MOST_STRETCHES * len(word.text) and (own := _trace_word(line, word, stretches)):
            strokes += [np.add(stroke, [0, 0, sum(len(before.text) for before in traced), 0]) for stroke in own]
            traced.append(word)
    if not strokes:
        return None, []
    in_mm = [stroke * [page.pixel_mm, page.pixel_mm, 1, 1] for stroke in strokes]
    ink = Ink.from_strokes(in_mm, [LETTER_CHANNEL, DOUBT_CHANNEL])
    clipping = replace(clip(page, [stroke[:, :2] for stroke in strokes]), tilt=page.tilt)
    return Sample(" ".join(word.text for word in traced), ink, clipping=clipping), traced


def trace_verbatim(page: ScannedPage, text: str) -> Sample:
    """All the ink in the colour of the writing, flourishes too, to be kept as it is under the name `text`."""
    strokes = [stroke[:, :2] for line in page.lines for stroke in _strokes(line, line.stretches)]
    strokes += [edge.xy for edge in (*page.strays, *centre_lines(page.clutter))]
    colours = np.array([np.median(_colours_along(page, stroke), axis=0) for stroke in strokes])
    written = np.median(
        _colours_along(page, np.concatenate([s.xy for line in page.lines for s in line.stretches])), axis=0
    )
    # Measured from the grey axis, so that a faint stroke of the same pen is not taken for artwork.
    unlike = np.ptp(colours - written, axis=1)
    strokes = list(itertools.compress(strokes, unlike <= max(OTHER_COLOUR, unlike.min())))
    track = max(page.lines, key=lambda line: line.reading.sureness.sum()).reading.track
    guides = Guides(float(track.y.mean() + track.x_height / 2) * page.pixel_mm, track.x_height * page.pixel_mm)
    ink = Ink.from_strokes([stroke * page.pixel_mm for stroke in strokes])
    return Sample(text, ink, guides=guides, clipping=clip(page, strokes))


def _colours_along(page: ScannedPage, xy: Array) -> Array:
    x, y = np.clip(np.rint(xy), 0, np.subtract(page.rgb.shape[1::-1], 1)).astype(int).T
    return page.rgb[y, x]


def _by_word(stretches: Sequence[Stretch], words: Sequence[FoundWord]) -> list[list[Stretch]]:
    shares: list[list[Stretch]] = [[] for _ in words]
    if words:
        left, right = np.array([word.spans.ravel()[[0, -1]] for word in words]).T
        reach = np.array([_capital_reach(word) for word in words]) * X_HEIGHT / FRAME
        for stretch in stretches:
            outside = np.maximum(left - stretch.middle, stretch.middle - right)
            if outside.min() < WORD_REACH * X_HEIGHT / FRAME:
                shares[int(outside.argmin())].append(stretch)
            elif (after := int(np.searchsorted(left, stretch.middle))) < len(words) and outside[after] < reach[after]:
                shares[after].append(stretch)
    return shares


def _capital_reach(word: FoundWord) -> float:
    """x-heights before a word in which ink that is no word's is its capital's: a flourish, or all that was missed."""
    return word.text[0].isupper() * max(FLOURISH_REACH, CAPITAL_WIDTH - float(np.ptp(word.spans[0])) * FRAME / X_HEIGHT)


def _strokes(line: ScannedLine, stretches: Sequence[Stretch]) -> list[Array]:
    x_height, ordered = line.reading.track.x_height, sorted(stretches, key=lambda stretch: stretch.middle)
    batches = (ordered[start : start + MOST_AT_ONCE] for start in range(0, len(ordered), MOST_AT_ONCE))
    chains = [chain for batch in batches for chain in route(batch, x_height)]
    chains.sort(key=lambda chain: chain[0].middle)
    return [draw_stroke(chain, x_height) for chain in chains]


def _trace_word(line: ScannedLine, word: FoundWord, stretches: Sequence[Stretch]) -> list[Array]:
    """(points, 4) strokes in writing order: x, y, letter, doubt."""
    present, ordered = np.flatnonzero(word.spans[:, 1] > word.spans[:, 0]), []
    for stroke in _strokes(line, stretches):
        letters = present[label_points(stroke, word.spans[present])]
        character, xy = word.text[letters[0]], stroke[:, :2]
        if (
            np.ptp(xy, axis=0).max() > SPECK * line.reading.track.x_height
            or character in DOTTED
            or not character.isascii()
        ):
            progress = stroke[letters == letters[0], SAID + PROGRESS].mean()
            ordered.append(((letters[0], progress), np.column_stack([xy, letters, -word.confidence[letters]])))
    return [stroke for _, stroke in sorted(ordered, key=lambda pair: pair[0])]
