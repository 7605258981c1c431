"""The target that a printer's colours are measured by, and the reading of scans."""

import io
from typing import Any

import numpy as np
from PIL import Image, ImageFilter
from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

from inkpad.errors import FileError
from inkpad.ink.ink import Array
from inkpad.page.artwork import Artwork
from inkpad.page.settings import paper_size
from inkpad.printing.colour_correction import grid
from inkpad.printing.setups import Colour
from inkpad.storage.files import PathLike

ROWS, COLUMNS, PATCH_MM = 18, 12, 11
FRAME = (0.9, 0.0, 0.4)  # Vivid, so that it cannot be taken for a scanner's shadow or for text.
VIVID = 45  # Between the strongest and weakest of red, green and blue, out of 255.
SEARCH_PIXELS, PATCH_PIXELS = 900, 12
LEAST_AGREEMENT = 0.8  # Correlation between what was sent and what was seen.
INK_SHARE, LEAST_CONTRAST = 0.25, 0.15  # The darkest share of the ink is its colour; the rest is edges.


def _patches() -> Array:
    """(ROWS, COLUMNS, 3), shuffled so that uneven light does not pass for a trend in colour."""
    colours = grid(6)
    return colours[np.arange(len(colours)) * 89 % len(colours)].reshape(ROWS, COLUMNS, 3)


def blank_pdf(paper: str) -> tuple[Any, float, float]:
    width, height = sorted(paper_size(paper))
    canvas = Canvas(io.BytesIO(), (width * mm, height * mm), invariant=1)
    canvas.setViewerPreference("PrintScaling", "None")
    return canvas, width, height


def colour_target(paper: str) -> bytes:
    canvas, width, height = blank_pdf(paper)
    canvas.scale(mm, mm)
    canvas.translate((width - COLUMNS * PATCH_MM) / 2, (height + ROWS * PATCH_MM) / 2)
    canvas.setFont("Helvetica", 3.5)
    canvas.drawString(-PATCH_MM, PATCH_MM + 4, "Scan this in colour, then run: inkpad printer calibrate SCAN")
    canvas.scale(PATCH_MM, -PATCH_MM)
    canvas.setFillColorRGB(*FRAME)
    canvas.rect(-1, -1, COLUMNS + 2, ROWS + 2, stroke=0, fill=1)
    for (row, column), colour in zip(np.ndindex(ROWS, COLUMNS), _patches().reshape(-1, 3).tolist(), strict=True):
        canvas.setFillColorRGB(*colour)
        canvas.rect(column, row, 1, 1, stroke=0, fill=1)
    return canvas.getpdfdata()


def read_target(scan: PathLike) -> tuple[tuple[Colour, Colour], ...]:
    """Each patch as it was sent, and as the scan shows it beside white paper. The page may lie any way up."""
    image, sent = _scanned(scan, SEARCH_PIXELS), _patches().reshape(-1, 3)
    vivid = Image.fromarray((np.ptp(np.asarray(image), axis=2) > VIVID).astype(np.uint8))
    y, x = np.nonzero(np.asarray(vivid.filter(ImageFilter.MinFilter(7)).filter(ImageFilter.MaxFilter(7))))
    for turns in range(4 if len(x) else 0):
        corners = np.roll([(x + y).argmin(), (x - y).argmin(), (x + y).argmax(), (x - y).argmax()], turns)
        size = (COLUMNS + 2) * PATCH_PIXELS, (ROWS + 2) * PATCH_PIXELS
        flat = image.transform(size, Image.Transform.QUAD, np.column_stack([x, y])[corners].ravel().tolist())
        cells = np.asarray(flat).reshape(ROWS + 2, PATCH_PIXELS, COLUMNS + 2, PATCH_PIXELS, 3)
        middle = slice(PATCH_PIXELS // 4, -PATCH_PIXELS // 4)
        seen = cells[1:-1, middle, 1:-1, middle].mean((1, 3)).reshape(-1, 3)
        if seen.std() and np.corrcoef(sent.ravel(), seen.ravel())[0, 1] > LEAST_AGREEMENT:
            seen /= np.maximum(seen[sent.sum(1).argmax()], 1)
            return tuple(zip(map(tuple, sent.tolist()), map(tuple, seen.round(4).tolist()), strict=True))
    raise FileError(f"cannot find the colour target in {scan}; scan the whole page, in colour and roughly straight")


def ink_colour(scan: PathLike) -> str:
    """Of the writing in a scan, beside white paper, as #rrggbb."""
    pixels = np.asarray(_scanned(scan, 4 * SEARCH_PIXELS)).reshape(-1, 3)
    paper = np.maximum(np.median(pixels[::7], axis=0), 1)
    darkness = 1 - pixels.sum(1) / paper.sum()
    if not (inked := darkness > LEAST_CONTRAST).any():
        raise FileError(f"there is no ink in {scan}")
    ink = np.median(pixels[darkness >= np.quantile(darkness[inked], 1 - INK_SHARE)], axis=0)
    return "#" + (255 * ink / paper).clip(0, 255).round().astype(np.uint8).tobytes().hex()


def _scanned(path: PathLike, longest: int) -> Image.Image:
    artwork = Artwork.read(path)
    width, height = artwork.size_mm or artwork.picture().size
    scale = longest / max(width, height) if artwork.is_pdf else min(longest / max(width, height), 1)
    image = artwork.pixels(max(1, round(width * scale)), max(1, round(height * scale)))
    return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")
