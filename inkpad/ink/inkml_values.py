"""Decodes the text of an InkML trace."""

import contextlib
import math
import re

import numpy as np

from inkpad.errors import InkError
from inkpad.ink.ink import Array

_VALUE = re.compile(r"""([!'"]?) ?((?:[-+] ?)?(?:(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|#[0-9A-Fa-f]+)|[TF*?])|(\S)""")
_ORDERS = {"!": 0, "'": 1, '"': 2}  # Explicit values, first differences, second differences.
_WORDS = {"T": 1.0, "F": 0.0, "?": math.nan}


def decode_trace(text: str, regular: int, intermittent: int = 0) -> Array:
    """(points, regular + intermittent) values. An intermittent channel keeps its value where a point omits it."""
    points = [point for point in text.split(",") if point and not point.isspace()]
    if not intermittent:
        with contextlib.suppress(ValueError):  # Most traces are plain numbers.
            plain = np.array([point.split() for point in points], np.float64)
            if plain.ndim == 2 and plain.shape[1] >= regular:
                return plain[:, :regular]
    channels = [_Channel() for _ in range(regular + intermittent)]
    rows = np.empty((len(points), len(channels)))
    for row, point in zip(rows, points, strict=True):
        values = _VALUE.findall(" ".join(point.split()))
        if len(values) < regular or any(stray for _, _, stray in values):
            raise InkError(f"the point {point.strip()[:40]!r} is not {regular} numbers")
        for channel, (prefix, word, _) in zip(channels, values, strict=False):
            channel.take(prefix, word.replace(" ", ""))
        row[:] = [channel.known for channel in channels]
    return rows


class _Channel:
    """A prefix holds for its channel until the next one."""

    def __init__(self) -> None:
        self.order = 0
        self.known = self.value = self.velocity = self.acceleration = 0.0

    def take(self, prefix: str, word: str) -> None:
        self.order = _ORDERS.get(prefix, self.order)
        if word == "*":
            number = (self.value, self.velocity, self.acceleration)[self.order]
        elif "#" in word:
            number = float(int(word.replace("#", "")[:17], 16))
        else:
            number = _WORDS[word] if word in _WORDS else float(word)
        if math.isnan(number):
            self.known = number
            return
        velocity = (number - self.value, number, self.velocity + number)[self.order]
        self.acceleration, self.velocity = velocity - self.velocity, velocity
        self.known = self.value = self.value + velocity if self.order else number
