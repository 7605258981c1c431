"""Pictures by which a person knows whose writing a pile is."""

import io
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from inkpad.ink.ink import Sample

if TYPE_CHECKING:
    from PIL.Image import Image

# Pixels.
WIDTH, MOST_LINE_HEIGHT, RIM = 1200, 150, 12
CAPTION_SIZE, SHEET_CELL = 22, (700, 230)
FAINT = 0.3  # The cover of the words that are not asked about.
CONTEXT = 1.5  # Line heights shown on each side of a word that is.
INK = (30, 30, 40)


def picture_of(samples: Sequence[Sample], word: tuple[float, float] | None = None) -> "Image":
    """The lines one under another, on white. `word` gives the left and right, in mm, of one to pick out."""
    from PIL import Image

    lines = [_line(sample, word) for sample in samples]
    size = (max(line.width for line in lines) + 2 * RIM, sum(line.height for line in lines) + 2 * RIM)
    picture, top = Image.new("RGB", size, "white"), RIM
    for line in lines:
        picture.paste(line, (RIM, top), line)
        top += line.height
    return picture


def sheet_of(captioned: Iterable[tuple[str, "Image"]]) -> bytes:
    """A PNG of pictures under their captions, two to a row."""
    import font_roboto
    from PIL import Image, ImageDraw, ImageFont, ImageOps

    width, height = SHEET_CELL
    room = (width - 2 * RIM, height - CAPTION_SIZE - 3 * RIM)
    pictures = [(caption, ImageOps.contain(picture, room)) for caption, picture in captioned]
    across = min(2, len(pictures))
    sheet = Image.new("RGB", (across * width, -(-len(pictures) // across) * height), "white")
    pen, font = ImageDraw.Draw(sheet), ImageFont.truetype(font_roboto.font_files["RobotoMedium"], CAPTION_SIZE)
    for number, (caption, picture) in enumerate(pictures):
        left, top = number % across * width, number // across * height
        pen.rectangle((left, top, left + width, top + height), "white", "#cccccc")
        pen.text((left + RIM, top + RIM), caption, "#0062b0", font)
        sheet.paste(picture, (left + RIM, top + CAPTION_SIZE + 2 * RIM))
    sheet.save(png := io.BytesIO(), "PNG")
    return png.getvalue()


def _line(sample: Sample, word: tuple[float, float] | None) -> "Image":
    from PIL import Image, ImageOps

    if not (clipping := sample.clipping):
        return _drawn(sample)
    image = Image.open(io.BytesIO(clipping.png)).convert("RGBA")
    cover = np.sqrt(np.asarray(image.getchannel("A")) / 255)  # Faded ink must be easy to read here.
    if word:
        left, right = (np.subtract(word, clipping.left_mm) * image.width / clipping.width_mm).tolist()
        x = np.arange(image.width)
        cover *= np.where((x > left - RIM / 2) & (x < right + RIM / 2), 1, FAINT)
        cover = cover[:, max(0, int(left - CONTEXT * image.height)) : int(right + CONTEXT * image.height)]
    line = Image.new("RGB", cover.shape[::-1], tuple(int(0.7 * own) for own in bytes.fromhex(clipping.colour[1:])))
    line.putalpha(Image.fromarray((255 * cover).astype(np.uint8)))
    return ImageOps.contain(line, (WIDTH, MOST_LINE_HEIGHT))


def _drawn(sample: Sample) -> "Image":
    from PIL import Image, ImageDraw

    corner, size = sample.ink.xy.min(0), np.ptp(sample.ink.xy, axis=0) + 1e-6
    scale = 2 * (np.array([WIDTH, MOST_LINE_HEIGHT]) / size).min()
    image = Image.new("RGBA", (size * scale + 2 * RIM).astype(int).tolist(), (*INK, 0))
    for stroke in sample.ink.strokes:
        xy = (np.vstack([stroke[:1] + 1 / scale, stroke]) - corner) * scale + RIM
        ImageDraw.Draw(image).line(xy.ravel().tolist(), INK, 6, "curve")
    return image.reduce(2)
