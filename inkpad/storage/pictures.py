"""The one way in for pictures and PDFs, whether scans, backgrounds or logos. A file is known by its content."""

import io
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from inkpad.errors import FileError
from inkpad.storage.files import MEGABYTE, PathLike

if TYPE_CHECKING:
    from PIL.Image import Image

FORMATS = ("JPEG", "PNG", "TIFF", "WEBP", "AVIF", "HEIF", "BMP", "GIF", "JPEG2000", "PPM")
# What a file chooser shows, and what is called a damaged picture when its content says nothing.
SUFFIXES = (
    *(".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".tif", ".tiff", ".webp", ".avif", ".heic", ".heif", ".hif"),
    *(".bmp", ".gif", ".jp2", ".pbm", ".pgm", ".ppm", ".pnm", ".pdf"),
)
MOST_BYTES = 200 * MEGABYTE
MOST_PIXELS = 120_000_000
MM_PER_POINT = 25.4 / 72

_pdfium = threading.RLock()


def is_pdf(content: bytes) -> bool:
    return b"%PDF-" in content[:1024] and not _seems_image(content)  # PDF allows a preamble this long.


def is_picture(path: PathLike) -> bool:
    """A PDF counts as one."""
    if Path(path).is_file():
        with suppress(OSError), open(path, "rb") as stream:
            if is_pdf(start := stream.read(1024)) or _seems_image(start):
                return True
    return Path(path).suffix.lower() in SUFFIXES


@contextmanager
def opened_pdf(content: bytes | None = None) -> Iterator[Any]:
    """A PDFium document, or a new one. PDFium must not run in two threads at once, as the window and a job might."""
    import pypdfium2

    with _pdfium:
        document = pypdfium2.PdfDocument.new() if content is None else pypdfium2.PdfDocument(content)
        try:
            yield document
        finally:
            document.close()


@contextmanager
def decoding(name: str) -> Iterator[None]:
    """Turn whatever a decoder raises into one `FileError`."""
    from PIL import Image, UnidentifiedImageError
    from pypdfium2 import PdfiumError

    try:
        with warnings.catch_warnings(action="ignore"):  # Of size, which is checked here, and of odd metadata.
            yield
    except PdfiumError as error:
        raise FileError(f"{name} is a PDF that is damaged, cut short or locked with a password") from error
    except Image.DecompressionBombError as error:
        raise FileError(f"{name} is larger than the limit of {MOST_PIXELS // 10**6} million pixels") from error
    except UnidentifiedImageError as error:
        raise FileError(f"{name} is not a PDF or a picture of a known kind, or is cut short") from error
    except (OSError, ValueError, SyntaxError, EOFError, TypeError, RuntimeError) as error:  # As each decoder likes.
        raise FileError(f"{name} is damaged or cut short") from error


def count_pages(content: bytes) -> int:
    """Of a PDF or a TIFF. The further frames of other pictures are previews, depth maps and animation."""
    if is_pdf(content):
        with opened_pdf(content) as document:
            return len(document)
    image = _undecoded(content)
    return getattr(image, "n_frames", 1) if image.format == "TIFF" else 1


def open_image(content: bytes, page: int = 0, longest_side: int | None = None) -> "Image":
    """Upright by its EXIF, as L, RGB or RGBA, and shrunk to `longest_side` with its `info["dpi"]` still true."""
    from PIL import Image, ImageOps

    image = _undecoded(content)
    if page:
        image.seek(page)
    if image.width * image.height > MOST_PIXELS:
        raise Image.DecompressionBombError
    dpi, longest = float(image.info.get("dpi", (0, 0))[0]), max(image.size)
    side = min(longest_side or longest, longest)
    image.draft(None, (image.width * side // longest, image.height * side // longest))
    ImageOps.exif_transpose(image, in_place=True)
    if image.mode.startswith("I"):
        image = image.point(lambda value: value / 257).convert("L")
    elif image.mode not in ("L", "RGB", "RGBA") or "transparency" in image.info:
        image = image.convert("RGBA" if image.has_transparency_data else "RGB")
    image.thumbnail((side, side), reducing_gap=None)
    image.info["dpi"] = (dpi * side / longest,) * 2
    return image


def _undecoded(content: bytes) -> "Image":
    from PIL import Image

    _load_decoders()
    return Image.open(io.BytesIO(content), formats=FORMATS)


def _seems_image(start: bytes) -> bool:
    from PIL import Image

    _load_decoders()
    return any(accepts(start[:32]) is True for name in FORMATS if (accepts := Image.OPEN[name][1]))


def _load_decoders() -> None:
    import pi_heif
    from PIL import Image

    Image.init()
    pi_heif.register_heif_opener()
