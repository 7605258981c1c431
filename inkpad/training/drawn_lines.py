"""Draws the corpus's glyphs as grey lines for the line reader."""

import re
import unicodedata

import cv2
import numpy as np

from inkpad.ink.ink import Array
from inkpad.scan.lines.lettering import STRUCK
from inkpad.scan.lines.strips import INK, PITCH, ROWS, SCRAWL, X_HEIGHT
from inkpad.text import alphabet
from inkpad.training.font_lines import Wordsmith, with_digits
from inkpad.training.harvest import Harvest
from inkpad.training.lines import KEPT_ROWS, ZOOM, Example
from inkpad.training.paper_strips import Line, Typesetter, artwork, crossing_out, frame_classes

LENGTHS = (10, 55)  # x-heights.
STRUCK_SHARE, ARTWORK_SHARE, WIDE_GAP_SHARE = 0.015, 0.015, 0.04  # Of words.
ACCENTED_SHARE = 0.015  # Of the letters that can be.
NEIGHBOUR_SHARE, LINE_PITCHES = 0.6, (2.3, 4.5)  # x-heights from a line to the next.
LONE_FORMS = ["WORD"] * 7 + ["", "", "&", "&", "+", "I", "d", "dd", "d/d", "1/2", "1/2", "1/4", "3/4", "1/3", "2/3"]
SMALL_CAPITALS_SHARE, SPACED_SHARE = 0.6, 0.08  # Of lines.
LETTER_SPACINGS = (0.2, 0.7)  # x-heights added between the letters of a spaced line.
FRACTION_SIZES = (0.45, 0.85)  # Of a digit above or below a stroke, beside a whole one.
DOTS = [[(-0.2, 0), (-0.17, 0.12)], [(0.2, 0), (0.23, 0.12)]]
ACCENTS = {  # The letters that take each, and its strokes in x-heights.
    "\N{COMBINING DIAERESIS}": ("aou", DOTS),
    "\N{COMBINING ACUTE ACCENT}": ("aou", [[(-0.1, 0), (0.2, 0.35)]]),
    "\N{COMBINING TILDE}": ("n", [[(-0.4, 0), (-0.15, 0.12), (0.15, 0), (0.4, 0.12)]]),
}


class _Speller(Typesetter):
    """Its lone characters make what notes and recipes have: amounts, signs and words in capitals."""

    def __init__(self, glyphs: Harvest) -> None:
        super().__init__(glyphs)
        apart = ~(glyphs.joined_in | glyphs.joined_out)
        self.rows_of = {c: np.flatnonzero(apart & (glyphs.token == t)) for t, c in enumerate(alphabet.CHARACTERS)}
        self.smith = Wordsmith()

    def borrowed(self, random: np.random.Generator) -> Array:
        form = str(random.choice(LONE_FORMS))
        word = self.smith.words(random)[0].upper() if form == "WORD" else with_digits(form, random)
        rows = [random.choice(self.rows_of[c]) for c in word if len(self.rows_of.get(c, ()))]
        return np.array(rows) if form and rows else super().borrowed(random)


