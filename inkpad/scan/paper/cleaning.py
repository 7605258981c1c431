"""Separates ink from paper, whatever the light and the colours."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from inkpad.ink.ink import Array
from inkpad.scan.paper.ground import shrunk, written_ground

FIRST_SIDE = 1600  # Pixels. The pen is first measured in a picture no larger, where grain is not taken for ink.
FIRST_WINDOW = 1 / 30  # Of the longer side: wider than any pen, until the pen has been measured.
PAPER_WINDOW = 7  # Pen widths. Anything broader is shadow or artwork.
LEAST_CONTRAST, NOISE_MARGIN = 14, 5  # Ink is darker than both this, of 255, and this many times the paper's grain.
FADED, MOST_GAIN = 60, 3.0  # Ink that is less dark than this, of 255, is darkened, by at most so many times.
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
    corner: tuple[int, int] = (0, 0)  # Left and top, in the picture at `scale`.
    scale: float = 1.0  # These pixels, for each of the picture's.

    @property
    def matrix(self) -> Array:
        """(3, 3) from the picture's pixels to these."""
        shift = (self.scale - 1) / 2 - np.array(self.corner)
        return np.array([[self.scale, 0, shift[0]], [0, self.scale, shift[1]], [0, 0, 1]])

    def around(self, middle: Array, reach: Array) -> "Marks":
        """The part within `reach`, across and down, of a point of these pixels."""
        (left, top), (right, bottom) = np.maximum([middle - reach, middle + reach], [[0], [1]]).astype(int).tolist()
        part, corner = np.s_[top:bottom, left:right], (self.corner[0] + left, self.corner[1] + top)
        return replace(self, darkness=self.darkness[part], mask=self.mask[part], corner=corner)

    def trimmed(self) -> "Marks":
        place, size = np.reshape(cv2.boundingRect(self.mask), (2, 2))
        return self.around(place + size / 2, size / 2 + 2 * self.pen)

    def only(self, mask: Array) -> "Marks":
        """With just these of the marks."""
        darkness = self.darkness * cv2.dilate(mask, _square(2 * self.pen))
        return replace(self, darkness=darkness, mask=mask, pen=pen_width(mask)).trimmed()


def find_marks(rgb: Array, broadest_pen: float = np.inf) -> Marks:
    """The marks on the paper. A large picture is shrunk until its pen is no more than `broadest_pen` pixels wide."""
    grey, ground = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), written_ground(rgb)
    first_scale = min(1, FIRST_SIDE / max(grey.shape))
    first = shrunk(grey, first_scale)
    if light_ink := _is_light_on_dark(first, ground):
        grey, first = 255 - grey, 255 - first
    darkness, floor = darkness_of(first, max(FIRST_WINDOW * max(first.shape), 21), 0.7, ground)
    pen = pen_width(ink_mask(darkness, 5, floor)) / first_scale
    gain = float(np.clip(FADED / ink_level(darkness, floor), 1, MOST_GAIN))
    scale = float(np.clip(broadest_pen / pen, first_scale, 1))
    darkness, floor = darkness_of(
        shrunk(grey, scale), max(PAPER_WINDOW * pen * scale, 15), pen * scale / 5, ground, gain
    )
    mask = ink_mask(darkness, pen * scale, floor)
    return Marks(darkness, mask, pen_width(mask), floor, light_ink, scale=scale).trimmed()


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


def _within(ground: Array | None, image: Array) -> Array:
    """The coarse mask of the ground at the size of `image`."""
    if ground is None:
        return np.ones(image.shape, bool)
    return cv2.resize(ground, image.shape[::-1], interpolation=cv2.INTER_NEAREST).view(bool)


def _is_light_on_dark(grey: Array, ground: Array | None) -> bool:
    step = 1 + max(grey.shape) // 1200
    small = np.ascontiguousarray(grey[::step, ::step])
    if np.median(small[paper := _within(ground, small)]) >= 160:
        return False
    standing_out = (small.astype(np.float32) - cv2.medianBlur(small, max(small.shape) // 60 * 2 + 9))[paper]
    return bool((standing_out * standing_out * standing_out).sum() > 0)


def darkness_of(
    grey: Array, window: float, blur: float, ground: Array | None = None, gain: float = 1.0
) -> tuple[Array, float]:
    """The share of the paper's light that each pixel lacks, of 255, times `gain`; and the floor."""
    grey, within = cv2.GaussianBlur(grey, (0, 0), blur), _within(ground, grey)
    paper = cv2.blur(cv2.morphologyEx(grey, cv2.MORPH_CLOSE, _square(window)), (3, 3))
    # In deep shade a share of the light would be mostly noise.
    least_light = int(0.6 * np.median(paper[::3, ::3][within[::3, ::3]])) + 1
    darkness = cv2.divide(cv2.subtract(paper, grey), np.maximum(paper, least_light), scale=255 * gain)
    low, usual = np.percentile(darkness[::3, ::3][within[::3, ::3]], [16, 50])
    floor = max(LEAST_CONTRAST, NOISE_MARGIN * float(usual - low))
    return (np.maximum(darkness, int(usual)) - int(usual)) * within, floor
