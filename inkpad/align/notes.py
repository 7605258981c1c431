"""Shares a transcript out among the rows of a page of pen strokes."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from inkpad.align.extraction import Scorer, cut_sample
from inkpad.align.spotting import Spotted, Spotter
from inkpad.errors import InkError
from inkpad.ink.ink import Array, Ink, Sample
from inkpad.text import alphabet, spelling

LEAST_RUN_GAIN = 25.0  # Of `Spotted.gain`. A drawing can pass for a short word.
# A run of fewer words may fit by chance, so it needs these confidences: on average, and in its worst letter.
SURE_WORDS, PLAIN_MEAN, PLAIN_LETTER = 3, -1.3, -5.0
LEAST_SHARE = 0.3  # With no run that long, the share of the transcript that shows it to be this page's.
WINDOW_WORDS = 150  # Of a long transcript, a row is compared with only this many words.


@dataclass(frozen=True, eq=False)
class _Transcript:
    words: list[str]
    tokens: list[Array]
    pairs: Array  # Of neighbouring letters, as one number each.
    word_of_pair: Array

    @classmethod
    def of(cls, text: str) -> "_Transcript":
        words = [word for word in spelling.visible(text).split() if spelling.bases(word)]
        tokens = [alphabet.tokens(spelling.bases(word)) for word in words]
        word_of = np.repeat(np.arange(len(words)), [len(word) for word in tokens])
        return cls(words, tokens, _pairs(np.concatenate([np.zeros(0, np.int64), *tokens])), word_of[1:])

    def window(self, guess: Array, taken: Array) -> slice:
        """Around the stretch that has most of the row's pairs of letters."""
        if len(self.words) <= WINDOW_WORDS:
            return slice(0, len(self.words))
        rarity = np.log(len(self.pairs) / np.bincount(self.pairs)[self.pairs])
        hits = (np.isin(self.pairs, _pairs(guess)) * rarity - 0.25 * rarity.mean()) * ~taken[self.word_of_pair]
        middle = int(self.word_of_pair[np.convolve(hits, np.ones(min(len(guess), 30)), "same").argmax()])
        return slice(max(middle - WINDOW_WORDS // 2, 0), middle + WINDOW_WORDS // 2)


def label_rows(rows: Sequence[Ink], text: str, score: Scorer) -> list[Sample]:
    """A sample for each unbroken run of the text's words in a row, in the text's order. Other ink is left out."""
    transcript = _Transcript.of(text)
    taken = np.zeros(len(transcript.words), bool)

    def spot(row: Ink) -> tuple[int, list[list[Spotted]]]:
        with contextlib.suppress(InkError):
            spotter = Spotter(row, score)
            if transcript.tokens[window := transcript.window(spotter.guess, taken)]:
                return window.start, list(_sure_runs(spotter.spot(transcript.tokens[window], taken[window])))
        return 0, []

    spotted, samples = [(row, *spot(row)) for row in rows], {}
    # The surest rows have the first claim on words that fit several.
    for row, first, runs in sorted(spotted, key=lambda own: -sum(word.gain for run in own[2] for word in run)):
        if any(taken[first + word.word] for run in runs for word in run):
            first, runs = spot(row)
        for run in runs:
            own = slice(first + run[0].word, first + run[-1].word + 1)
            strokes = np.sort(np.concatenate([word.strokes for word in run]))
            sample = Sample(" ".join(transcript.words[own]), row.pick(strokes))
            if len(run) >= SURE_WORDS or _reads_plainly(sample, score):
                taken[own], samples[own.start] = True, sample
    if all(len(sample.text.split()) < SURE_WORDS for sample in samples.values()) and (
        taken.sum() < LEAST_SHARE * len(taken)
    ):
        return []
    return [samples[start] for start in sorted(samples)]


def _sure_runs(words: Sequence[Spotted]) -> Iterator[list[Spotted]]:
    runs: list[list[Spotted]] = []
    for word in words:
        if not word.follows:
            runs.append([])
        runs[-1].append(word)
    for run in runs:
        # A word that runs into ink with no label has lost a letter to it, or gained one.
        run = run[not run[0].apart[0] : len(run) - (not run[-1].apart[1])]
        if sum(word.gain for word in run) > LEAST_RUN_GAIN:
            yield run


def _reads_plainly(sample: Sample, score: Scorer) -> bool:
    with contextlib.suppress(InkError):
        confidence = np.concatenate([row.glyphs.confidence for row in cut_sample(sample, 0, score)])
        lettered = any(map(str.isalnum, sample.text))  # Any small drawing passes for a full stop.
        return bool(lettered and confidence.mean() > PLAIN_MEAN and confidence.min() > PLAIN_LETTER)
    return False


def _pairs(tokens: Array) -> Array:
    return tokens[:-1] * alphabet.TOKENS + tokens[1:]
