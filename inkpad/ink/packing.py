"""Written ink as bytes, for drafts, cards and jobs. docs/hand-format.md describes the encoding."""

from collections.abc import Mapping, Sequence

import numpy as np

from inkpad.ink.ink import FARTHEST_MM, Ink


def pack_ink(ink: Ink, steps: int = 0) -> tuple[bytes, list[int], dict[str, bytes]]:
    """Points, stroke ends and channels. With `steps` to a unit, the points are whole moves, which compress well."""
    points = np.diff(np.rint(ink.xy * steps), axis=0, prepend=0).astype("<i4") if steps else ink.xy.astype("<f4")
    channels = {name: values.astype("<f4").tobytes() for name, values in ink.channels.items()}
    return points.tobytes(), ink.ends.tolist(), channels


def unpack_ink(points: bytes, ends: Sequence[int], channels: Mapping[str, bytes], steps: int = 0) -> Ink:
    """A `ValueError` if the parts disagree."""
    xy = np.frombuffer(points, "<i4" if steps else "<f4").reshape(-1, 2)
    values = {name: np.frombuffer(own, "<f4") for name, own in channels.items()}
    lengths = {len(xy), *ends[-1:], *map(len, values.values())}
    if not ends or len(lengths) > 1 or (np.diff(ends, prepend=0) <= 0).any() or not (np.abs(xy) < FARTHEST_MM).all():
        raise ValueError("strokes that the ink does not hold")
    return Ink(xy.cumsum(0) / steps if steps else xy, np.array(ends, np.int64), values)
