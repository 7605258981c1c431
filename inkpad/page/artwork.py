"""A picture, or a page of a PDF, to write on."""

import functools
import io
from collections.abc import Iterator
from contextlib import contextmanager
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
    page: int = 0  # Of a PDF.
    shape: float | None = None  # Width over height. It is trimmed to that about its middle, never squashed.

    @classmethod
    def read(cls, path: files.PathLike, page: int = 0) -> Self:
        artwork = cls(files.read_bytes(path, pictures.MOST_BYTES), page)
        try:
            with pictures.decoding("it"):
                artwork.pixels(8, 8)
        except FileError as error:
            raise FileError(f"cannot use {path}: {error}") from error
        return artwork

    @property
    def is_pdf(self) -> bool:
        return pictures.is_pdf(self.content)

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
            if self.page >= len(document):
                raise FileError(f"it has no page {self.page + 1}")
            pypdfium2.raw.FPDFPage_Flatten(page := document[self.page], pypdfium2.raw.FLAT_PRINT)
            page.close()
            yield document[self.page]

    def picture(self) -> "Image":
        """Upright and trimmed, at its own resolution."""
        image = pictures.open_image(self.content)
        return image.convert("RGBA" if image.has_transparency_data else "RGB").crop(self.trim(*image.size))

    def unit_page(self) -> bytes:
        """Of a PDF, one whose page is the part that shows, one unit square. PDFium sees to rotation and crop."""
        import pypdfium2

        with self.pdf_page() as source, opened_pdf() as holder:
            left, low, right, high = self.trim(*source.get_size())
            form, page = source.pdf.page_as_xobject(self.page, holder).as_pageobject(), holder.new_page(1, 1)
            form.transform(pypdfium2.PdfMatrix().translate(-left, -low).scale(1 / (right - left), 1 / (high - low)))
            page.insert_obj(form)
            page.gen_content()
            holder.save(stream := io.BytesIO())
        return stream.getvalue()

    def pixels(self, width: int, height: int) -> "Image":
        """RGBA. The result is shared, so leave it as it is."""
        return _pixels(self, width, height)


@functools.lru_cache(8)  # Every card of a merge, and every key typed into a preview, asks for the same.
def _pixels(artwork: Artwork, width: int, height: int) -> "Image":
    from PIL import Image

    if artwork.is_pdf:
        with artwork.pdf_page() as page:
            left, top, right, bottom = artwork.trim(*page.get_size())
            scale = max(width / (right - left), height / (bottom - top))
            bitmap = page.render(scale, crop=(left, top, left, top), fill_color=(255, 255, 255, 0))
            image = bitmap.to_pil().copy()
            bitmap.close()
    else:
        image = artwork.picture()
    return image.convert("RGBA").resize((width, height), Image.Resampling.LANCZOS, reducing_gap=3)
