"""The pages of a picture file. Only their pixels and scale are taken, so no place or date of a photo goes further."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from inkpad.errors import InkError
from inkpad.ink.ink import Array
from inkpad.storage import files, pictures
from inkpad.storage.files import PathLike

MOST_PAGES = 50
LONGEST_SIDE = 4200  # Larger pictures are shrunk to this, which is A4 at 360 dpi.
PDF_DPI = 300
LEAST_TRUE_DPI = 100  # Cameras and screens write 72 or 96 whatever they show.
MM_PER_INCH = 25.4


@dataclass(frozen=True, eq=False)
class Picture:
    name: str  # For messages.
    rgb: Array  # (rows, columns, 3) bytes
    pixel_mm: float | None = None


def open_pictures(path: PathLike) -> Iterator[Picture]:
    """Each is decoded afresh, so that no decoder's pixels or lock are held while a page is read."""
    content = files.read_bytes(path, pictures.MOST_BYTES)
    with pictures.decoding(str(path)):
        pages = pictures.count_pages(content)
    if pages > MOST_PAGES:
        raise InkError(f"{path} has {pages} pages, and the limit is {MOST_PAGES}; split it")
    for number in range(pages):
        yield _page(content, number, str(path) if pages == 1 else f"page {number + 1} of {path}")


def _page(content: bytes, number: int, name: str) -> Picture:
    from PIL import Image

    with pictures.decoding(name):
        if pictures.is_pdf(content):
            with pictures.opened_pdf(content) as document:
                scale = min(PDF_DPI / 72, LONGEST_SIDE / max(document[number].get_size()))
                rgb = np.array(document[number].render(scale).to_pil().convert("RGB"))
            return Picture(name, rgb, pictures.MM_PER_POINT / scale)
        image = pictures.open_image(content, number, LONGEST_SIDE)
    pixel_mm = MM_PER_INCH / dpi if (dpi := image.info["dpi"][0]) >= LEAST_TRUE_DPI else None
    if image.mode == "RGBA":
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image)
    # Pillow's `convert` copies even when it changes nothing, and a page is large.
    return Picture(name, np.asarray(image if image.mode == "RGB" else image.convert("RGB")), pixel_mm)
