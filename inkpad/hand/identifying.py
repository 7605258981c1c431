"""Whose ink is this?"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from inkpad.errors import HandError, InkError, InkpadError
from inkpad.hand.enrolment import Learner
from inkpad.hand.hand import Hand
from inkpad.hand.shoebox.finds import Finder, Progress
from inkpad.hand.shoebox.sorting import LEAST_LETTERS
from inkpad.hand.store import Store
from inkpad.ink.ink import Sample
from inkpad.runtime.models import Models, current_models
from inkpad.storage.files import PathLike
from inkpad.style.identity import Identity

ENOUGH_CHARACTERS = 600  # More would only take longer.
STRANGER_BELOW = 0.4


@dataclass(frozen=True)
class Match:
    hand: Hand
    likeness: float  # 1 at most. A person's own ink usually scores over 0.6, and another's under 0.4.


@dataclass(frozen=True)
class Identification:
    matches: list[Match]  # The most alike first.
    notes: list[str]  # What became of each picture, and of any hand that could not be opened.


def identify(
    *ink: PathLike | Sample,
    text: str | None = None,
    store: Store | None = None,
    progress: Progress = lambda share: None,
) -> Identification:
    """Rank the user's hands, or the demo hands if they have none, by their likeness to ink files or pictures."""
    store, finder, hands = store or Store(), Finder(text, None, current_models()), []
    samples, paths = (
        [own for own in ink if isinstance(own, Sample)],
        [Path(o) for o in ink if not isinstance(o, Sample)],
    )
    samples += [line.sample for find in finder.read(paths, progress) for line in find.lines()] if paths else []
    notes = finder.notes
    for name in store.names() or store.demo_names():
        try:
            hands.append(Hand.load(name, store=store))
        except HandError as error:
            notes.append(f"Left out {name}: {error}")
    if not hands:
        raise HandError("no hand could be opened")
    return Identification(rank_hands(samples, hands), notes)


def rank_hands(samples: Sequence[Sample], hands: Sequence[Hand]) -> list[Match]:
    """The hands, from the most like this labelled ink to the least."""
    ink = _identity(samples, current_models())
    matches = [Match(hand, ink.likeness(Identity.of_style(hand.style, hand.models))) for hand in hands]
    return sorted(matches, key=lambda match: -match.likeness)


def looks_like_someone_else(samples: Sequence[Sample], hand: Hand) -> bool:
    """Whether to ask before adding this ink. False where either has too little to tell, or the ink cannot be read."""
    try:
        ink, known = _identity(samples, hand.models), Identity.of_style(hand.style, hand.models)
    except InkpadError:
        return False  # Enrolment will say what is wrong with it.
    enough = min(len(ink.token), hand.style.templates.own.sum()) >= LEAST_LETTERS
    return bool(enough and ink.likeness(known) < STRANGER_BELOW)


def _identity(samples: Sequence[Sample], models: Models) -> Identity:
    before = np.cumsum([0, *(len(sample.text) for sample in samples[:-1])])
    read = Learner(models).read_sitting(samples[: int((before < ENOUGH_CHARACTERS).sum())])
    if not (rows := [row for own in read if not isinstance(own, str) for row in own]):
        raise InkError(f"the ink cannot be identified: {read[0] if read else 'there is none'}")
    return Identity.of_rows(rows, models)
