"""The print on a page, as a picture."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import ArrayLike

from inkpad.ink.ink import Array
from inkpad.workflows.filling.blanks import Spot

PER_MM = 8  # Pixels.
DARKER, FAINT = 36, 18  # Of 255, against its paper: print, and a pale line that may still part two boxes.
SHADE_STEP, SOLID = 6, 110  # Likewise the edge of a tint; and the lightness of a dark area.
PRINT_MM = 1.5  # Marks thinner than this are print, and wider ones are areas.
LEAST_LINE_MM, THICKEST_MM = 7.0, 0.9  # Of a line to write on.
CLEAR_MM, ROOM_MM = 3.2, 8.0  # Above a line: what must be empty, and the most that writing takes.
LEAST_ROOM_MM = 25.0  # The width that is worth writing in, beside other things.


@dataclass(frozen=True)
class Marks:
    page: int
    print: Array  # (rows, columns) 1 where there is any.
    edges: Array  # Likewise, with the edges of tinted areas.

    @classmethod
    def of(cls, grey: Array, page: int) -> "Marks":
        paper = cv2.morphologyEx(grey, cv2.MORPH_CLOSE, kernel(PRINT_MM, PRINT_MM))
        depth = cv2.subtract(paper, grey)
        printed = (depth > DARKER) | (paper < SOLID) | _pale_lines(depth)
        steps = cv2.morphologyEx(cv2.medianBlur(paper, 5), cv2.MORPH_GRADIENT, kernel(0.8, 0.8)) > SHADE_STEP
        return cls(
            page,
            blots_where(printed.astype(np.uint8), cv2.CC_STAT_AREA, least=3),
            (printed | steps | (depth > FAINT)).astype(np.uint8),
        )

    @property
    def whole(self) -> Spot:
        return self.spot(0, 0, *self.print.shape[::-1])

    def spot(self, x: int, y: int, width: int, height: int) -> Spot:
        return Spot(self.page, *(int(side) / PER_MM for side in (x, y, x + width, y + height)))

    def within(self, spot: Spot, inset: float = 0) -> Array:
        sides = (spot.left + inset, spot.top + inset, spot.right - inset, spot.bottom - inset)
        left, top, right, bottom = (max(0, round(side * PER_MM)) for side in sides)
        return self.print[top:bottom, left:right]

    def clear_of_print(self, x: float, y: float) -> tuple[float, float]:
        """A point near this one from which to write: on a line that is close, and after any words there."""
        strip = self.within(Spot(self.page, x, top := max(0, y - CLEAR_MM), x + 2 * LEAST_LINE_MM, y + CLEAR_MM))
        if lines := runs(strip.mean(1) > 0.9) if strip.size else []:
            y = top + lines[-1][0]
        ahead = self.within(Spot(self.page, x, y - CLEAR_MM, x + 2 * LEAST_ROOM_MM, y - 1)).any(0)
        start = next((start for start, stop in runs(~ahead) if stop - start > LEAST_LINE_MM), 0)
        return max(0, min(x + start + bool(start), self.whole.right - LEAST_LINE_MM)), max(y, ROOM_MM)

    def line_at(self, x: float, y: float) -> Spot:
        """Room to write from a point, as far as the next print or the margin."""
        ahead = self.within(Spot(self.page, x + LEAST_LINE_MM, y - CLEAR_MM, self.whole.right, y - 1)).any(0)
        stop = x + LEAST_LINE_MM + ahead.argmax() / PER_MM - 1 if ahead.any() else self.whole.right - ROOM_MM
        right = min(max(stop, x + LEAST_ROOM_MM), self.whole.right)
        return Spot(self.page, x, max(0, y - ROOM_MM), float(right), y)


def kernel(width_mm: float, height_mm: float) -> Array:
    return np.ones((round(height_mm * PER_MM) | 1, round(width_mm * PER_MM) | 1), np.uint8)


def _pale_lines(depth: Array) -> Array:
    """Too faint to tell from noise except by their length."""
    ridges = cv2.morphologyEx(cv2.blur(depth, (4 * PER_MM, 1)), cv2.MORPH_TOPHAT, kernel(0, THICKEST_MM))
    ridges[cv2.dilate(depth, kernel(5, 1)) > 2 * DARKER] = 0  # Blurred print.
    wandering = cv2.dilate((ridges > SHADE_STEP).astype(np.uint8), kernel(0, 0.3))
    return cv2.morphologyEx(wandering, cv2.MORPH_OPEN, kernel(LEAST_ROOM_MM, 0)).astype(bool) & (ridges > SHADE_STEP)


def blots_where(mask: Array, measure: int, least: float = 0, most: float = np.inf) -> Array:
    """Only its connected parts for which one of OpenCV's measures, in pixels, is in that range."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask)
    return mask & np.take((stats[:, measure] >= least) & (stats[:, measure] <= most), np.asarray(labels, np.intp))


def runs(flags: ArrayLike) -> list[tuple[float, float]]:
    """Where each stretch of true values starts and stops, in mm."""
    changes = np.flatnonzero(np.diff(np.asarray(flags, np.int8), prepend=0, append=0)) / PER_MM
    return [(start, stop) for start, stop in changes.reshape(-1, 2).tolist()]
