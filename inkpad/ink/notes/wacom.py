"""The strokes of Wacom's Universal Ink Model (.uim), versions 3.0 and 3.1: Protocol Buffers in RIFF chunks.

Wacom's own library needs an older protobuf than the ONNX tools allow.
"""

import struct
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from inkpad.errors import InkError
from inkpad.ink import geometry
from inkpad.ink.ink import Array, Ink
from inkpad.ink.notes.pages import MM_PER_PIXEL, parsing, stacked

# Field numbers. Each y is the field after its x.
STROKES = 1
INK_DATA_30, X_30 = 2, 4
PRECISIONS, PLAIN_SPLINE, PACKED_SPLINE, X = 2, 5, 6, 1

Fields = dict[int, list[Any]]


def is_uim(start: bytes) -> bool:
    return start[:4] == b"RIFF" and start[8:12] == b"UINK"


def read_uim(content: bytes) -> Ink:
    with parsing("a Wacom ink file"):
        chunks = dict(_chunks(content))
        if (version := tuple(chunks[b"HEAD"][:2])) == (3, 0):
            strokes = _fields(_fields(chunks[b"DATA"])[INK_DATA_30][0])[STROKES]
            splines = (_floats(_fields(stroke), X_30) for stroke in strokes)
        elif version == (3, 1):
            splines = (_spline(_fields(stroke)) for stroke in _fields(chunks.get(b"INKD", b""))[STROKES])
        else:
            raise InkError("it is a Wacom ink file of a version other than 3.0 and 3.1; export it as InkML")
        return stacked([(spline * MM_PER_PIXEL for spline in splines)])


def _chunks(content: bytes) -> Iterator[tuple[bytes, bytes]]:
    place = 12
    while place < len(content):
        name, size = struct.unpack_from("<4sI", content, place)
        yield name, struct.unpack_from(f"{size}s", content, place + 8)[0]
        place += 8 + size + size % 2


def _fields(message: bytes) -> Fields:
    """Read with no schema, every field is an unknown one."""
    from google.protobuf.empty_pb2 import Empty
    from google.protobuf.unknown_fields import UnknownFieldSet

    fields = defaultdict(list)
    for field in UnknownFieldSet(Empty.FromString(message)):
        fields[field.field_number].append(field.data)
    return fields


def _spline(stroke: Fields) -> Array:
    if stroke[PLAIN_SPLINE]:
        return _floats(_fields(stroke[PLAIN_SPLINE][0]), X)
    packed, decimals = _fields(stroke[PACKED_SPLINE][0]), sum(stroke[PRECISIONS]) >> 1 & 0xF
    return np.column_stack([_integers(b"".join(packed[axis])).cumsum() for axis in (X, X + 1)]) / 10**decimals


def _floats(fields: Fields, x: int) -> Array:
    return np.column_stack([np.frombuffer(b"".join(fields[axis]), "<f4") for axis in (x, x + 1)]).astype(float)


def _integers(packed: bytes) -> Array:
    """Signed numbers, seven bits to a byte, with the sign lowest."""
    data = np.frombuffer(packed, np.uint8).astype(np.int64)
    sizes = np.diff(np.flatnonzero(data < 0x80), prepend=-1)
    values = np.add.reduceat((data & 0x7F) << 7 * geometry.positions_within(sizes), np.cumsum(sizes) - sizes)
    return (values >> 1) ^ -(values & 1)
