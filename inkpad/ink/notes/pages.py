"""What the readers of notes share: their limits, their errors, and how pages become one ink."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from typing import IO

import numpy as np

from inkpad.errors import InkError
from inkpad.ink.ink import Array, Ink
from inkpad.storage.files import MEGABYTE

MOST_STROKES, MOST_POINTS = 50_000, 2_000_000  # Some thirty full pages, which is as much as a hand holds.
MOST_UNPACKED_BYTES = 50 * MEGABYTE
PAGE_GAP_MM = 100.0
MM_PER_POINT = 25.4 / 72
MM_PER_PIXEL = 25.4 / 96

# The strokes of one page in writing order, each (points, 2) in millimetres with y down.
Strokes = Iterable[Array]


def stacked(pages: Iterable[Strokes]) -> Ink:
    """Each page below the one before. Reading stops as soon as there is too much."""
    inks: list[Ink] = []
    strokes = points = 0
    for page in pages:
        own = []
        for stroke in page:
            own.append(stroke)
            strokes, points = strokes + 1, points + len(stroke)
            if strokes > MOST_STROKES or points > MOST_POINTS:
                raise InkError(f"it has over {MOST_STROKES:,} strokes or {MOST_POINTS:,} points; export fewer pages")
        if len((ink := Ink.from_strokes(own)).xy):
            drop = inks[-1].xy[:, 1].max() + PAGE_GAP_MM - ink.xy[:, 1].min() if inks else 0
            inks.append(Ink(ink.xy + [0, drop], ink.ends))
    return Ink.join(inks)


def unpacked(stream: IO[bytes] | BufferedIOBase) -> bytes:
    if len(content := stream.read(MOST_UNPACKED_BYTES + 1)) > MOST_UNPACKED_BYTES:
        raise InkError(f"it unpacks to over {MOST_UNPACKED_BYTES // MEGABYTE} MB; export fewer pages")
    return content


@contextmanager
def parsing(kind: str) -> Iterator[None]:
    """The libraries raise whatever they meet in a damaged file, even failed assertions."""
    try:
        with np.errstate(all="ignore"):
            yield
    except (InkError, ImportError):
        raise
    except Exception as error:
        raise InkError(f"it is {kind} that is damaged or cut short") from error
