"""Decides which of the letters that inkpad read alone may be written again, in the light of all one person's pages.

The rest stay in their lines, which still show how the person spaces and sets a page, but are marked as unread.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher

import numpy as np

from inkpad.align.extraction import DOUBT_CHANNEL, LETTER_CHANNEL, UNREAD
from inkpad.ink.ink import Array, Sample
from inkpad.scan.traced import TracedLine

# The log odds that a letter is right: a constant, then the weight of each column of `evidence`. See fit_box.py.
WEIGHTS = (2.42, 0.58, 0.15, -1.59, 4.04, -0.53, -0.27)
SURE, SURE_OF_RARE = 0.95, 0.8  # A letter's probability; and that of one which the pages would otherwise lack.
RARE = 2  # So many of each character are wanted.
SURE_WORD = 0.8  # The sureness of the words that the others are compared with.


def believed(lines: Sequence[TracedLine]) -> list[Array]:
    """(letters,) for each line, whether each is surely what its text says."""
    sure = [np.ones(line.letters, bool) for line in lines]
    if not (guessed := [number for number, line in enumerate(lines) if line.guesses]):
        return sure
    read = [lines[number] for number in guessed]
    chance = 1 / (1 + np.exp(-WEIGHTS[0] - evidence(read) @ WEIGHTS[1:]))
    characters, taken = _characters(read), chance > SURE
    held = Counter(characters[taken].tolist()) + Counter(
        "".join(line.sample.text for line in lines if not line.guesses)
    )
    for index in np.argsort(-chance):
        if SURE >= chance[index] > SURE_OF_RARE and held[characters[index]] < RARE:
            taken[index] = True
            held[characters[index]] += 1
    for number, own in zip(guessed, np.split(taken, np.cumsum([line.letters for line in read])), strict=False):
        sure[number] = own
    return sure


def marked(sample: Sample, sure: Array) -> Sample:
    """With each letter that is not `sure` marked as unread."""
    if sure.all():
        return sample
    channels = sample.ink.channels
    doubt = np.where(sure[channels[LETTER_CHANNEL].astype(np.int64)], channels[DOUBT_CHANNEL], UNREAD)
    return replace(sample, ink=replace(sample.ink, channels={**channels, DOUBT_CHANNEL: doubt}))


def evidence(lines: Sequence[TracedLine]) -> Array:
    """(letters, 6): its word's log odds; its own log probability; whether a rival reading changes it; how far the
    writer's own letters bear it out, and gainsay it; and whether it is a capital or a digit."""
    words = [
        (text, guess) for line in lines for text, guess in zip(line.sample.text.split(), line.guesses, strict=True)
    ]
    word_of = np.repeat(np.arange(len(words)), [len(text) for text, _ in words])
    sureness = np.clip([guess.sureness for _, guess in words], 0.01, 0.995)
    characters, looks = _characters(lines), np.concatenate([line.looks for line in lines]).astype(np.float32)
    return np.column_stack(
        [
            np.log(sureness / (1 - sureness))[word_of],
            np.concatenate([_confidence(line) for line in lines]),
            [changed for text, guess in words for changed in _changed(text, guess.others)],
            *_votes(characters, looks, word_of, sureness[word_of] > SURE_WORD),
            [character.isupper() or character.isdigit() for character in characters.tolist()],
        ]
    )


def _characters(lines: Sequence[TracedLine]) -> Array:
    return np.array([character for line in lines for word in line.sample.text.split() for character in word])


def _confidence(line: TracedLine) -> Array:
    confidence, channels = np.full(line.letters, -4.0), line.sample.ink.channels
    confidence[channels[LETTER_CHANNEL].astype(np.int64)] = np.maximum(-channels[DOUBT_CHANNEL], -4)
    return confidence


def _changed(word: str, others: Sequence[str]) -> Iterator[float]:
    """For each letter: 1 if the likeliest other reading lacks it, and less for a later one."""
    blocks = [SequenceMatcher(None, word, other).get_matching_blocks() for other in others]
    for place in range(len(word)):
        lacking = (not any(start <= place < start + size for start, _, size in own) for own in blocks)
        yield max((lacks / rank for rank, lacks in enumerate(lacking, 1)), default=0.0)


def _votes(characters: Array, looks: Array, word_of: Array, sure: Array) -> tuple[Array, Array]:
    """How much more each letter looks like the sure ones of its character, in other words, than like any others; and
    how much less, where there are any of its character."""
    looks = looks - looks.mean(0)
    looks /= np.linalg.norm(looks, axis=1, keepdims=True) + 1e-6
    margin = np.zeros(len(looks))
    for character in np.unique(characters[sure]):
        own, same = np.flatnonzero(characters == character), characters[sure] == character
        likeness = np.where(word_of[own, None] != word_of[sure], looks[own] @ looks[sure].T, -np.inf)
        alike = likeness[:, same].max(1)
        margin[own] = np.where(np.isfinite(alike), alike - likeness[:, ~same].max(1, initial=0), 0)
    return np.maximum(margin, 0), np.maximum(-margin, 0)
