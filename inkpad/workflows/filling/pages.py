"""A form's pages as they are read: cropped, and turned so that their print is upright."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from msgspec import Struct

from inkpad.ink.ink import Array
from inkpad.page.printed import Place
from inkpad.storage.pictures import MM_PER_POINT, opened_pdf
from inkpad.workflows.filling.blanks import Spot

if TYPE_CHECKING:
    from PIL.Image import Image

LETTERS_ASKED = 200  # How many of a page's letters say which way up it is.


class Leaf(Struct, frozen=True):
    number: int  # From 0.
    box: tuple[float, float, float, float]  # What shows, in the PDF's points: left, bottom, right, top.
    turns: int  # Clockwise quarter turns.

    @property
    def whole(self) -> Spot:
        return self.spot(self.box)

    def spot(self, rect: Sequence[float]) -> Spot:
        """Of two opposite corners in the PDF's points."""
        x, y = self.to_mm(np.reshape(rect, (2, 2))).T.tolist()
        return Spot(self.number, min(x), min(y), max(x), max(y))

    def to_mm(self, points: Array) -> Array:
        left, bottom, right, top = self.box
        place = Place.of_box(0, 0, right - left, top - bottom, self.turns)
        return place.apply((points - np.array([left, top])) * [1, -1]) * MM_PER_POINT

    @property
    def from_upright(self) -> list[float]:
        """The PDF matrix that lays an upright page of this size over it."""
        origin, *axes = self.to_mm(np.array([[0, 0], [1, 0], [0, 1]])) * [1, -1] + [0, self.whole.height]
        back = np.linalg.inv((axes - origin) / MM_PER_POINT)
        return [*back.ravel().tolist(), *(-origin / MM_PER_POINT @ back).tolist()]


def leaf_of(page: Any, number: int) -> Leaf:
    """Of a PDFium page."""
    from pypdfium2 import raw

    text, matrix, shown = page.get_textpage(), raw.FS_MATRIX(), raw.FS_RECTF()
    votes, count = Counter({page.get_rotation() // 90: 1}), text.count_chars()
    for index in range(0, count, count // LETTERS_ASKED + 1):
        if not raw.FPDFText_IsGenerated(text, index) and raw.FPDFText_GetMatrix(text, index, matrix):
            votes[round(np.arctan2(matrix.b, matrix.a) / (np.pi / 2)) % 4] += 1
    raw.FPDF_GetPageBoundingBox(page, shown)
    return Leaf(number, (shown.left, shown.bottom, shown.right, shown.top), votes.most_common(1)[0][0])


def render(content: bytes, leaf: Leaf, per_mm: float, part: Spot | None = None) -> "Image":
    """In RGB, with its fields as they stand."""
    whole, part = leaf.whole, part or leaf.whole
    cuts = (part.left, whole.bottom - part.bottom, whole.right - part.right, part.top)
    with opened_pdf(content) as document:
        document.init_forms()
        page = document[leaf.number]
        turn = (90 * leaf.turns - page.get_rotation()) % 360
        return page.render(per_mm * MM_PER_POINT, turn, [cut / MM_PER_POINT for cut in cuts]).to_pil().convert("RGB")
