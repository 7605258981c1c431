"""Takes the lines of ruled and squared paper out from under the writing."""

import cv2
import numpy as np

from inkpad.ink.ink import Array
from inkpad.scan.paper.cleaning import blots

SEARCH_PEN = 2.5  # Ruling is looked for in a picture where the pen is at most this many pixels wide.
STRAIGHT, LEAST_LENGTH = 22, 60  # Pen widths: straight for longer than any letter is, and longer than a long dash.
SLOPES = np.linspace(-0.24, 0.24, 17)  # A page in a photo bends.
FAINTEST = 5  # Darkness, of 255, below which a line is no rule.
MARGIN = 1.5  # A rule is darker in places than along its length.


def remove_ruling(darkness: Array, pen: float, slopes: Array = SLOPES) -> Array:
    """`darkness` is bytes, and roughly level."""
    shrink = min(1, SEARCH_PEN / pen)
    for _ in range(2):
        small = cv2.resize(darkness, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
        rules = _level_rules(small, max(pen * shrink, SEARCH_PEN), slopes)
        if rules.any():
            darkness = _subtract(darkness, cv2.resize(rules, darkness.shape[::-1]), pen)
        darkness = cv2.transpose(darkness)
    return darkness


def _level_rules(darkness: Array, pen: float, slopes: Array) -> Array:
    """The darkness of the long, thin, nearly level lines."""
    rows, columns = darkness.shape
    rules, along = np.zeros_like(darkness), np.ones((1, int(STRAIGHT * pen) | 1), np.uint8)
    if columns < LEAST_LENGTH * pen:
        return rules
    for slope in slopes:
        shear = np.array([[1, 0, 0], [slope, 1, max(0, -slope * columns)]])
        level = cv2.blur(cv2.warpAffine(darkness, shear, (columns, rows + int(abs(slope) * columns))), (5, 1))
        level = cv2.morphologyEx(level, cv2.MORPH_OPEN, along, borderValue=0)
        level = cv2.morphologyEx(level, cv2.MORPH_TOPHAT, np.ones((int(3 * pen) | 1, 1), np.uint8))
        rules = cv2.max(
            rules, cv2.warpAffine(level, shear, (columns, rows), flags=cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR)
        )
    labels, stats = blots((rules > FAINTEST).view(np.uint8))
    long = stats[:, cv2.CC_STAT_WIDTH] > LEAST_LENGTH * pen
    long[0] = False
    return rules * long[labels]


def _subtract(darkness: Array, rules: Array, pen: float) -> Array:
    rules = cv2.dilate(rules, np.ones((int(pen / 2) | 3, 1), np.uint8))
    left = cv2.subtract(darkness, cv2.convertScaleAbs(rules, alpha=MARGIN))
    # What is clearly darker than the rule is ink, and so is what has ink both above and below.
    left = np.minimum(darkness, cv2.convertScaleAbs(left, alpha=2.5))
    return np.minimum(darkness, cv2.morphologyEx(left, cv2.MORPH_CLOSE, np.ones((int(2 * pen) | 3, 1), np.uint8)))
