"""Labelled lines as the line reader is taught them: grey strips, kept larger than it sees them and with a margin."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from inkpad.ink.ink import Array
from inkpad.text import alphabet, spelling

ZOOM, KEPT_ROWS = 1.5, 84
UNKNOWN = -100  # The class of a column that may belong to any letter.


@dataclass(frozen=True, eq=False)
class Example:
    strip: Array  # (KEPT_ROWS, columns) bytes
    classes: Array  # (columns,) as the paper network has them
    text: str
    writer: str = ""


def half_classes(character: str) -> list[int]:
    """The classes of its left and right halves, whatever its accent."""
    token = int(alphabet.tokens(spelling.bases(character)[:1] or "?")[0])
    return [UNKNOWN] * 2 if token == alphabet.OTHER else [2 * token, 2 * token + 1]


def pack(examples: Sequence[Example]) -> dict[str, Array]:
    return {
        "strips": np.concatenate([example.strip.T for example in examples]),
        "classes": np.concatenate([example.classes for example in examples]).astype(np.int16),
        "ends": np.cumsum([len(example.classes) for example in examples]),
        "texts": np.array([example.text for example in examples]),
        "writers": np.array([example.writer for example in examples]),
    }


def unpack(strips: Array, classes: Array, ends: Array, texts: Array, writers: Array) -> list[Example]:
    columns = zip(np.split(strips, ends[:-1]), np.split(classes, ends[:-1]), texts, writers, strict=True)
    return [Example(np.ascontiguousarray(strip.T), own, str(text), str(writer)) for strip, own, text, writer in columns]
