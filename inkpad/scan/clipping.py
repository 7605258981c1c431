"""Cuts traced writing out of its page, with the colour, width and density of its ink."""

import io
from collections.abc import Sequence

import cv2
import numpy as np
from PIL import Image

from inkpad.ink.ink import Array, Clipping
from inkpad.scan.page import ScannedPage

FRINGE = 2.5  # Pen widths kept around the centre lines. Nothing else on the page is stored.
ON_WHITE = (40, 40, 40)  # Stands in for white or silver ink, which would not show on paper.
FULL_COVER = 90  # Percentile of a line's darkness at which the ink hides the paper.
ALPHA_STEP = 17  # Sixteen levels of cover look no different, and pack into half the room.


def clip(page: ScannedPage, strokes: Sequence[Array]) -> Clipping:
    """The paper under these (points, 2) strokes, which are in the page's pixels."""
    levelled, xy = page.levelled, np.concatenate(strokes)
    reach = int(FRINGE * levelled.pen) + 1
    left, top = np.maximum(xy.min(0) - reach, 0).astype(int).tolist()
    right, bottom = (xy.max(0) + reach + 1).astype(int).tolist()
    darkness, rgb, mask = (image[top:bottom, left:right] for image in (levelled.darkness, page.rgb, levelled.mask))
    centre = np.zeros_like(darkness)
    cv2.polylines(centre, [np.rint(np.vstack([s[:1], s]) - [left, top]).astype(np.int32) for s in strokes], False, 1)
    near = cv2.dilate(centre, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (reach | 1, reach | 1))) > 0
    along = darkness[centre > 0]
    full = max(float(np.percentile(along, FULL_COVER)), 1)
    alpha = np.rint(np.minimum(darkness / full, 1) * near * 255 / ALPHA_STEP) * ALPHA_STEP
    ink, paper = np.median(rgb[near & (darkness >= full - 1)], axis=0), np.percentile(rgb[::3, ::3], 70, axis=(0, 1))
    # Dividing by the paper takes out its tint and that of the light.
    colour = np.array(ON_WHITE if page.light_ink else np.minimum(255 * ink / (paper + 1), 255), np.uint8)
    image = Image.new("RGB", darkness.shape[::-1], tuple(colour.tolist()))
    image.putalpha(Image.fromarray(alpha.astype(np.uint8)))
    image.save(png := io.BytesIO(), "PNG")
    length = sum(np.linalg.norm(np.diff(stroke, axis=0), axis=1).sum() for stroke in strokes)
    pen = min(levelled.pen, 1.15 * mask[near].sum() / (length + 1))
    x, y, width, height, pen = (np.array([left - 0.5, top - 0.5, *image.size, pen]) * page.pixel_mm).tolist()
    density = float(np.minimum(along / full, 1).mean())
    return Clipping(png.getvalue(), x, y, width, height, f"#{colour.tobytes().hex()}", pen, density)
