"""A picture, or a page of a PDF, to write on."""

import functools
import io
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

from inkpad.errors import FileError
from inkpad.storage import files, pictures
from inkpad.storage.pictures import MM_PER_POINT, opened_pdf

if TYPE_CHECKING:
    from PIL.Image import Image


@dataclass(frozen=True)
class Artwork:
    content: bytes  # The whole file.
    page: int = 0  # Of a PDF or a TIFF.
    shape: float | None = None  # Width over height. It is trimmed to that about its middle, never squashed.
    shown_mm: tuple[float, float] | None = None  # The size that `showing.shown` made it for, if that made it.

    @classmethod
    def read(cls, path: files.PathLike, page: int = 0) -> Self:
        artwork = cls(files.read_bytes(path, pictures.MOST_BYTES), page)
        try:
            with pictures.decoding("it"):
                if not 0 <= page < artwork.pages:
                    raise FileError(f"it has no page {page + 1}")
                artwork.pixels(8, 8)
        except FileError as error:
            raise FileError(f"cannot use {path}: {error}") from error
        return artwork

    @property
    def is_pdf(self) -> bool:
        return pictures.is_pdf(self.content)

    @property
    def pages(self) -> int:
        return pictures.count_pages(self.content)

    @property
    def is_lossy(self) -> bool:
        """It is in a format for photographs: JPEG, HEIC, AVIF or WebP."""
        return self.content.startswith((b"\xff\xd8", b"RIFF")) or self.content[4:8] == b"ftyp"

    @property
    def size_mm(self) -> tuple[float, float] | None:
        """Only a PDF has one."""
        if not self.is_pdf:
            return None
        with self.pdf_page() as page:
            width, height = page.get_size()
        return width * MM_PER_POINT, height * MM_PER_POINT

    def trim(self, width: float, height: float) -> tuple[float, float, float, float]:
        """Left, top, right and bottom of the part that shows, if the whole is this size."""
        shape = self.shape or width / height
        across, down = max(width - height * shape, 0) / 2, max(height - width / shape, 0) / 2
        return across, down, width - across, height - down

    @contextmanager
    def pdf_page(self) -> Iterator[Any]:
        """With whatever was typed into its form made part of the page."""
        import pypdfium2

        with opened_pdf(self.content) as document:
            pypdfium2.raw.FPDFPage_Flatten(page := document[self.page], pypdfium2.raw.FLAT_PRINT)
            page.close()
            yield document[self.page]

    def picture(self) -> "Image":
        """Upright and trimmed, in sRGB, at its own resolution."""
        from PIL import ImageCms

        image = pictures.open_image(self.content, self.page)
        profile = image.info.get("icc_profile")
        image = image.convert("RGBA" if image.has_transparency_data else "RGB").crop(self.trim(*image.size))
        if profile:  # A phone's photo would look dull without. One that does not fit the pixels says nothing.
            with suppress(ImageCms.PyCMSError, OSError):
                ImageCms.profileToProfile(image, io.BytesIO(profile), ImageCms.createProfile("sRGB"), inPlace=True)
        image.info.clear()
        return image

    def pixels(self, width: int, height: int) -> "Image":
        """RGBA. The result is shared, so leave it as it is."""
        return _pixels(self, width, height)

    def rendered(self, width: int, height: int, *, paper: bool = False) -> "Image":
        """Of a PDF, RGBA. It is clear where nothing is drawn, unless on `paper`."""
        from pypdfium2 import PdfBitmap, raw

        with self.pdf_page() as page:
            left, top, right, bottom = self.trim(*page.get_size())
            across, down = width / (right - left), height / (bottom - top)
            bitmap = PdfBitmap.new_native(width, height, raw.FPDFBitmap_BGRA)
            bitmap.fill_rect((255, 255, 255, 255 * paper), 0, 0, width, height)
            place = raw.FS_MATRIX(across, 0, 0, down, -left * across, -top * down)
            raw.FPDF_RenderPageBitmapWithMatrix(bitmap, page, place, raw.FS_RECTF(0, 0, width, height), 0)
            image = bitmap.to_pil().copy()
            bitmap.close()
        return image


@functools.lru_cache(8)  # Every card of a merge, and every key typed into a preview, asks for the same.
def _pixels(artwork: Artwork, width: int, height: int) -> "Image":
    from PIL import Image

    if artwork.is_pdf:
        return artwork.rendered(width, height)
    return artwork.picture().convert("RGBA").resize((width, height), Image.Resampling.LANCZOS, reducing_gap=3)
