"""Banking a hand, one prompted line at a time. Each line is checked and saved before the next is asked for."""

import statistics
import string
from collections.abc import Sequence
from dataclasses import dataclass, replace

from inkpad.align.extraction import LEAST_GLYPH_CONFIDENCE
from inkpad.errors import InkError
from inkpad.hand.enrolment import Learner
from inkpad.hand.hand import Hand
from inkpad.hand.store import Store
from inkpad.ink.ink import Sample
from inkpad.runtime.models import current_models
from inkpad.text import language
from inkpad.workflows.capture.prompts import SHORT_LINES, next_prompt

UNFINISHED_LETTERS = 5
REWRITTEN_WORDS = 3
GROUPS = {"Small letters": string.ascii_lowercase, "Capitals": string.ascii_uppercase, "Digits": string.digits}


@dataclass(frozen=True)
class Coverage:
    name: str
    seen: int
    total: int


class Capture:
    """One sitting. The hand is made with its first line, and the lines of a sitting are one session."""

    def __init__(self, name: str, store: Store, prompts: Sequence[str] = ()) -> None:
        self.name, self.store, self._prompts = name, store, prompts
        self.hand = Hand.load(name, store=store) if store.find(name) else None
        self.added: list[Sample] = []
        self._skipped: set[str] = set()
        self.prompt = self._choose()

    @property
    def samples(self) -> list[Sample]:
        return self.hand.samples if self.hand else []

    @property
    def lines_to_go(self) -> int:
        """Until the hand is usable."""
        return max(0, SHORT_LINES - len(self.samples))

    @property
    def coverage(self) -> list[Coverage]:
        seen = set(self.hand.seen if self.hand else "")
        return [Coverage(name, len(seen.intersection(group)), len(group)) for name, group in GROUPS.items()]

    @property
    def example(self) -> str:
        """A sentence that the person has not written, to show what the hand can do."""
        examples = language.lines("examples")
        return examples[len(self.samples) % len(examples)]

    def skip(self) -> None:
        self._skipped.add(self.prompt)
        self.prompt = self._choose()

    def add(self, sample: Sample) -> None:
        """Save a line and move on, or raise an `InkError` and change nothing."""
        sample = as_written(sample)
        self.hand = Hand.enroll(self.name, sample, store=self.store, same_session=bool(self.added)).hand
        self.added.append(sample)
        self.prompt = self._choose()

    def _choose(self) -> str:
        written, seen = [sample.text for sample in self.samples], self.hand.seen if self.hand else ""
        return next_prompt(written, seen, self._skipped, self._prompts)


def rewriting_prompt(character: str) -> str:
    """A few words with this character: a letter is formed differently on its own."""
    if character in string.ascii_letters:
        words = (word for word in language.common_words() if 3 <= len(word) <= 6 and word.isalpha())
        fitting = [word.capitalize() if character.isupper() else word for word in words]
        if found := [word for word in fitting if character in word][:REWRITTEN_WORDS]:
            return " ".join(found)
    return f"one {character} and one {character}" if character.isalnum() else f"one{character} and one{character}"


def as_written(sample: Sample) -> Sample:
    """Labelled as it was shown, or in capitals if that is how the person writes."""
    fits, refusal = {}, None
    for text in dict.fromkeys([sample.text.upper(), sample.text]):
        try:
            fits[text] = check_against_text(replace(sample, text=text))
        except InkError as error:
            refusal = error
    if refusal and not fits:
        raise refusal
    return replace(sample, text=max(fits, key=fits.__getitem__))


def check_against_text(sample: Sample) -> float:
    """Stricter than enrolment, which must take old ink as it comes: here the person can still finish the line.

    Returns how well the letters fit, as a mean log probability.
    """
    rows = Learner(current_models()).read(sample)
    if isinstance(rows, str):
        raise InkError(f"That does not look like the words shown: {rows}.")
    found = [bool(own > LEAST_GLYPH_CONFIDENCE) for row in rows for own in row.glyphs.confidence]
    if len(found) > 2 * UNFINISHED_LETTERS and not any(found[-UNFINISHED_LETTERS:]):
        raise InkError("The end of the line seems to be missing. Please finish it, or write it again.")
    return statistics.fmean(float(own) for row in rows for own in row.glyphs.confidence)
