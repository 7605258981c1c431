"""Finds what a page of a PDF holds but does not show: trimmed off, covered, clipped, switched off or colourless.

Each path and run of text is painted in a colour that is its number, and the picture is searched for it.
"""

import ctypes
from collections.abc import Iterator
from typing import Any

import numpy as np
import pypdfium2
from pypdfium2 import raw

from inkpad.ink.ink import Array

SIDE_PIXELS = 2400  # Enough for a full stop of small print on A4.
LEAST_CONTRAST = 12  # Of 255, between a character and what is behind it.
MOST_THINGS, MOST_SEGMENTS, MOST_DEPTH = 20_000, 200_000, 12  # Beyond these, pixels are quicker and smaller.


class NotProvedError(Exception):
    """Some part may be unseen, and cannot be taken out by itself."""


def unseen_things(page: Any, trim: tuple[float, float, float, float]) -> list[int]:
    """Which of the page's own objects do not show within `trim`, which is as for `Artwork`. The page is spoiled."""
    scale = SIDE_PIXELS / max(page.get_size())
    looks = page.render(scale, draw_annots=False, grayscale=True).to_numpy().squeeze().copy()
    things = list(_things(page.get_objects(max_depth=1), page, pypdfium2.PdfMatrix(), 0))
    if len(things) > MOST_THINGS or sum(max(raw.FPDFPath_CountSegments(own), 0) for own, *_ in things) > MOST_SEGMENTS:
        raise NotProvedError
    for number, (thing, *_) in enumerate(things):
        _paint(thing, number)
    bitmap = page.render(scale, draw_annots=False, no_smoothtext=True, no_smoothpath=True, rev_byteorder=True)
    left, top, right, bottom = np.rint(np.multiply(trim, scale)).astype(int).tolist()
    numbers = np.full(looks.shape, -1)
    numbers[top:bottom, left:right] = bitmap.to_numpy()[top:bottom, left:right, :3] @ [1 << 16, 1 << 8, 1]
    to_pixels = bitmap.get_posconv(page).to_bitmap

    def window(box: tuple[float, float, float, float]) -> tuple[slice, slice]:
        (x, far_x), (y, far_y) = np.sort([to_pixels(*box[:2]), to_pixels(*box[2:])], axis=0).T.tolist()
        return np.s_[max(y - 1, 0) : max(far_y + 2, 0), max(x - 1, 0) : max(far_x + 2, 0)]

    parts: list[list[bool]] = [
        [number in numbers[window(box)] for box in _subpaths(thing, matrix)]
        for number, (thing, matrix, _) in enumerate(things)
    ]
    for number, box in _characters(page):
        parts[number].append(number in numbers[window(box)] and np.ptp(looks[window(box)]) > LEAST_CONTRAST)
    bitmap.close()
    unseen = [place for (*_, place), shown in zip(things, parts, strict=True) if not any(shown)]
    if None in unseen or any(any(shown) and not all(shown) for shown in parts):
        raise NotProvedError
    return [place for place in unseen if place is not None]


def _things(objects: Iterator[Any], page: Any, matrix: Any, depth: int) -> Iterator[tuple[Any, Any, int | None]]:
    """Each path and text, the matrix of the forms that it is in, and its index if it is in none."""
    for index, thing in enumerate(objects):
        if thing.type == raw.FPDF_PAGEOBJ_FORM and depth < MOST_DEPTH:
            inner = page.get_objects(max_depth=1, form=thing)
            yield from _things(inner, page, thing.get_matrix().multiply(matrix), depth + 1)
        elif thing.type in (raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_TEXT):
            yield thing, matrix, None if depth else index
        else:  # A picture is often more than the part that shows.
            raise NotProvedError


def _paint(thing: Any, number: int) -> None:
    for read, write in (
        (raw.FPDFPageObj_GetFillColor, raw.FPDFPageObj_SetFillColor),
        (raw.FPDFPageObj_GetStrokeColor, raw.FPDFPageObj_SetStrokeColor),
    ):
        write(thing, *number.to_bytes(3), 255 * bool(_rgba(read, thing)[3]))


def _rgba(read: Any, thing: Any) -> list[int]:
    parts = [ctypes.c_uint(255) for _ in range(4)]
    read(thing, *parts)
    return [part.value for part in parts]


def _subpaths(thing: Any, matrix: Any) -> Iterator[tuple[float, float, float, float]]:
    """Their boxes on the page. Words that were turned into outlines are often one path."""
    points: list[tuple[float, float]] = []
    starts, x, y = [], ctypes.c_float(), ctypes.c_float()
    for index in range(raw.FPDFPath_CountSegments(thing)):
        raw.FPDFPathSegment_GetPoint(segment := raw.FPDFPath_GetPathSegment(thing, index), x, y)
        starts += [index] * (raw.FPDFPathSegment_GetType(segment) == raw.FPDF_SEGMENT_MOVETO)
        points.append((x.value, y.value))
    parts: list[Array] = np.split(np.array(points), starts[1:]) if points else []
    for part in (part for part in parts if len(part) > 1):
        yield thing.get_matrix().multiply(matrix).on_rect(*part.min(0).tolist(), *part.max(0).tolist())


def _characters(page: Any) -> Iterator[tuple[int, tuple[float, float, float, float]]]:
    """The number and box of each that is not a space."""
    text = page.get_textpage()
    for index in range(text.count_chars()):
        thing = raw.FPDFText_GetTextObject(text, index)
        if thing and not chr(min(raw.FPDFText_GetUnicode(text, index), 0xFFFF)).isspace():
            number = int.from_bytes(_rgba(raw.FPDFPageObj_GetFillColor, thing)[:3])
            if number >= MOST_THINGS:
                raise NotProvedError
            yield number, text.get_charbox(index)
    text.close()
