"""Reads rows of pen strokes with no transcript, by drawing them for the reader of pictures."""

import contextlib
from collections.abc import Sequence

import cv2
import numpy as np

from inkpad.errors import InkError
from inkpad.ink.ink import Array, Ink
from inkpad.runtime.models import Models
from inkpad.scan.lines.page import read_page
from inkpad.scan.pictures import Picture
from inkpad.scan.reading.words import read_words

LEAST_SURENESS = 0.8  # Of a word that is kept. The pen's own aligner must then find it too.
ROWS_AT_ONCE = 15
# In pixels. Every row is drawn at one size, whatever its own.
SPREAD, PEN, GAP, WIDEST, TALLEST = 15, 3, 50, 4000, 200  # The first is the standard deviation of a row's y.
SHIFT = 4  # Bits of a pixel.


def sure_words(rows: Sequence[Ink], models: Models) -> str:
    """The words that the reader is sure of, in the rows' order."""
    drawn, words = [image for row in rows if (image := _drawn(row)) is not None], []
    for start in range(0, len(drawn), ROWS_AT_ONCE):
        images = drawn[start : start + ROWS_AT_ONCE]
        width = max(image.shape[1] for image in images)
        grey = np.vstack([np.pad(image, [(0, 0), (0, width - image.shape[1])]) for image in images])
        with contextlib.suppress(InkError):  # These rows are all drawings.
            page = read_page(Picture("the note", cv2.cvtColor(255 - grey, cv2.COLOR_GRAY2RGB)), models)
            words += [word.text for line in read_words(page, models) for word in line if word.sureness > LEAST_SURENESS]
    return " ".join(words)


def _drawn(row: Ink) -> Array | None:
    """Light on dark; None for what is no row's shape."""
    scale = SPREAD / max(float(row.xy[:, 1].std()), 1e-9)
    width, height = np.ptp(row.xy, axis=0) * scale
    if width > WIDEST or height > TALLEST:
        return None
    image = np.zeros((int(height) + GAP, int(width) + 2 * GAP), np.uint8)
    placed = ((row.xy - row.xy.min(0)) * scale + [GAP, GAP / 2]) * 2**SHIFT
    strokes = [np.vstack([xy[:1], xy]) for xy in np.split(placed.astype(np.int32), row.ends[:-1])]
    cv2.polylines(image, strokes, False, 255, PEN, cv2.LINE_AA, SHIFT)
    return image
