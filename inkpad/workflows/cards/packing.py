"""Written cards and their templates as bytes, for typed cards and for jobs."""

import hashlib
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import replace

from msgspec import Struct, msgpack, structs

from inkpad.ink.ink import Clipping
from inkpad.ink.packing import pack_ink, unpack_ink
from inkpad.page.artwork import Artwork
from inkpad.page.imposing import shown_backgrounds
from inkpad.page.printed import Block, Place
from inkpad.page.settings import Page
from inkpad.page.sheets import Line, Pasted, PlacedWord
from inkpad.page.templates import Design, Panel, Template
from inkpad.render.paths import STEPS_PER_MM
from inkpad.storage.files import MEGABYTE

MOST_CARD_BYTES = 500 * MEGABYTE

Blocks = Mapping[str, tuple[Block, ...]]
Pictures = dict[bytes, bytes]  # By digest. A signature from paper is on every card, and is kept once.
PackedTemplate = tuple[str, Design, dict[Panel, Artwork]]


class _Line(Struct, array_like=True):
    text: str
    moves: bytes
    ends: list[int]
    baseline_mm: float
    words: tuple[PlacedWord, ...]
    pasted: list[tuple[Clipping, int, int]]  # Each names its picture by a digest.
    channels: dict[str, bytes] = {}


_Blocks = dict[str, list[tuple[list[_Line], Page, Place]]]


def pack_blocks(blocks: Blocks, pictures: Pictures) -> bytes:
    """Any pictures that they show are added to `pictures`."""
    packed: _Blocks = {
        name: [([_packed(line, pictures) for line in block.lines], block.page, block.place) for block in own]
        for name, own in blocks.items()
    }
    return zlib.compress(msgpack.encode(packed), 1)


def unpack_blocks(content: bytes, pictures: Pictures) -> Blocks:
    packed = msgpack.decode(zlib.decompressobj().decompress(content, MOST_CARD_BYTES), type=_Blocks)
    return {
        name: tuple(
            Block(tuple(_unpacked(line, pictures) for line in lines), page, place) for lines, page, place in own
        )
        for name, own in packed.items()
    }


def pack_templates(templates: Sequence[Template]) -> bytes:
    """Without what no card shows: the rest of the artwork's file, its name, and the boxes' own wording."""
    packed = []
    for template in templates:
        boxes = tuple(structs.replace(box, text="", example="") for box in template.boxes)
        design = structs.replace(template.design, box=boxes, background={})
        packed.append((template.name, design, shown_backgrounds(template)))
    return msgpack.encode(packed)


def unpack_templates(content: bytes) -> tuple[Template, ...]:
    return tuple(Template(*own) for own in msgpack.decode(content, type=list[PackedTemplate]))


def _packed(line: Line, pictures: Pictures) -> _Line:
    pasted = []
    for own in line.pasted:
        pictures[digest := hashlib.sha256(own.clipping.png).digest()] = own.clipping.png
        pasted.append((replace(own.clipping, png=digest), own.strokes.start, own.strokes.stop))
    moves, ends, channels = pack_ink(line.ink, STEPS_PER_MM)
    return _Line(line.text, moves, ends, line.baseline_mm, line.words, pasted, channels)


def _unpacked(line: _Line, pictures: Pictures) -> Line:
    ink = unpack_ink(line.moves, line.ends, line.channels, STEPS_PER_MM)
    pasted = (Pasted(replace(cut, png=pictures[cut.png]), range(*span)) for cut, *span in line.pasted)
    return Line(line.text, ink, line.baseline_mm, line.words, tuple(pasted))
