"""Reads a page's lines with no transcript: their words, where each letter lies, and how sure each word is."""

import weakref
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from inkpad.ink.ink import Array
from inkpad.runtime.models import Models
from inkpad.scan.lines.lettering import STRUCK
from inkpad.scan.lines.line_reader import Seen, see_lines
from inkpad.scan.lines.matching import FoundWord, match_words
from inkpad.scan.lines.page import ScannedLine, ScannedPage
from inkpad.scan.lines.strips import PRINT, SPACE
from inkpad.scan.reading.decoding import Choice
from inkpad.scan.reading.rereading import decode_page, letter_steps
from inkpad.scan.reading.typeset import printed_lines

PAPER_SAY, LEAST_PAPER_SCORE = 0.25, -9.0  # Its share in where letters lie; and a log probability.
PRINTED = 0.5  # Of a word's inked frames.


@dataclass(frozen=True, eq=False)
class ReadWord(FoundWord):
    sureness: float  # The probability that its letters and digits are all right, with their case and accents.
    printed: bool
    others: tuple[str, ...]  # The next likeliest readings.
    features: Array  # (characters, width) how each looks to the line reader


# A page is looked at once, however often it is then decoded or matched.
_seen: weakref.WeakKeyDictionary[ScannedPage, list[Seen]] = weakref.WeakKeyDictionary()


def read_words(page: ScannedPage, models: Models, known: Iterable[str] = ()) -> list[list[ReadWord]]:
    """The words on each of the page's lines, less any that are crossed out. `known` words are favoured."""
    lines = _look(page, models)
    read: list[list[ReadWord]] = []
    for line, choices, typeset in zip(lines, decode_page(lines, list(known)), printed_lines(page), strict=True):
        words = _placed(choices, line, sum(map(len, read)))
        read.append([replace(word, printed=True) for word in words] if typeset else words)
    return read


def letter_scores(page: ScannedPage, models: Models) -> list[Array]:
    """(frames, CLASSES) log probabilities for each of the page's lines, to match a transcript against."""
    return [_with_paper(seen, line) for seen, line in zip(_look(page, models), page.lines, strict=True)]


def _with_paper(seen: Seen, line: ScannedLine) -> Array:
    """The two networks err in different places. The paper network, which saw no real page, cannot veto a letter."""
    scores = (1 - PAPER_SAY) * seen.scores + PAPER_SAY * np.maximum(line.reading.scores, LEAST_PAPER_SCORE)
    return scores - np.log(np.exp(scores).sum(1, keepdims=True))


def _look(page: ScannedPage, models: Models) -> list[Seen]:
    if page not in _seen:
        _seen[page] = see_lines([line.reading.track for line in page.lines], page.levelled, models)
    return _seen[page]


def _placed(choices: Sequence[Choice], line: Seen, first_place: int) -> list[ReadWord]:
    steps = letter_steps(line.labels, " ".join(choice.text for choice in choices))
    features = np.split(line.features[steps], np.cumsum([len(choice.text) + 1 for choice in choices], dtype=int))
    standing = [(choice, own) for choice, own in zip(choices, features, strict=False) if STRUCK not in choice.text]
    placed: list[ReadWord] = []
    for word in match_words([line.scores], [choice.text for choice, _ in standing], vouched=True)[0]:
        (choice, own), frames = standing[word.place], np.exp(line.scores[word.spans[0, 0] : word.spans[-1, 1]])
        printed = bool(frames[:, PRINT].sum() > PRINTED * (1 - frames[:, SPACE]).sum())
        found = (word.text, first_place + len(placed), word.spans, word.confidence)
        placed.append(ReadWord(*found, choice.sureness, printed, choice.others, own[: len(word.text)]))
    return placed
