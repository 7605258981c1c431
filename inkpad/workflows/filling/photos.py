"""Makes a PDF of a photographed or scanned form: flat, level, evenly lit and of a paper's size."""

import io

import cv2
import numpy as np
from PIL import Image

from inkpad.ink.ink import Array
from inkpad.page.paper_policy import PLAIN_PAPERS, usual_paper
from inkpad.page.settings import UNITS_MM, paper_size
from inkpad.scan.paper.framing import flatten
from inkpad.scan.pictures import Picture, open_pictures
from inkpad.storage.files import PathLike

TRUE_SIDE_MM = (100, 440)  # A scan's own scale is believed if it makes the longer side this long.
SAME_SHAPE = 0.08  # By which perspective may change a sheet's proportions.
LONGEST_SIDE, JPEG_QUALITY = 2900, 88  # A4 at 250 dpi.
LIGHT_SIDE, LIGHT_REACH = 120, 35  # The light is judged in a picture this small, over this many of its pixels.
MOST_GAIN, PAPER_WHITE = 2.5, 246  # What is this light, once evenly lit, becomes white.
RIM_MM = 3.0  # Round a sheet that is cut out, where a sliver of the table may show.
SLANTS = np.arange(-6, 6.01, 0.05)  # Degrees.


def pdf_of_pictures(path: PathLike) -> bytes:
    """It holds only their pixels."""
    (first, *others), stream = [_sheet(picture) for picture in open_pictures(path)], io.BytesIO()
    first.save(stream, "PDF", save_all=True, append_images=others, dpi=first.info["dpi"], quality=JPEG_QUALITY)
    return stream.getvalue()


def _sheet(picture: Picture) -> Image.Image:
    flat = flatten(picture)
    pixels, cut_out = np.array(flat.rgb.shape[1::-1]), flat.rgb.shape != picture.rgb.shape
    papers = [
        np.array(paper_size(name))[:: -1 if pixels[0] > pixels[1] else 1] for name in (usual_paper(), *PLAIN_PAPERS)
    ]
    size = pixels * (picture.pixel_mm or 0)
    if cut_out or not TRUE_SIDE_MM[0] < size.max() < TRUE_SIDE_MM[1]:
        alike = (own for own in papers if cut_out and abs(np.diff(np.log(own / pixels))[0]) < SAME_SHAPE)
        size = next(alike, pixels * (papers[0] / pixels).min())
    per_mm = min(LONGEST_SIDE, pixels.max()) / size.max()
    rgb = cv2.resize(flat.rgb, np.maximum(np.rint(size * per_mm), 1).astype(int).tolist(), interpolation=cv2.INTER_AREA)
    rgb = _evenly_lit(rgb)
    if cut_out and (rim := round(RIM_MM * per_mm)):
        rgb[:rim] = rgb[-rim:] = rgb[:, :rim] = rgb[:, -rim:] = 255
    image = Image.fromarray(_levelled(rgb))
    image.info["dpi"] = (per_mm * UNITS_MM["in"],) * 2
    return image


def _evenly_lit(rgb: Array) -> Array:
    small = cv2.resize(rgb, (LIGHT_SIDE, LIGHT_SIDE), interpolation=cv2.INTER_AREA)
    wider = np.pad(small, [(LIGHT_REACH,) * 2] * 2 + [(0, 0)], "edge")  # So that light may fall away to the edge.
    light = cv2.blur(cv2.morphologyEx(wider, cv2.MORPH_CLOSE, np.ones((LIGHT_REACH,) * 2, np.uint8)), (3, 3))
    light = np.maximum(light[LIGHT_REACH:-LIGHT_REACH, LIGHT_REACH:-LIGHT_REACH], round(255 / MOST_GAIN))
    return cv2.divide(rgb, cv2.resize(light, rgb.shape[1::-1]), scale=255 * 255 / PAPER_WHITE)


def _levelled(rgb: Array) -> Array:
    """Turned to where its print lies in the sharpest rows."""
    y, x = np.nonzero(rgb[::2, ::2, 1] < 160)
    if not len(x):
        return rgb
    step = len(x) // 50_000 + 1
    rows = (np.rint(y[::step] - x[::step] * np.tan(np.radians(slant))).astype(int) for slant in SLANTS)
    sharpness = np.array([np.square(np.bincount(own - own.min())).sum() for own in rows])
    if abs(slant := SLANTS[sharpness == sharpness.max()].mean()) < 0.04:
        return rgb
    turn = cv2.getRotationMatrix2D((rgb.shape[1] / 2, rgb.shape[0] / 2), float(slant), 1)
    return cv2.warpAffine(rgb, turn, rgb.shape[1::-1], flags=cv2.INTER_CUBIC, borderValue=(255, 255, 255))
