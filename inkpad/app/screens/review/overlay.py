"""Pictures of a page with its traced letters laid over it."""

from collections.abc import Sequence

import font_roboto
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from inkpad.ink import geometry
from inkpad.ink.ink import Array
from inkpad.scan.lines.page import ScannedPage
from inkpad.workflows.review.pictures import ReviewedLine
from inkpad.workflows.review.recutting import labels_of, rejected

COLOURS = ("#0062b0", "#d55e00", "#007a58", "#a23b8f")  # Neighbours differ to colour-blind eyes too.
REJECTED, CHOSEN = "#9a9a9a", "#ffe680"
FINE = 2  # Drawn at this many times the size, for smooth lines.
FADE = 0.55
LINE_REACH, LETTER_ROW = 3.0, 2.4  # x-heights from a line's middle: shown above and below it; to its typed letters.


def line_window(row: ReviewedLine, shape: float, letter: int | None, page: ScannedPage) -> Array:
    """(2, 2) corners of the line on its page, or of as much around `letter` as is `shape` times its height."""
    track, xy = row.line.reading.track, np.concatenate([stretch.xy for stretch in row.line.stretches])
    left, right = xy[:, 0].min() - track.x_height, xy[:, 0].max() + track.x_height
    reach = LINE_REACH * track.x_height
    if letter is not None and row.sample and right - left > 2 * reach * shape:
        middle = row.sample.ink.xy[np.abs(labels_of(row.sample) - letter).argmin(), 0] / page.pixel_mm
        left = np.clip(middle - reach * shape, left, right - 2 * reach * shape)
        right = left + 2 * reach * shape
    heights = np.interp(np.linspace(left, right), track.x, track.y)
    return np.array([[left, heights.min() - reach], [right, heights.max() + reach]])


def overlay(
    page: ScannedPage, rows: Sequence[ReviewedLine], window: Array, size: tuple[int, int], letter: int | None = None
) -> Image.Image:
    """The part of the page in `window`, fitted to `size`. With a `letter` to pick out, each is named too."""
    scale = FINE * float((size / (window[1] - window[0])).min())
    width, height = np.maximum((window[1] - window[0]) * scale, FINE).astype(int).tolist()
    matrix = (1 / scale, 0, window[0, 0], 0, 1 / scale, window[0, 1])
    image = Image.fromarray(page.rgb).transform(
        (width, height), Image.Transform.AFFINE, matrix, Image.Resampling.BILINEAR, fillcolor="white"
    )
    image = Image.blend(image, Image.new("RGB", image.size, "white"), FADE if rows else 0)
    for row in rows:
        _draw_row(ImageDraw.Draw(image), page, row, window[0], scale, letter)
    return image.reduce(FINE)


def _draw_row(
    pen: ImageDraw.ImageDraw, page: ScannedPage, row: ReviewedLine, corner: Array, scale: float, letter: int | None
) -> None:
    if not row.sample:
        return
    ink, labels, struck, track = row.sample.ink, labels_of(row.sample), rejected(row.sample), row.line.reading.track
    xy, width = (ink.xy / page.pixel_mm + 0.5 - corner) * scale, max(FINE + 1, round(0.12 * track.x_height * scale))
    colours = [REJECTED if own in struck else COLOURS[own % len(COLOURS)] for own in range(labels.max() + 1)]
    for x, y in xy[labels == letter].tolist():
        pen.circle((x, y), 2.2 * width, CHOSEN)
    stroke = ink.stroke_of_point
    for start, stop in zip(*geometry.runs(labels * len(ink.ends) + stroke), strict=True):
        joined = stop < len(xy) and stroke[stop] == stroke[start]
        pen.line(xy[start : stop + joined].ravel().tolist(), colours[labels[start]], width, "curve")
        pen.circle(xy[start].tolist(), width / 2, colours[labels[start]])
    if letter is not None:
        font, text = (
            ImageFont.truetype(font_roboto.font_files["RobotoMedium"], 0.8 * track.x_height * scale),
            "".join(row.text.split()),
        )
        for own in np.unique(labels).tolist():
            x = float(np.median(xy[labels == own, 0]))
            y = (np.interp(x / scale + corner[0], track.x, track.y) + LETTER_ROW * track.x_height - corner[1]) * scale
            pen.text((x, y), text[own], colours[own], font, "ms", stroke_width=FINE, stroke_fill="white")
            if own in struck:
                pen.line([x - 3 * width, y + width, x + 3 * width, y - 5 * width], "black", FINE)
