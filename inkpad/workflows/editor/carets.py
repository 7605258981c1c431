"""Between places in a manuscript's text and places on its paper."""

from dataclasses import dataclass

import numpy as np

from inkpad.ink.ink import Array
from inkpad.page import layout
from inkpad.page.writer import Writer
from inkpad.workflows.editor.manuscript import Manuscript

SPACE = 1.3  # x-heights, for spaces that no word follows yet.


@dataclass(frozen=True)
class Carets:
    manuscript: Manuscript
    writer: Writer

    def stops(self, index: int) -> Array:
        """The x in mm before each character of a row, and after its last unless that ends a paragraph."""
        manuscript, page = self.manuscript, self.manuscript.page
        row, origins = manuscript.rows[index], manuscript.origins(index)[:, 0].tolist()
        _, right, _, left = page.margins_mm
        edge = manuscript.paper_mm[0] - right
        x = left + layout.ALIGN_SHARE[page.align] * (edge - left)
        parts: list[Array] = []
        for item, start in zip(row.items, [*origins, None], strict=False):
            lead = len(item.token.lead)
            if item.word is None or start is None:
                return np.concatenate([*parts, np.minimum(x + SPACE * page.size_mm * np.arange(lead + 1), edge)])
            parts.append(np.linspace(x if parts else min(left, start), start, lead, endpoint=False))
            x = start + item.word.width * page.size_mm
            parts.append(start + (x - start) * self._shares(item.token.text, bool(item.token.phrase)))
        return np.concatenate([*parts, [x]])

    def x_of(self, position: int) -> float:
        index = self.manuscript.row_at(position)
        return float(self.stops(index)[position - self.manuscript.offsets[index]])

    def nearest(self, index: int, x_mm: float) -> int:
        """The place in the text, on this row, that lies nearest to `x_mm`."""
        stops, manuscript = self.stops(index), self.manuscript
        # A wrapped row's very start belongs to the row above.
        first = int(index > 0 and not manuscript.rows[index - 1].closes)
        last = len(stops) - 1
        found = last if x_mm >= stops[last] else first + int(np.abs(stops[first:] - x_mm).argmin())
        return manuscript.offsets[index] + found

    def _shares(self, text: str, whole: bool) -> Array:
        """How far along the word each character starts."""
        if whole:
            return np.zeros(len(text))
        widths = self.writer.widths(text)
        return (np.cumsum(widths) - widths) / widths.sum()
