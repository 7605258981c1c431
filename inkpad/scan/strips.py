"""What the paper network sees and says. Training shares this code.

A strip is one written line, straightened and upright, with the middle of its small letters along the middle row.
"""

import cv2
import numpy as np

from inkpad.ink.ink import Array
from inkpad.text.alphabet import OTHER

X_HEIGHT = 10  # Strip pixels.
ROWS = 48
FINE = 3  # A strip is made at this many times its size and then shrunk, so that thin lines survive.
FRAME = 2  # Columns for each frame of scores.
COLUMN_STEP = 4  # A strip's width is a multiple of this.

# A frame's classes: the left and right half of each character, then these.
SPACE, SCRAWL, PRINT = 2 * OTHER + np.arange(3)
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
