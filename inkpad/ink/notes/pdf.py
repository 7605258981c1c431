"""The pen strokes of a PDF: its stroked paths, and its ink annotations."""

import ctypes
import itertools
from collections.abc import Iterator
from contextlib import closing
from typing import Any

import numpy as np

from inkpad.ink import geometry
from inkpad.ink.ink import Array, Ink
from inkpad.ink.notes import curves
from inkpad.ink.notes.pages import MM_PER_POINT, parsing, stacked
from inkpad.storage.pictures import opened_pdf

LEAST_CURVES = 8  # Fewer curved strokes are a signature or a doodle on a page that is better read as a picture.
LEAST_CURVE_POINTS = 6  # Rules and boxes have fewer.
PAGES_LOOKED_AT = 5  # To tell a PDF of pen strokes from a scan.


def read_pdf(content: bytes) -> Ink:
    with parsing("a locked PDF, or one"), opened_pdf(content) as document:
        return stacked(_strokes(page) for page in document)


def has_pen_strokes(content: bytes) -> bool:
    """Not true of a scan, nor of writing that was saved as filled outlines."""
    with parsing("a locked PDF, or one"), opened_pdf(content) as document:
        strokes = (stroke for page in itertools.islice(document, PAGES_LOOKED_AT) for stroke in _strokes(page))
        return len(list(itertools.islice(filter(_is_handwritten, strokes), LEAST_CURVES))) == LEAST_CURVES


def _is_handwritten(stroke: Array) -> bool:
    """Curved and open, unlike the rules, boxes and rings of stationery."""
    turning = geometry.turns(stroke, np.zeros(len(stroke))).sum()
    return bool(len(stroke) >= LEAST_CURVE_POINTS and turning > 1 and (stroke[0] != stroke[-1]).any())


def _strokes(page: Any) -> Iterator[Array]:
    """Upright, as the page is shown."""
    with closing(page):
        turn = np.radians(page.get_rotation())
        upright = np.diag([MM_PER_POINT, -MM_PER_POINT]) @ [[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]]
        yield from curves.chained(path @ upright for path in itertools.chain(_drawn(page), _annotated(page)))


def _drawn(page: Any) -> Iterator[Array]:
    from pypdfium2 import PdfMatrix, raw

    placings = [PdfMatrix()]  # Of the page, and of each form that the present object lies in.
    for thing in page.get_objects():
        if thing.type not in (raw.FPDF_PAGEOBJ_FORM, raw.FPDF_PAGEOBJ_PATH):
            continue
        placing = thing.get_matrix().multiply(placings[thing.level])
        matrix = np.reshape(placing.get(), (3, 2))
        if thing.type == raw.FPDF_PAGEOBJ_FORM:
            placings[thing.level + 1 :] = [placing]
        elif _is_pen(thing, float(np.sqrt(abs(np.linalg.det(matrix[:2]))))):
            yield from (path @ matrix[:2] + matrix[2] for path in _paths(thing))


def _is_pen(path: Any, scale: float) -> bool:
    from pypdfium2 import raw

    filled, stroked, width = ctypes.c_int(), ctypes.c_int(), ctypes.c_float()
    rgba = [ctypes.c_uint() for _ in range(4)]
    raw.FPDFPath_GetDrawMode(path, filled, stroked)
    raw.FPDFPageObj_GetStrokeWidth(path, width)
    raw.FPDFPageObj_GetStrokeColor(path, *rgba)
    plain = stroked.value and not filled.value
    return bool(plain) and curves.is_pen(width.value * scale * MM_PER_POINT, (part.value for part in rgba))


def _paths(path: Any) -> Iterator[Array]:
    from pypdfium2 import raw

    paths: list[list[Array]] = []
    controls: list[Array] = []
    x, y = ctypes.c_float(), ctypes.c_float()
    for index in range(raw.FPDFPath_CountSegments(path)):
        segment = raw.FPDFPath_GetPathSegment(path, index)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        point, kind = np.array([[x.value, y.value]]), raw.FPDFPathSegment_GetType(segment)
        if kind == raw.FPDF_SEGMENT_MOVETO or not paths:
            paths.append([point])
        elif kind == raw.FPDF_SEGMENT_LINETO:
            paths[-1].append(point)
        elif len(controls := [*controls, point]) == 3:
            paths[-1].append(curves.cubic(np.concatenate([paths[-1][-1][-1:], *controls])))
            controls = []
    return (np.concatenate(parts) for parts in paths if len(parts) > 1)


def _annotated(page: Any) -> Iterator[Array]:
    from pypdfium2 import raw

    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        for number in range(raw.FPDFAnnot_GetInkListCount(annotation)):
            if count := raw.FPDFAnnot_GetInkListPath(annotation, number, None, 0):
                raw.FPDFAnnot_GetInkListPath(annotation, number, points := (raw.FS_POINTF * count)(), count)
                yield np.array([(point.x, point.y) for point in points])
        raw.FPDFPage_CloseAnnot(annotation)
