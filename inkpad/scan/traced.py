"""What is kept of a picture once it has been read: its lines, and the doubts about those that inkpad read alone."""

from dataclasses import dataclass, field

import numpy as np

from inkpad.ink.ink import Array, Sample

OTHER_INK = 0.16  # The summed difference between two clippings' tints that light and paper do not explain.


@dataclass(frozen=True)
class Guess:
    """How far to believe one word."""

    sureness: float  # The probability that all its letters are right.
    others: tuple[str, ...] = ()  # The next likeliest readings.


@dataclass(frozen=True, eq=False)
class TracedLine:
    sample: Sample
    block: int = 0  # Lines of one picture that have the same number lie together, and are by one person.
    guesses: tuple[Guess, ...] = ()  # One for each word, unless a person gave the text.
    looks: Array = field(default_factory=lambda: np.zeros((0, 0), np.float16))  # (guessed letters, features)
    sign_off: Sample | None = None  # The line just as it is, with the name under it, if it signs a letter off.

    @property
    def letters(self) -> int:
        return len("".join(self.sample.text.split()))
