"""Opens picture files. Only their pixels and their scale are taken, so no place or date of a photo goes further."""

import io
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from inkpad.errors import InkError
from inkpad.ink.ink import Array
from inkpad.storage import files
from inkpad.storage.files import PathLike

if TYPE_CHECKING:
    from PIL.Image import Image

SUFFIXES = (".jpg", ".jpeg", ".png", ".tif", ".tiff", ".heic", ".heif", ".pdf")
MOST_BYTES = 200 * files.MEGABYTE
MOST_PIXELS = 120_000_000
MOST_PAGES = 50
LONGEST_SIDE = 4200  # Larger pictures are shrunk to this, which is A4 at 360 dpi.
PDF_DPI = 300
LEAST_TRUE_DPI = 100  # Cameras and screens write 72 or 96 whatever they show.
MM_PER_INCH, POINTS_PER_INCH = 25.4, 72


@dataclass(frozen=True, eq=False)
class Picture:
    name: str  # For messages.
    rgb: Array  # (rows, columns, 3) bytes
    pixel_mm: float | None = None


def is_picture(path: PathLike) -> bool:
    return Path(path).suffix.lower() in SUFFIXES


def read_transcript(path: PathLike) -> str:
    return files.decode(files.read_bytes(path, files.MEGABYTE), str(path))


def open_pictures(path: PathLike) -> Iterator[Picture]:
    """Each page of the file, upright by its EXIF."""
    content = files.read_bytes(path, MOST_BYTES)
    return (_pdf_pages if content.startswith(b"%PDF") else _image_pages)(content, str(path))


def _page_names(name: str, pages: int) -> list[str]:
    if pages > MOST_PAGES:
        raise InkError(f"{name} has {pages} pages, and the limit is {MOST_PAGES}; split it")
    return [name] if pages == 1 else [f"page {number + 1} of {name}" for number in range(pages)]


def _pdf_pages(content: bytes, name: str) -> Iterator[Picture]:
    import pypdfium2

    try:
        with pypdfium2.PdfDocument(content) as document:
            for page, page_name in zip(document, _page_names(name, len(document)), strict=True):
                scale = min(PDF_DPI / POINTS_PER_INCH, LONGEST_SIDE / max(page.get_size()))
                rgb = np.array(page.render(scale).to_pil().convert("RGB"))
                yield Picture(page_name, rgb, MM_PER_INCH / POINTS_PER_INCH / scale)
    except pypdfium2.PdfiumError as error:
        raise InkError(f"{name} is a PDF that is damaged, cut short or locked with a password") from error


def _image_pages(content: bytes, name: str) -> Iterator[Picture]:
    import pillow_heif
    from PIL import Image, UnidentifiedImageError

    def opened(number: int = 0) -> Image.Image:
        """Afresh for each page, so that the decoder's copy of the pixels is not held while the page is read."""
        with warnings.catch_warnings(action="ignore"):  # Of size, which is checked here, and of odd metadata.
            file = Image.open(io.BytesIO(content), formats=["JPEG", "PNG", "TIFF", "HEIF"])
        if number:
            file.seek(number)
        if file.width * file.height > MOST_PIXELS:
            raise Image.DecompressionBombError
        return file

    pillow_heif.register_heif_opener()
    try:
        # The further frames of a photo are previews and depth maps.
        pages = getattr(first, "n_frames", 1) if (first := opened()).format == "TIFF" else 1
        for number, page_name in enumerate(_page_names(name, pages)):
            yield _picture(opened(number), page_name)
    except Image.DecompressionBombError as error:
        limit = f"the limit of {MOST_PIXELS // 10**6} million pixels"
        raise InkError(f"{name} is larger than {limit}; scan at 300 dpi") from error
    except UnidentifiedImageError as error:
        raise InkError(f"{name} is not a JPEG, PNG, TIFF, HEIC or PDF file, or is cut short") from error
    except (OSError, ValueError, SyntaxError, EOFError, TypeError, RuntimeError) as error:  # As each decoder likes.
        raise InkError(f"{name} is damaged or cut short; copy or scan it again") from error


def _picture(image: "Image", name: str) -> Picture:
    """Pillow's `convert` copies even when it changes nothing, and a page is large."""
    from PIL import Image, ImageOps

    dpi, longest = float(image.info.get("dpi", (0, 0))[0]), max(image.size)
    image.draft(None, (image.width * LONGEST_SIDE // longest + 1, image.height * LONGEST_SIDE // longest + 1))
    ImageOps.exif_transpose(image, in_place=True)
    if image.mode.startswith("I"):
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    elif image.mode not in ("L", "RGB", "RGBA"):
        image = image.convert("RGBA" if image.has_transparency_data else "RGB")
    if max(image.size) > LONGEST_SIDE:
        image = ImageOps.contain(image, (LONGEST_SIDE, LONGEST_SIDE))
    if image.mode == "RGBA":
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image)
    pixel_mm = MM_PER_INCH / dpi * longest / max(image.size) if dpi >= LEAST_TRUE_DPI else None
    return Picture(name, np.asarray(image if image.mode == "RGB" else image.convert("RGB")), pixel_mm)
