"""What a page asks of whoever makes its ink. Another script plugs in as another `Writer`."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

from inkpad.ink.ink import Array
from inkpad.ink.word import Word
from inkpad.page.habits import PageHabits

DEFAULT_NEATNESS = 0.4


@dataclass(frozen=True)
class Ruling:
    """How a writer's lines are set, in x-heights. Drafts store it."""

    ascent: float
    descent: float
    letter_gap: float
    drift: float
    raggedness: float  # The most by which a line starts late.
    headroom: float = 0.0  # Kept clear inside the top and bottom margins, for letters that overreach.
    habits: PageHabits = field(default_factory=PageHabits)


class Writer(Protocol):
    @property
    def ruling(self) -> Ruling: ...

    def check(self, text: str) -> None:
        """Raise a `TextError` that names each character that cannot be written."""

    def write(self, words: Sequence[str], keys: Array) -> list[Word]:
        """Each word's ink depends only on its text and its key."""

    def widths(self, word: str) -> Array:
        """(characters,) about how much room each takes, in x-heights."""
