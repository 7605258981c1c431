"""The few doubtful words that are worth a person's time, because each would give the hand a letter that it lacks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from typing import TYPE_CHECKING

import numpy as np

from inkpad.align.extraction import DOUBT_CHANNEL, LETTER_CHANNEL, UNREAD
from inkpad.hand.shoebox.showing import picture_of
from inkpad.ink.ink import Array, Sample
from inkpad.scan.traced import TracedLine

if TYPE_CHECKING:
    from PIL.Image import Image

MOST_DOUBTS = 8
LEAST_LETTERS = 2  # One mark alone is as likely a blot.
LEAST_SURENESS = 0.02  # A word that reads worse is seldom cut into its letters rightly.


@dataclass(frozen=True, eq=False)
class Doubt:
    """A word as inkpad read it."""

    text: str
    others: tuple[str, ...]  # The next likeliest readings.
    adds: str  # The characters that it would teach.
    line: TracedLine
    word: int

    def picture(self) -> "Image":
        """Its line, with the other words faint."""
        start = len("".join(self.line.sample.text.split()[: self.word]))
        ink = self.line.sample.ink
        x = ink.xy[(ink.channels[LETTER_CHANNEL] >= start) & (ink.channels[LETTER_CHANNEL] < start + len(self.text)), 0]
        return picture_of([self.line.sample], (float(x.min()), float(x.max())))


def find_doubts(lines: Sequence[TracedLine], sure: Sequence[Array], seen: str) -> list[Doubt]:
    """`sure` is of each line's letters, and `seen` has the characters that the hand already writes as its own."""
    held, words = set(seen), []
    for line, own in zip(lines, sure, strict=True):
        texts = line.sample.text.split()
        held.update(np.array(list("".join(texts)))[own].tolist())
        words += [(guess, texts[number], line, number) for number, guess in enumerate(line.guesses)]
    doubts = []
    for guess, text, line, number in sorted(words, key=lambda word: -word[0].sureness):
        adds = "".join(dict.fromkeys(c for c in text if c.isascii() and c.isalnum() and c not in held))
        if adds and len(text) >= LEAST_LETTERS and guess.sureness > LEAST_SURENESS:
            doubts.append(Doubt(text, guess.others, adds, line, number))
            held.update(adds)
    return doubts[:MOST_DOUBTS]


def corrected(sample: Sample, word: int, text: str) -> Sample:
    """With one word as a person says that it reads. Ink that cannot be told to be one of its letters stays unread."""
    words, text = sample.text.split(), "".join(text.split())
    start, old = len("".join(words[:word])), words[word]
    new_place, certain = np.zeros(len(old), np.int64), np.ones(len(old), bool)
    for _, first, stop, new_first, new_stop in SequenceMatcher(None, old, text).get_opcodes():
        new_place[first:stop] = np.linspace(new_first, new_stop, stop - first, endpoint=False).clip(0, len(text) - 1)
        if stop == first or new_stop - new_first not in (1, stop - first):
            certain[max(first - 1, 0) : stop + 1] = (
                False  # A letter was missed or made up, and a neighbour has its ink.
            )
    channels = sample.ink.channels
    label = channels[LETTER_CHANNEL].astype(np.int64) - start
    inside, own = (label >= 0) & (label < len(old)), np.clip(label, 0, len(old) - 1)
    label = start + np.where(inside, new_place[own], label + (label > 0) * (len(text) - len(old)))
    doubt = np.where(inside, np.where(certain[own], 0, UNREAD), channels[DOUBT_CHANNEL])
    ink = replace(sample.ink, channels={**channels, LETTER_CHANNEL: label.astype(np.float64), DOUBT_CHANNEL: doubt})
    return replace(sample, text=" ".join([*words[:word], text, *words[word + 1 :]]), ink=ink)