class LineDrawer:
    def __init__(self, glyphs: Harvest) -> None:
        self.setter, self.glyphs = _Speller(glyphs), glyphs
        self.last = np.zeros((KEPT_ROWS, 1), np.uint8)  # The line before, which lends its ascenders and descenders.

    def __call__(self, random: np.random.Generator) -> Example:
        line = self._set(random)
        tokens = self.glyphs.token[line.rows]
        letters = [alphabet.CHARACTERS[token] for token in tokens]
        fate = random.random(line.word[-1] + 1)
        struck, drawing = fate < STRUCK_SHARE, fate > 1 - ARTWORK_SHARE
        written = ~drawing[line.word]
        strokes = self.setter.strokes(line.points[written], line.rows[written])
        for index in np.flatnonzero(written & (random.random(len(letters)) < ACCENTED_SHARE * len(ACCENTS))):
            accent, (takers, shape) = list(ACCENTS.items())[random.integers(len(ACCENTS))]
            if letters[index] in takers:
                letters[index] = unicodedata.normalize("NFC", letters[index] + accent)
                place = np.array([line.core[index].mean(), line.points[index, :, 1].min() - 0.4 * X_HEIGHT])
                strokes += list(place + random.normal(0, 1, 2) + np.multiply(shape, [X_HEIGHT, -X_HEIGHT]))
        words = ["".join(np.compress(line.word == word, letters)) for word in range(len(fate))]
        for word in np.flatnonzero(struck | drawing):
            cores, words[word] = line.core[line.word == word], STRUCK
            strokes += artwork(cores, X_HEIGHT, random) if drawing[word] else [crossing_out(cores, X_HEIGHT, random)]
        strip = self._crowded(_draw(strokes, int(ZOOM * (line.core.max() + X_HEIGHT)), random), random)
        instead = np.where((struck | drawing)[line.word], SCRAWL, -1)
        return Example(strip, frame_classes(line, tokens, instead, np.arange(strip.shape[1]) / ZOOM), " ".join(words))

    def _set(self, random: np.random.Generator) -> Line:
        rows, x, word = self.setter.set_words(random.uniform(*LENGTHS), random)
        starts = np.diff(word, prepend=-1) > 0
        x = x + np.cumsum(starts * (0.3 + (random.random(len(x)) < WIDE_GAP_SHARE) * random.uniform(1, 6, len(x))))
        spacing = random.uniform(*LETTER_SPACINGS) * (random.random() < SPACED_SHARE)
        x = x + np.cumsum(spacing * (~self.setter.joined_in[rows] + 0.5 * starts))
        core = self.setter.core[rows] + x[:, None]
        letter_width = (core[np.roll(starts, -1), 1] - core[starts, 0] + 0.3).sum() / len(rows)
        # Pages are stretched as a whole, so a line of narrow letters stays rather narrow.
        width, left = 0.86 * PITCH / max(letter_width, 0.5) ** 0.8, core.min() - 1
        across, up = self.glyphs.points[rows, :, 0] + x[:, None] - left, self.glyphs.points[rows, :, 1] - 0.5
        capital = alphabet.CAPITALS[self.glyphs.token[rows]]
        if random.random() < SMALL_CAPITALS_SHARE:
            small = capital & (np.bincount(word, capital)[word] > 1) & ~(starts & (random.random() < 0.6))
            up[small] = (up[small] + 0.5) * random.uniform(0.55, 0.7) - 0.5
        points, core = np.stack([across * width, ROWS / 2 - up * X_HEIGHT], axis=-1), (core - left) * width
        text = "".join(alphabet.CHARACTERS[token] for token in self.glyphs.token[rows])
        for stroke in (found.start() + 1 for found in re.finditer(r"\d/\d", text)):
            if word[stroke - 1] == word[stroke + 1]:
                _make_fraction(points, core, stroke, random)
        return Line(rows, points, word, core, X_HEIGHT, np.zeros(0))

    def _crowded(self, strip: Array, random: np.random.Generator) -> Array:
        other, self.last = self.last, strip.copy()
        for side in (-1, 1):
            if random.random() < NEIGHBOUR_SHARE:
                shift = int(random.uniform(*LINE_PITCHES) * X_HEIGHT * ZOOM)
                rows, beside = (np.s_[shift:], other[:-shift]) if side > 0 else (np.s_[:-shift], other[shift:])
                strip[rows] = np.maximum(strip[rows], beside.take(np.arange(strip.shape[1]), 1, mode="wrap"))
        return strip


def _make_fraction(points: Array, core: Array, stroke: int, random: np.random.Generator) -> None:
    """Shrinks the digits on each side of a stroke, and tucks one above it and one below."""
    size, middle = random.uniform(*FRACTION_SIZES), core[stroke].mean()
    for side in (-1, 1):
        own = points[stroke + side]
        anchor = [middle + side * random.uniform(-0.3, 0.1) * X_HEIGHT, side * (side * own[:, 1]).max()]
        own[:] = anchor + size * (own - [side * (side * own[:, 0]).min(), anchor[1]]) + [side * 2, side * 2]
        core[stroke + side] = own[:, 0].min(), own[:, 0].max()


def _draw(strokes: list[Array], columns: int, random: np.random.Generator) -> Array:
    fine = np.zeros((2 * KEPT_ROWS, 2 * columns), np.uint8)
    top = (KEPT_ROWS - ZOOM * ROWS) / 2
    cv2.polylines(fine, [(2 * (ZOOM * stroke + [0, top])).astype(np.int32) for stroke in strokes], False, 255)
    nib = np.clip(np.rint(np.exp(random.normal(np.log(3.8), 0.3) + random.normal(0, 0.15, 2))), 2, 9).astype(int)
    inked = cv2.dilate(fine, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, nib.tolist()))
    strip = cv2.blur(cv2.resize(inked, (columns, KEPT_ROWS), interpolation=cv2.INTER_AREA), (2, 2))
    return cv2.convertScaleAbs(strip, alpha=1.15 * INK / 255)
