"""Tells the paper that has writing on it from the table, the cloth or the thumb around it."""

import cv2
import numpy as np

from inkpad.ink.ink import Array

LOOKING_SIDE, GROUND_SHRINK = 1280, 4  # Pixels in which ink is looked for; the ground is so many times coarser.
WITHOUT_INK = 9  # Pixels of the ground. A median this wide hides the writing.
BOUNDARY = 0.16  # Change in colour, as a share of the light, at which one surface ends and another begins.
LEAST_SURFACE = 0.015  # Of the picture. Anything smaller is part of a pattern.
LEAST_CONTRAST, GRAIN_MARGIN = 0.04, 8.0  # Ink stands out by this share of the light, and this many times the grain.
LEAST_INK, LEAST_OF_MOST = 2e-4, 0.03  # Of the picture, and of the most on any surface, for one to be written on.
LEAST_SURROUNDINGS = 0.1  # Of the picture. A narrower rim does no harm, and may hold the ends of lines.


def shrunk(image: Array, scale: float) -> Array:
    if scale >= 1:
        return image
    size = np.maximum(np.rint(np.multiply(image.shape[1::-1], scale)), 1).astype(int).tolist()
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA)


def written_ground(rgb: Array) -> Array | None:
    """A coarse mask of the surfaces with writing on them, or None if that is about the whole picture."""
    step = max(1, max(rgb.shape) // LOOKING_SIDE)
    rgb = shrunk(rgb[: len(rgb) // step * step, : rgb.shape[1] // step * step], 1 / step) if len(rgb) > step else rgb
    coarse = shrunk(rgb, LOOKING_SIDE / GROUND_SHRINK / max(rgb.shape))
    if min(coarse.shape[:2]) < 4 * WITHOUT_INK or max(rgb.shape) < LOOKING_SIDE / 2:
        return None
    coarse = cv2.medianBlur(coarse, WITHOUT_INK)
    change = cv2.morphologyEx(coarse, cv2.MORPH_GRADIENT, np.ones((5, 5), np.uint8)).max(2) / (coarse.max(2) + 30.0)
    _, surfaces, stats, _ = cv2.connectedComponentsWithStats((change < BOUNDARY).view(np.uint8), connectivity=4)
    large = np.flatnonzero(stats[1:, cv2.CC_STAT_AREA] > LEAST_SURFACE * surfaces.size) + 1
    ink = _ink_on(large, surfaces, coarse, rgb)
    ground = np.zeros(surfaces.shape, np.uint8)
    for surface in large[ink > max(LEAST_INK, LEAST_OF_MOST * ink.max(initial=0))]:
        cv2.fillConvexPoly(ground, cv2.convexHull(cv2.findNonZero((surfaces == surface).view(np.uint8))), 1)
    # What lies between two written surfaces is a fold or the edge of a shadow.
    ground = cv2.morphologyEx(ground, cv2.MORPH_CLOSE, np.ones((2 * WITHOUT_INK + 1,) * 2, np.uint8))
    return ground if 0 < ground.mean() < 1 - LEAST_SURROUNDINGS else None


def _ink_on(wanted: Array, surfaces: Array, coarse: Array, rgb: Array) -> Array:
    """For each of the `wanted` surfaces, the share of the picture that stands out from its grain."""
    grey, size = cv2.blur(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), (2, 2)), rgb.shape[1::-1]
    bare = cv2.resize(cv2.cvtColor(coarse, cv2.COLOR_RGB2GRAY), size)
    contrast = cv2.absdiff(grey, bare)[::2, ::2] / (bare[::2, ::2] + np.float32(30))
    surfaces = cv2.resize(surfaces, contrast.shape[::-1], interpolation=cv2.INTER_NEAREST)
    each = (contrast[surfaces == surface] for surface in wanted)
    return np.array([(own > max(LEAST_CONTRAST, GRAIN_MARGIN * np.median(own))).sum() for own in each]) / contrast.size
