"""The pen strokes of Xournal and Xournal++ files."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

import numpy as np

from inkpad.ink.erasing import without_erased
from inkpad.ink.ink import Array, Ink
from inkpad.ink.notes.pages import MM_PER_POINT, parsing, stacked


def read_xournal(root: Element) -> Ink:
    with parsing("a Xournal++ file"):
        return stacked(without_erased(_passes(page)) for page in root.iter("page"))


def _passes(page: Element) -> Iterator[tuple[Array, bool]]:
    """The only eraser that the file records is the one that paints white."""
    for stroke in page.iter("stroke"):
        if (tool := stroke.get("tool", "pen")) != "highlighter":
            yield np.array((stroke.text or "").split(), float).reshape(-1, 2) * MM_PER_POINT, tool == "eraser"
