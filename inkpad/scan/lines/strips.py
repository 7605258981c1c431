"""What the paper network sees and says. Training shares this code.

A strip is one written line, straightened and upright, with the middle of its small letters along the middle row.
"""

import cv2
import numpy as np

from inkpad.ink import geometry
from inkpad.ink.ink import Array
from inkpad.text.alphabet import OTHER

X_HEIGHT = 10  # Strip pixels.
ROWS = 48
FINE = 3  # A strip is made at this many times its size and then shrunk, so that thin lines survive.
FRAME = 2  # Columns for each frame of scores.
COLUMN_STEP = 4  # A strip's width is a multiple of this.

INK = 170  # Of 255, in a grey strip.
PITCH = 10  # Pixels. A grey strip is stretched until its letters are this wide, on average.
STRETCHES = (0.5, 1.7)

# A frame's classes: the left and right half of each character, then these.
SPACE, SCRAWL, PRINT = range(2 * OTHER, 2 * OTHER + 3)
CLASSES = 2 * OTHER + 3

# What is said of a point on the ink. All but the last two are log odds.
OWN = 0  # It belongs to this line, not to one above or below.
ALONG, AGAINST = 1, 2  # The pen passed in the given direction; in the opposite one. Both, where it went back.
LANDS, LIFTS = 3, 4
TO_MIDDLE = 5  # x-heights to the right at which its letter's middle lies.
PROGRESS = 6  # How far through its letter the pen was, from -1 to 1.
POINT_OUTPUTS = 7


def shrink(fine: Array) -> Array:
    """(ROWS, columns) network input from a byte mask FINE times as large. Thin and broad pens come out equally dark."""
    strip = cv2.resize(fine, None, fx=1 / FINE, fy=1 / FINE, interpolation=cv2.INTER_AREA).astype(np.float32)
    return strip * (strip.sum() / (np.square(strip).sum() + 1))


def grey_strip(darkness: Array, level: float, across: Array, down: Array) -> Array:
    """Bytes, INK on an ordinary line, sampled at page points that are given twice as densely as the strip's pixels."""
    fine = cv2.remap(darkness, across.astype(np.float32), down.astype(np.float32), cv2.INTER_LINEAR)
    return cv2.convertScaleAbs(cv2.resize(fine, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), alpha=INK / level)


def unstretched(scores: Array, stretch: float, frames: int) -> Array:
    """(frames, CLASSES) log probabilities at a strip's frames, from those of it made `stretch` times as wide."""
    edges = np.minimum(np.arange(frames + 1) * stretch, len(scores))
    running = np.cumsum(np.pad(np.exp(scores), ((1, 0), (0, 0))), axis=0, dtype=np.float64)
    return np.log(np.diff(geometry.points_at(running, edges), axis=0) / stretch + 1e-9).astype(np.float32)
