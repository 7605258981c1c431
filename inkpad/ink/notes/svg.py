"""The stroked paths of an SVG."""

import io
from collections import Counter
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element

import numpy as np

from inkpad.errors import InkError
from inkpad.ink.ink import Array, Ink
from inkpad.ink.notes import curves
from inkpad.ink.notes.pages import MM_PER_PIXEL, parsing, stacked

MOST_ELEMENTS = 200_000  # Counting each copy that a <use> makes.


def read_svg(root: Element, text: str) -> Ink:
    """`root` is `text`, parsed and found safe."""
    import svgelements

    with parsing("an SVG"):
        _check_copies(root)
        drawing = svgelements.SVG.parse(io.StringIO(text), reify=False, on_error="raise")
        shapes = [shape for shape in drawing.elements() if isinstance(shape, svgelements.Shape)]
        ink = stacked([curves.chained(path for shape in shapes if _is_pen(shape) for path in _paths(shape))])
    if shapes and not len(ink.xy):
        raise InkError("it has filled outlines but no pen strokes; export it as a PDF or a PNG, which are traced")
    return ink


def _check_copies(root: Element) -> None:
    """References can multiply without end."""
    named = {element.get("id"): element for element in root.iter()}
    sizes: Counter[Element] = Counter()

    def size(element: Element) -> int:
        if not sizes[element]:
            links = [link for key, link in element.items() if element.tag == "use" and key.endswith("href")]
            sizes[element] = 1 + sum(map(size, [*element, *(named[link[1:]] for link in links if link[1:] in named)]))
        return sizes[element]

    if size(root) > MOST_ELEMENTS:
        raise InkError(f"it draws over {MOST_ELEMENTS:,} shapes; export fewer pages")


def _is_pen(shape: Any) -> bool:
    if (colour := shape.stroke) is None or colour.value is None or shape.values.get("visibility") == "hidden":
        return False
    alpha = int(colour.alpha * float(shape.values.get("opacity", 1)))
    return curves.is_pen(shape.implicit_stroke_width * MM_PER_PIXEL, (colour.red, colour.green, colour.blue, alpha))


def _paths(shape: Any) -> Iterator[Array]:
    from svgelements import Linear, Move

    paths: list[list[Array]] = []
    for segment in shape.segments():
        if isinstance(segment, Move):
            paths.append([])
        if isinstance(segment, Move | Linear):
            paths[-1].append(np.array([[segment.end.x, segment.end.y]]))
        else:
            paths[-1].append(np.asarray(segment.npoint(np.linspace(0, 1, curves.CURVE_POINTS + 1)[1:])))
    return (np.concatenate(parts) * MM_PER_PIXEL for parts in paths if len(parts) > 1)
