"""How likely a string of characters is as writing, in English, French, German or Spanish. Costs are in nats."""

import bisect
import functools
import itertools
import math
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from inkpad.ink.ink import Array
from inkpad.runtime.models import shipped_folder
from inkpad.scan.lines.lettering import LABELS
from inkpad.storage.files import reporting

LANGUAGES = {"en": 0.0, "fr": 3.0, "de": 3.0, "es": 3.0}  # With the cost of each, before any word is seen.
COMMON_COST, UNCOMMON_COST = 11.0, 13.0  # A language is told by the words below the first; any other costs the second.
UNLISTED_SHARE = 0.04  # Of the words on a page: names, old spellings, halves of broken words.
KNOWN_SHARE, LEAST_KNOWN = 0.1, 100  # The person's own words take this share, as if there were at least so many.
CONTEXT, SMOOTHING = 4, 15.0  # Letters that foretell the next; and counts by which a run leans on a shorter one.

SIGN_COSTS = {" ": 0.0, "0123456789": 2.3, ".,": 2.5, "-'": 3.5, '()!?:;"/&': 5.0}
RARE_SIGN = 7.5
# What one kind of character costs after others: "a" is small, "A" capital, "0" a digit, "." a stop and " " a space.
ORDER_COSTS = {
    "aA": 6,
    "AAa": 4,
    " AA": 2.5,
    " A": 0.7,
    "a0": 6,
    "A0": 3,
    "0a": 1.5,
    "0A": 2,
    " 0": 1.5,
    ".a": 3,
    " .": 3,
}

_LETTERS = " " + "".join(sorted({c for c in LABELS.casefold() if c.isalpha()}))
_LETTER_NUMBERS = str.maketrans(_LETTERS, "".join(map(chr, range(len(_LETTERS)))))
_SIGNS = {sign: cost for signs, cost in SIGN_COSTS.items() for sign in signs}
_KINDS = {ord(c): "a" if c.islower() else "A" if c.isupper() else "0" if c.isdigit() else c for c in LABELS}
_KINDS[ord(",")] = "."
_LAST = chr(0x10FFFF)


def words_file(language: str) -> Path:
    """After a line of credit, each line is a cost and the words that have it, the commonest first."""
    return shipped_folder() / "words" / f"{language}.txt"


def words_of(text: str) -> list[str]:
    """As the lists have them: runs of letters, in one case."""
    return re.findall(f"[{_LETTERS[1:]}]+", text.casefold())


def likeliest_language(text: str) -> str:
    words = words_of(text)
    return min(LANGUAGES, key=lambda name: LANGUAGES[name] + sum(_common(name).get(w, UNCOMMON_COST) for w in words))


class Vocabulary:
    """Words with their shares of running text."""

    def __init__(self, shares: dict[str, float]) -> None:
        self.shares, self.words = shares, sorted(shares)
        self._before = [0.0, *itertools.accumulate(shares[word] for word in self.words)]

    def beginning(self, start: str) -> float:
        """The share of all the words that begin so."""
        first = bisect.bisect_left(self.words, start)
        return self._before[bisect.bisect_left(self.words, start + _LAST, first)] - self._before[first]


class Spelling:
    """How the letters of a language's words follow one another."""

    def __init__(self, words: Iterable[str]) -> None:
        letters = np.frombuffer((" " * CONTEXT).join(["", *words, ""]).translate(_LETTER_NUMBERS).encode(), np.uint8)
        runs = np.zeros(len(letters) - CONTEXT, np.int32)
        for place in range(CONTEXT + 1):
            runs = runs * len(_LETTERS) + letters[place:][: len(runs)]
        self._runs = np.sort(runs)  # So that those which begin alike stand together, and can be counted.
        self._following = functools.lru_cache(20_000)(self._count)

    def last_letter(self, letters: str) -> float:
        """The probability of the last of a word's first `letters`, given the others. A space ends the word."""
        numbers = (" " * CONTEXT + letters)[-CONTEXT - 1 :].translate(_LETTER_NUMBERS).encode()
        return float(self._following(numbers[:-1])[numbers[-1]])

    def _count(self, before: bytes) -> Array:
        size, start = len(_LETTERS), functools.reduce(lambda total, letter: total * len(_LETTERS) + letter, before, 0)
        edges = (start * size + np.arange(size + 1, dtype=np.int32)) * size ** (CONTEXT - len(before))
        counts = np.diff(self._runs.searchsorted(edges)).astype(float)
        if not any(before):
            counts[0] = 0  # These are the gaps between the words.
        counts += SMOOTHING * (self._following(before[1:]) if before else 1)
        return counts / counts.sum()


class LanguageModel:
    """Listed words by their frequency, and any others by their letters. `known` words are favoured."""

    def __init__(self, language: str, known: Iterable[str] = ()) -> None:
        self._listed, self._spelling = _vocabulary(language), _spelling(language)
        own = set(words_of(" ".join(known)))
        self._known = Vocabulary(dict.fromkeys(own, KNOWN_SHARE / max(len(own), LEAST_KNOWN)))
        self._begun = {"": (0.0, UNLISTED_SHARE)}  # The cost of a word's first letters, and their share if unlisted.

    def lists(self, text: str) -> bool:
        return all(word in self._listed.shares or word in self._known.shares for word in words_of(text))

    def step(self, text: str, word: str, character: str) -> tuple[float, str]:
        """The cost of `character` after `text`, which ends in the letters `word`; and the letters after it."""
        kinds = f"  {text[-2:]}{character}"[-3:].translate(_KINDS)
        cost = ORDER_COSTS.get(kinds, 0) + ORDER_COSTS.get(kinds[1:], 0) - self._begin(word)[0]
        if character.isalpha():
            word += character.casefold()
            return cost + self._begin(word)[0], word
        return cost + self._whole(word) + _SIGNS.get(character, RARE_SIGN), ""

    def _begin(self, start: str) -> tuple[float, float]:
        if start not in self._begun:
            unlisted = self._begin(start[:-1])[1] * self._spelling.last_letter(start) + 1e-300
            listed = self._listed.beginning(start) + self._known.beginning(start)
            self._begun[start] = (-math.log(listed + unlisted), unlisted)
        return self._begun[start]

    def _whole(self, word: str) -> float:
        if not word:
            return 0.0
        unlisted = self._begin(word)[1] * self._spelling.last_letter(word + " ")
        return -math.log(self._listed.shares.get(word, 0) + self._known.shares.get(word, 0) + unlisted)


def _bands(language: str) -> Iterator[tuple[float, list[str]]]:
    with reporting(f"read {words_file(language)}"), words_file(language).open(encoding="utf-8") as lines:
        for cost, *words in map(str.split, itertools.islice(lines, 1, None)):
            yield float(cost), words


@functools.cache
def _common(language: str) -> dict[str, float]:
    bands = itertools.takewhile(lambda band: band[0] < COMMON_COST, _bands(language))
    return {word: cost for cost, words in bands for word in words}


@functools.lru_cache(1)  # Each takes some 25 MB.
def _vocabulary(language: str) -> Vocabulary:
    return Vocabulary(
        {word: share for cost, words in _bands(language) for share in [math.exp(-cost)] for word in words}
    )


@functools.cache
def _spelling(language: str) -> Spelling:
    return Spelling(_vocabulary(language).words)
