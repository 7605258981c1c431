"""The pen strokes of reMarkable pages (.rm, versions 3, 5 and 6) and notebooks (.rmdoc)."""

import io
import json
import logging
import struct
import zipfile
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any

import numpy as np

from inkpad.errors import InkError
from inkpad.ink.erasing import without_erased
from inkpad.ink.ink import Array, Ink
from inkpad.ink.notes.pages import Strokes, parsing, stacked, unpacked

SIGNATURE, HEADER_BYTES = b"reMarkable .lines file, version=", 43
MM_PER_DOT = 25.4 / 226
ERASER, NOT_PENS = 6, (5, 8, 18, 23)  # Numbers of tools. Those are the highlighters, area eraser and shader.
STROKE_HEADS = {b"3": struct.Struct("<I12xI"), b"5": struct.Struct("<I16xI")}  # The tool, and how many points.
POINT_FLOATS = 6  # x and y come first.
MOST_PAGES = 500

# rmscene logs each field of newer firmware that it passes over.
logging.getLogger("rmscene").addHandler(logging.NullHandler())


def read_page(content: bytes) -> Ink:
    with parsing("a reMarkable page"):
        return stacked(_parts(content))


def read_notebook(content: bytes) -> Ink:
    with parsing("a reMarkable notebook"), zipfile.ZipFile(io.BytesIO(content)) as archive:
        if not is_notebook(archive):
            raise InkError("it is a zip archive with no reMarkable pages in it")
        return stacked(part for name in _page_names(archive) for part in _parts(unpacked(archive.open(name))))


def is_notebook(archive: zipfile.ZipFile) -> bool:
    return any(name.endswith(".rm") for name in archive.namelist())


def _page_names(archive: zipfile.ZipFile) -> list[str]:
    """In the notebook's order, without the deleted ones."""
    names = {PurePosixPath(name).stem: name for name in archive.namelist() if name.endswith(".rm")}
    if len(names) > MOST_PAGES:
        raise InkError(f"it has over {MOST_PAGES} pages; export fewer")
    lists = [name for name in archive.namelist() if name.endswith(".content")]
    about = json.loads(unpacked(archive.open(lists[0]))) if lists else {}
    pages = sorted(about.get("cPages", {}).get("pages", []), key=lambda page: page.get("idx", {}).get("value", ""))
    order = [page["id"] for page in pages if not page.get("deleted", {}).get("value")] if pages else about.get("pages")
    # The oldest notebooks number their pages.
    if not order or all(stem.isdecimal() for stem in names):
        order = sorted(names, key=lambda stem: (len(stem), stem))
    return [names[stem] for stem in dict.fromkeys(order) if stem in names]


def _parts(content: bytes) -> list[Strokes]:
    version = content[len(SIGNATURE) : HEADER_BYTES].strip()
    if version == b"6":
        return _scene(content)
    if version in STROKE_HEADS:
        return [without_erased(_flat_passes(content, STROKE_HEADS[version]))]
    raise InkError("it is a reMarkable page of a version other than 3, 5 and 6; export it as a PDF")


def _flat_passes(content: bytes, head: struct.Struct) -> Iterator[tuple[Array, bool]]:
    stream = io.BytesIO(content[HEADER_BYTES:])
    for _layer in range(*struct.unpack("<I", stream.read(4))):
        for _stroke in range(*struct.unpack("<I", stream.read(4))):
            tool, count = head.unpack(stream.read(head.size))
            points = np.frombuffer(stream.read(4 * POINT_FLOATS * count), "<f4").reshape(count, POINT_FLOATS)
            if tool not in NOT_PENS:
                yield points[:, :2].astype(float) * MM_PER_DOT, tool == ERASER


def _scene(content: bytes) -> list[Strokes]:
    """Ink among typed text is placed from its paragraph, so each paragraph's ink is a part of its own."""
    from rmscene import read_tree, scene_items

    parts: dict[Any, list[Array]] = {}

    def visit(group: Any, anchor: Any, left: float) -> None:
        if group.anchor_id:
            anchor, left = group.anchor_id.value, group.anchor_origin_x.value if group.anchor_origin_x else 0.0
        for item in group.children.values() if group.visible.value else ():
            if isinstance(item, scene_items.Group):
                visit(item, anchor, left)
            elif isinstance(item, scene_items.Line) and item.tool not in (ERASER, *NOT_PENS):
                xy = np.array([(point.x + left, point.y) for point in item.points])
                parts.setdefault(anchor, []).append(xy * MM_PER_DOT)

    visit(read_tree(io.BytesIO(content)).root, None, 0.0)
    return list(parts.values())
