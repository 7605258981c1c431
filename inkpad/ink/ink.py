"""The one type that carries handwriting from pen to paper."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from inkpad.errors import InkError

Array = NDArray[Any]

FARTHEST_MM = 1e7  # Far beyond any tablet, even in raw device units.
# Channels of written ink, each 0 where it is absent.
WIDTH, TONE = "WIDTH", "TONE"  # Logs of how much broader and darker the line is than `Dynamics` expects.
COLOUR = "COLOUR"  # A second ink, as `page.pens.colour_code` gives it.
LOOKS = (WIDTH, TONE, COLOUR)
LUMA = np.array([0.299, 0.587, 0.114], np.float32)  # How light red, green and blue look.


@dataclass(frozen=True, eq=False)
class Ink:
    """Pen-down strokes in writing order, in millimetres with y down.

    `xy` is (points, 2). `ends` is (strokes,): the index after each stroke's last point.
    `channels` holds other values of each point under their InkML names: `T` in ms, `F` for pressure.
    """

    xy: Array
    ends: Array
    channels: Mapping[str, Array] = field(default_factory=dict)

    @classmethod
    def from_strokes(cls, strokes: Sequence[ArrayLike], channels: Sequence[str] = ()) -> "Ink":
        """Ink from one (points, 2 + len(channels)) array a stroke. Empty strokes are dropped."""
        width = 2 + len(channels)
        arrays = [array for stroke in strokes if (array := np.asarray(stroke, np.float64)).size]
        if any(array.ndim != 2 or array.shape[1] != width for array in arrays):
            raise InkError(f"each point of a stroke needs {width} values")
        rows = np.concatenate([np.empty((0, width)), *arrays])
        if not (np.abs(rows[:, :2]) < FARTHEST_MM).all():
            raise InkError("the ink has a coordinate that is not a number (NaN), or is infinite or absurdly large")
        ends = np.cumsum([len(array) for array in arrays], dtype=np.int64)
        return cls(rows[:, :2].copy(), ends, {name: rows[:, 2 + i].copy() for i, name in enumerate(channels)})

    @classmethod
    def join(cls, inks: Sequence["Ink"]) -> "Ink":
        """The strokes of several inks in turn, with the channels that all of them have, and any of `LOOKS`."""
        if not inks:
            return cls.from_strokes([])
        offsets = np.cumsum([0, *(len(ink.xy) for ink in inks[:-1])])
        shared = [name for name in inks[0].channels if all(name in ink.channels for ink in inks)]
        shared += [name for name in LOOKS if name not in shared and any(name in ink.channels for ink in inks)]
        return cls(
            np.concatenate([ink.xy for ink in inks]),
            np.concatenate([ink.ends + offset for ink, offset in zip(inks, offsets, strict=True)]),
            {name: np.concatenate([ink.channel(name) for ink in inks]) for name in shared},
        )

    @property
    def strokes(self) -> list[Array]:
        """Each stroke as a (points, 2) view."""
        return np.split(self.xy, self.ends[:-1]) if len(self.ends) else []

    @property
    def stroke_of_point(self) -> Array:
        """(points,) index of each point's stroke."""
        return np.repeat(np.arange(len(self.ends)), np.diff(self.ends, prepend=0))

    def channel(self, name: str) -> Array:
        """(points,) its values, or zeros."""
        return self.channels[name] if name in self.channels else np.zeros(len(self.xy), np.float32)

    @property
    def inking(self) -> Array:
        """(points, 2) `WIDTH` and `TONE`."""
        return np.column_stack([self.channel(WIDTH), self.channel(TONE)])

    def only(self, strokes: Array) -> "Ink":
        """The strokes for which (strokes,) is true."""
        kept, channels = strokes[self.stroke_of_point], self.channels.items()
        return Ink(self.xy[kept], np.cumsum(kept)[self.ends[strokes] - 1], {name: own[kept] for name, own in channels})

    def pick(self, strokes: Iterable[int]) -> "Ink":
        """These strokes, in this order."""
        return Ink.join([self.cut(self.ends[number - 1] if number else 0, self.ends[number]) for number in strokes])

    def cut(self, start: int, stop: int) -> "Ink":
        """Points `start` up to `stop`, with the pen lifts between them."""
        inner = self.ends[np.searchsorted(self.ends, start, "right") : np.searchsorted(self.ends, stop)]
        ends = np.append(inner, stop) - start if stop > start else inner[:0]
        return Ink(self.xy[start:stop], ends, {name: values[start:stop] for name, values in self.channels.items()})


@dataclass(frozen=True)
class Guides:
    """The lines that a sample was written to, in its ink's coordinates."""

    baseline_mm: float
    x_height_mm: float


@dataclass(frozen=True)
class Clipping:
    """The piece of paper that a sample was traced from, placed in its ink's coordinates."""

    png: bytes  # RGBA: the cleaned crop, with the share of each pixel that ink covers as alpha.
    left_mm: float
    top_mm: float
    width_mm: float
    height_mm: float
    colour: str  # Of the ink, as #rrggbb.
    pen_mm: float
    density: float  # 0 to 1
    tilt: float = 0.0  # The downward slope that levelling took out of the page's lines; 0 if it is not known.

    @property
    def tint(self) -> Array:
        """(3,) the shares of red, green and blue in what the ink absorbs. The pen's pressure does not change them."""
        absorbed = 256.0 - np.frombuffer(bytes.fromhex(self.colour[1:]), np.uint8)
        return absorbed / absorbed.sum()


@dataclass(frozen=True, eq=False)
class Sample:
    """A word, a line or a few lines of ink, and what they say."""

    text: str
    ink: Ink
    struck: tuple[tuple[int, int], ...] = ()  # Start and stop points of letters that the person struck out.
    guides: Guides | None = None
    clipping: Clipping | None = None
