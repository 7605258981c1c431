"""Cuts traced writing out of its page, with the colour, width and density of its ink."""

import io
from collections.abc import Sequence

import cv2
import numpy as np
from PIL import Image

from inkpad.ink.ink import LUMA, Array, Clipping
from inkpad.scan.lines.page import ScannedPage

FRINGE = 2.5  # Pen widths kept around the centre lines. Nothing else on the page is stored.
PAPER_WINDOW = 7  # Pen widths. Anything broader is shadow or artwork.
ZOOMS = (0.6, 1.8)  # Times the levelled page's pixels. Within these, a clipping's pixels are the size of its picture's.
SHARPENING = 4  # The most times darker than the cleaned page that a pixel may be, which keeps the ruling out.
ON_WHITE = (20, 20, 20)  # Stands in for white or silver ink, which would not show on paper.
FULL_COVER = 99.5  # Percentile of a line's darkness at which the ink hides the paper.
ALPHA_STEP = 255 / 31  # More levels of cover look no different, and take more room.


def clip(page: ScannedPage, strokes: Sequence[Array]) -> Clipping:
    """The paper under these (points, 2) strokes, which are in the page's pixels."""
    levelled, xy = page.levelled, np.concatenate(strokes)
    zoom, reach = float(np.clip(1 / levelled.scale, *ZOOMS)), FRINGE * levelled.pen
    corner = np.floor(xy.min(0) - reach)
    width, height = np.ceil((xy.max(0) + reach + 1 - corner) * zoom).astype(int).tolist()
    to_clipping, pen = zoom * np.column_stack([np.eye(2), -corner]), levelled.pen * zoom
    centre = np.zeros((height, width), np.uint8)
    lines = [np.rint((np.vstack([stroke[:1], stroke]) - corner) * zoom).astype(np.int32) for stroke in strokes]
    cv2.polylines(centre, lines, False, 1)
    near = cv2.dilate(centre, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (int(FRINGE * pen + 1) | 1,) * 2)) > 0
    cleaned = cv2.warpAffine(levelled.darkness, to_clipping, (width, height)) / 255
    rgb = _cut(page.picture.rgb, to_clipping @ np.vstack([levelled.matrix, [0, 0, 1]]), width, height)
    absorbed = _absorbed(255 - rgb if page.light_ink else rgb, pen, ~near)
    darkness = np.clip(absorbed @ LUMA, 0, SHARPENING * cleaned) * near
    along = darkness[centre > 0]
    full = max(float(np.percentile(along, FULL_COVER)), 0.01)
    # Summed across the line, since JPEG spreads colour wider than darkness.
    tint = np.maximum(absorbed[near & (cleaned > 0)].sum(0), 1e-6)
    colour = np.array(ON_WHITE if page.light_ink else 255 * (1 - full * tint / (tint @ LUMA)).clip(0), np.uint8)
    alpha = np.rint(np.minimum(darkness / full, 1) * 255 / ALPHA_STEP) * ALPHA_STEP
    image = Image.new("RGB", (width, height), tuple(colour.tolist()))
    image.putalpha(Image.fromarray(np.rint(alpha).astype(np.uint8)))
    image.save(png := io.BytesIO(), "PNG")
    length = sum(np.linalg.norm(np.diff(stroke, axis=0), axis=1).sum() for stroke in strokes) * zoom
    pen = min(pen, 1.15 * darkness.sum() / (along.mean() * length + 1))
    x, y, across, down, pen = (np.array([*corner * zoom - 0.5, width, height, pen]) * page.pixel_mm / zoom).tolist()
    density = float(np.minimum(along / full, 1).mean())
    return Clipping(png.getvalue(), x, y, across, down, f"#{colour.tobytes().hex()}", pen, density)


def _cut(rgb: Array, matrix: Array, width: int, height: int) -> Array:
    return cv2.warpAffine(rgb, matrix, (width, height), flags=cv2.INTER_LANCZOS4, borderMode=cv2.BORDER_REPLICATE)


def _absorbed(rgb: Array, pen: float, bare: Array) -> Array:
    """The share of the paper's red, green and blue that each pixel lacks. That takes out the paper's tint."""
    window = np.ones((int(PAPER_WINDOW * pen) | 1,) * 2, np.uint8)
    paper = cv2.blur(cv2.morphologyEx(cv2.blur(rgb, (3, 3)), cv2.MORPH_CLOSE, window), window.shape)
    through = rgb / np.maximum(paper, np.float32(1))
    return 1 - through / np.maximum(np.median(through[bare][::7], axis=0), 0.5) if bare.any() else 1 - through
