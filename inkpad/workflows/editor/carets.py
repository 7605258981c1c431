"""Between places in a manuscript's text and places on its paper."""

from dataclasses import dataclass

import numpy as np

from inkpad.ink.ink import Array
from inkpad.page.poses import ALIGN_SHARE
from inkpad.page.rows import blank_width
from inkpad.page.writer import Writer
from inkpad.workflows.editor.manuscript import Manuscript
from inkpad.workflows.editor.unwritable import replaced, unwritable


@dataclass(frozen=True)
class Carets:
    manuscript: Manuscript
    writer: Writer

    def stops(self, index: int) -> Array:
        """The x in mm before each character of a row, and after its last unless that ends a paragraph."""
        manuscript, page = self.manuscript, self.manuscript.page
        row, frame = manuscript.rows[index], manuscript.frame
        _, right, _, left = page.margins_mm
        edge, space = manuscript.paper_mm[0] - right, frame.habits.word_gap * page.word_spacing
        x = left + ALIGN_SHARE[page.align] * (edge - left) + frame.start(row.sway) * page.size_mm
        parts: list[Array] = []
        for item, pose in zip(row.items, [*manuscript.poses(index), None], strict=False):
            lead = item.token.lead
            if item.word is None or pose is None:
                blanks = np.cumsum([0, *(blank_width(blank, space) for blank in lead)])
                return np.concatenate([*parts, np.minimum(x + blanks * page.size_mm, max(x, edge))])
            start = pose.x_mm
            parts.append(np.linspace(x if parts else min(left, start), start, len(lead), endpoint=False))
            x = start + item.word.width * pose.wide_mm
            parts.append(start + (x - start) * self._shares(item.token.text, bool(item.token.phrase)))
        return np.concatenate([*parts, [x]])

    def drop(self, index: int, x_mm: float) -> float:
        """How far below its place a row runs at this x, in mm."""
        frame, page = self.manuscript.frame, self.manuscript.page
        x = (x_mm - page.margins_mm[3]) / page.size_mm
        return frame.lie(self.manuscript.rows[index].sway, max(x, 0), 0, 0)[0] * page.size_mm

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
        widths = self.writer.widths(replaced(text, unwritable(self.writer, text)))
        return (np.cumsum(widths) - widths) / widths.sum()
