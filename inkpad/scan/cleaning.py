"""Separates ink from paper, whatever the light and the colours."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from inkpad.ink.ink import Array

FIRST_WINDOW = 1 / 30  # Of the longer side: wider than any pen, until the pen has been measured.
PAPER_WINDOW = 7  # Pen widths. Anything broader is shadow or artwork.
LEAST_CONTRAST, NOISE_MARGIN = 14, 5  # Ink is darker than both this, of 255, and this many times the paper's grain.
FAINTEST, WEAKEST_PEAK = 0.08, 0.45  # Shares of the ink's usual darkness: at its edge; somewhere in each mark.
FAINTEST_DOT = 0.28  # Likewise, somewhere in a dot.
NEIGHBOURHOOD = 12  # Pen widths within which marks are compared with each other.
EDGE = 0.55  # A line ends where it is this share as dark as its middle.


@dataclass(frozen=True, eq=False)
class Marks:
    """How much darker than the paper each pixel is."""

    darkness: Array  # (rows, columns) bytes
    mask: Array
    pen: float  # The usual width of a line, in pixels.
    floor: float  # Darkness that the paper's grain does not reach.
    light_ink: bool
    corner: tuple[int, int] = (0, 0)  # Left and top, in the picture.

    def around(self, middle: Array, reach: Array) -> "Marks":
        """The part within `reach`, across and down, of a point of the picture."""
        (left, top), (right, bottom) = (
            np.maximum([middle - reach - self.corner, middle + reach - self.corner], [[0], [1]]).astype(int).tolist()
        )
        part, corner = np.s_[top:bottom, left:right], (self.corner[0] + left, self.corner[1] + top)
        return replace(self, darkness=self.darkness[part], mask=self.mask[part], corner=corner)


def find_marks(rgb: Array) -> Marks:
    grey = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)
    if light_ink := _is_light_on_dark(grey):
        grey = 255 - grey
    darkness, floor = _darkness(grey, max(FIRST_WINDOW * max(grey.shape), 21), 0.7)
    pen = pen_width(ink_mask(darkness, 6, floor))
    darkness, floor = _darkness(grey, max(PAPER_WINDOW * pen, 15), pen / 5)
    mask = ink_mask(darkness, pen, floor)
    place, size = np.reshape(cv2.boundingRect(mask), (2, 2))
    return Marks(darkness, mask, pen_width(mask), floor, light_ink).around(place + size / 2, size / 2 + 2 * pen)


def blots(mask: Array, connectivity: int = 8) -> tuple[Array, Array]:
    """Each pixel's connected mark, 0 for the background, and OpenCV's statistics of each mark."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask, connectivity=connectivity)
    return labels, stats


def ink_level(darkness: Array, floor: float) -> float:
    """The darkness of the middle of an ordinary line."""
    counts = cv2.calcHist([darkness], [0], None, [256], [0, 256]).ravel() * (np.arange(256) > floor)
    weight = np.cumsum(counts * np.arange(256))
    return max(float(np.searchsorted(weight, 0.65 * weight[-1])), floor)


def ink_mask(darkness: Array, pen: float, floor: float) -> Array:
    """Bytes, 1 on ink. Each line is cut at a share of its own darkness, which keeps faint lines and small loops."""
    level, peak = ink_level(darkness, floor), cv2.dilate(darkness, _square(1.5 * pen))
    edge = cv2.convertScaleAbs(np.minimum(peak, min(int(1.2 * level), 255)), alpha=EDGE)
    mask = ((darkness > edge) & (darkness > max(FAINTEST * level, 0.6 * floor))).view(np.uint8)
    labels, stats = blots(mask)
    y, x = np.divmod(np.flatnonzero(mask.view(bool)), mask.shape[1])
    # Pencil is judged against the marks around it, not against a black heading far away.
    step = int(pen) + 1
    around = np.clip(
        cv2.dilate(peak[::step, ::step], _square(2 * NEIGHBOURHOOD))[y // step, x // step], level / 4, level
    )
    share, mark = darkness[y, x] / around * (darkness[y, x] > floor), labels[y, x]
    strong = np.bincount(mark, share > WEAKEST_PEAK, len(stats)) > 0.2 * pen**2
    # A pen barely touches the paper for a dot.
    dots = (stats[:, cv2.CC_STAT_AREA] > 0.25 * pen**2) & (stats[:, cv2.CC_STAT_AREA] < 5 * pen**2)
    strong |= dots & (np.bincount(mark, share > FAINTEST_DOT, len(stats)) > 0)
    return strong.view(np.uint8)[labels]


def pen_width(mask: Array) -> float:
    """Twice the area over the outline, for the middling mark."""
    labels, stats = blots(mask)
    if len(stats) < 2:
        return 1.0
    rim = np.bincount(labels[cv2.erode(mask, _square(3)) < mask], minlength=len(stats))[1:] + 1
    widths = 2.4 * stats[1:, cv2.CC_STAT_AREA] / rim  # A slanting outline has about 1.2 pixels to its length.
    return float(np.quantile(widths, 0.5, weights=np.sqrt(rim), method="inverted_cdf"))


def _square(side: float) -> Array:
    return np.ones((int(side) // 2 * 2 + 1,) * 2, np.uint8)


def _is_light_on_dark(grey: Array) -> bool:
    step = 1 + max(grey.shape) // 1200
    small = np.ascontiguousarray(grey[::step, ::step])
    standing_out = small.astype(np.float32) - cv2.medianBlur(small, max(small.shape) // 60 * 2 + 9)
    return bool((standing_out * standing_out * standing_out).sum() > 0 and np.median(small) < 160)


def _darkness(grey: Array, window: float, blur: float) -> tuple[Array, float]:
    """The share of the paper's light that each pixel lacks, of 255; and the floor."""
    grey = cv2.GaussianBlur(grey, (0, 0), blur)
    paper = cv2.blur(cv2.morphologyEx(grey, cv2.MORPH_CLOSE, _square(window)), (3, 3))
    # In deep shade a share of the light would be mostly noise.
    darkness = cv2.divide(
        cv2.subtract(paper, grey), np.maximum(paper, int(0.6 * np.median(paper[::8, ::8])) + 1), scale=255
    )
    low, usual = np.percentile(darkness[::3, ::3], [16, 50])
    return np.maximum(darkness, int(usual)) - int(usual), max(LEAST_CONTRAST, NOISE_MARGIN * float(usual - low))
