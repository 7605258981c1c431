"""Pictures of the demo hands' writing, on paper of several kinds."""

import cv2
import numpy as np
from PIL import Image

from inkpad import Hand, Page, sort_writing

NOTE = "Thank you for the lovely flowers\nand the kind words you sent us"


def written(text=NOTE, hand="demo-print", seed=0):
    return Hand.load(hand).write(text, Page("none"), seed=seed).sheets[0].lines


def draw(rgb, strokes, colour=(30, 40, 140), pen=3):
    points = [np.rint(8 * np.vstack([stroke[:1], stroke])).astype(np.int32) for stroke in strokes]
    return cv2.polylines(rgb, points, False, colour, pen, cv2.LINE_AA, 3)


def page_of(text=NOTE, hand="demo-print", per_mm=8.0, paper=(250, 248, 240), ruling=None, **pen):
    """(rows, columns, 3) bytes. `ruling` is "lines" or "squares"."""
    strokes = [stroke * per_mm for line in written(text, hand) for stroke in line.ink.strokes]
    low, high = np.concatenate(strokes).min(0) - 6 * per_mm, np.concatenate(strokes).max(0) + 6 * per_mm
    rgb = np.full((*(high - low).astype(int)[::-1], 3), paper, np.uint8)
    for offset in range(2 * bool(ruling)):
        rgb[offset :: int(5 * per_mm)] = (150, 170, 200)
        if ruling == "squares":
            rgb[:, offset :: int(5 * per_mm)] = (150, 170, 200)
    return draw(rgb, [stroke - low for stroke in strokes], **pen)


def photographed(rgb, corners=((0.12, 0.1), (0.9, 0.16), (0.95, 0.9), (0.05, 0.84))):
    """On a dark table, from an angle, in light that fails to one side."""
    rows, columns = rgb.shape[:2]
    size = np.array([1.25 * columns, 1.35 * rows])
    square = np.float32([[0, 0], [columns, 0], [columns, rows], [0, rows]])
    matrix = cv2.getPerspectiveTransform(square, np.float32(corners * size))
    photo = cv2.warpPerspective(rgb, matrix, size.astype(int).tolist(), borderValue=(70, 50, 30))
    photo = photo * np.linspace(1, 0.6, photo.shape[1])[:, None] + np.random.default_rng(0).normal(0, 3, photo.shape)
    return photo.clip(0, 255).astype(np.uint8)


def save(rgb, name="page.png", **options):
    Image.fromarray(rgb).save(name, **options)
    return name


def samples_in(path, text=None):
    """Of all its writers."""
    with sort_writing(path, text=text) as box:
        return [sample for pile in box.piles for sample in pile.samples()]


def pasted(size, *parts):
    """A card of this width and height, with each (picture, left, top) on it."""
    card = np.full((*size[::-1], 3), parts[0][0][0, 0])
    for rgb, left, top in parts:
        place = card[top : top + len(rgb), left : left + rgb.shape[1]]
        place[:] = np.minimum(place, rgb[: len(place), : place.shape[1]])
    return card
