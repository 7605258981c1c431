"""Predicts the next letter, the word being typed and the word to come.

A word's chance blends what followed the last two words, and the last word, in everyday messages and in the person's own
writing, with word pairs and single words from general English.
"""

import functools
import heapq
import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from inkpad.text import language

START, NAME, NUMBER = "\n", "{name}", "0"
STOPS, SIGNS = ".!?", ".,!?"
_TOKEN = re.compile(rf"\{{name\}}|{language.WORD.pattern}|\d+|[{SIGNS}\n]")
_BEGUN = re.compile(rf"{language.WORD.pattern}\Z")

OWN_WEIGHT = 3.0  # A word of the person's counts as this many from the stock messages.
NOVELTY = (2.5, 1.6)  # After one word, and two: how much each different follower seen argues for an unseen one.
MESSAGE_SHARE, OWN_SHARE, PAIR_SHARE = 0.6, 0.15, 0.35  # Of a word's chance where no context has been seen.
PASSED_OVER = 0.03  # What is left of a word's chance once it has been offered first and not taken.
SPELLED_OUT = 1e-7  # The chance of each letter that continues no known word.
LETTERS_BY_USE = "eatoinsrhldmuycwfgpbvk'jxqz"
LONGEST_WORD = 40

Context = tuple[str, ...]
OPENING: Context = (START, START)


@dataclass(frozen=True)
class Guess:
    begun: str  # The unfinished word that any of `words` replaces.
    words: tuple[str, ...]  # The likeliest first. A sign such as "." counts as one.
    letters: str  # Likewise, in lower case.
    capital: bool  # Whether the next letter is likely to be one.


class Writing:
    """What follows what in some texts, and how their words are spelled."""

    def __init__(self, texts: Iterable[str] = (), names: Iterable[str] = ()) -> None:
        self.after: dict[Context, Counter[str]] = defaultdict(Counter)
        self.names, self._spellings = Counter[str](), defaultdict[str, Counter[str]](Counter)
        for text in texts:
            self.learn(text)
        for token in language.WORD.findall(" ".join(names)):
            if token[0].isupper() and (word := _word(token)) not in _stock_words():
                self.names[word] += 1
                self._spellings[word][token] += 1

    def learn(self, text: str) -> None:
        context = OPENING
        for token in _TOKEN.findall(text):
            word = _word(token)
            if context[-1] not in START + STOPS and token[0].isalpha():
                self._spellings[word][token] += 1
                self.names[word] += token.istitle() and word not in _stock_words()
            if word != START:
                for length in range(3):
                    self.after[context[2 - length :]][word] += 1
            context = _moved_on(context, word)

    def spelling(self, word: str) -> str | None:
        return self._spellings[word].most_common(1)[0][0] if word in self._spellings else None


class Predictor:
    """It holds the last text that it was asked about, so a kiosk makes a new one for each visitor."""

    def __init__(self, own: Iterable[str] = (), names: Iterable[str] = ()) -> None:
        self._chances = functools.lru_cache(2)(functools.partial(_Chances, own=Writing(own, names)))
        self.guess = functools.lru_cache(2)(self._guess)

    def _guess(self, before: str, first: int, most: int) -> Guess:
        """What may follow `before`. The best `first` words at each earlier letter of this word were not wanted."""
        begun = found[0] if (found := _BEGUN.search(before, max(0, len(before) - LONGEST_WORD))) else ""
        chances = self._chances(before[: len(before) - len(begun)])
        opens = language.opens_sentence(before)
        capital = begun[0].isupper() if begun else opens
        spelled = (chances.spelling(word) for word in chances.best(begun.lower(), first, most))
        words = [word[0].upper() + word[1:] if capital else word for word in spelled]
        if begun and len(words) < most:  # A word that is not known may be whole.
            words = list(dict.fromkeys([*words, begun, *SIGNS]))[:most]
        letters = chances.letters(begun.lower(), first)
        return Guess(begun, tuple(words), letters, opens or (not begun and chances.is_name))


class _Chances:
    """A word's chance is `rest` times the sum of its entry in `seen` and its share of general English."""

    def __init__(self, before: str, own: Writing) -> None:
        tokens = _TOKEN.findall(before[-4 * LONGEST_WORD :])
        context = functools.reduce(_moved_on, map(_word, tokens), OPENING)
        self.sources = ((Writing([before]), OWN_WEIGHT), (own, OWN_WEIGHT), (_messages(), 1.0))
        self.seen, self.rest = defaultdict[str, float](float), 1.0
        self._narrowed: dict[str, list[str]] = {}
        self._fits: dict[tuple[str, int], dict[str, float]] = {}
        self._blend(_messages().after[()], MESSAGE_SHARE)
        mine = self._counts((), self.sources[:2])
        self._blend(mine, OWN_SHARE * sum(mine.values()) / (sum(mine.values()) + 100))
        self._blend(_general().followers(context[-1]), PAIR_SHARE)
        if any(source.names[context[-1]] for source, _ in self.sources[:2]):
            self._blend(_messages().after[(NAME,)], 0.5)
        for length, novelty in enumerate(NOVELTY, 1):
            counts = self._counts(context[-length:], self.sources)
            self._blend(counts, (total := sum(counts.values())) / (total + novelty * len(counts) + 1e-9))
        name, _ = self.seen.pop(NAME, 0.0), self.seen.pop(NUMBER, None)
        self.is_name = name > max(self.seen.values()) and context[-1] not in SIGNS
        names = own.names + self.sources[0][0].names
        each = name / (names.total() + 1)
        for word, count in names.items():
            self.seen[word] += each * count
        if context[-1] in START + SIGNS:
            for sign in SIGNS:
                self.seen.pop(sign, None)

    @staticmethod
    def _counts(context: Context, sources: Iterable[tuple[Writing, float]]) -> dict[str, float]:
        counts = defaultdict[str, float](float)
        for source, weight in sources:
            for word, count in source.after.get(context, {}).items():
                counts[word] += weight * count
        return counts

    def _blend(self, counts: Mapping[str, float], share: float) -> None:
        if total := sum(counts.values()):
            self.rest *= 1 - share
            scale = share / total / self.rest
            for word, count in counts.items():
                self.seen[word] += count * scale

    def _seen_starting(self, begun: str) -> list[str]:
        if begun not in self._narrowed:
            wider = self._seen_starting(begun[:-1]) if begun else self.seen
            self._narrowed[begun] = [word for word in wider if word.startswith(begun)]
        return self._narrowed[begun]

    def _fitting(self, begun: str, first: int) -> dict[str, float]:
        if (begun, first) not in self._fits:
            chances = dict(_general().starting(begun))
            for word in self._seen_starting(begun):
                chances[word] = chances.get(word, 0.0) + self.seen[word]
            earlier = (begun[:length] for length in range(len(begun) if first else 0))
            passed = {word for start in earlier for word in self.best(start, first, first)}
            self._fits[begun, first] = chances | {word: chances[word] * PASSED_OVER for word in passed & chances.keys()}
        return self._fits[begun, first]

    def best(self, begun: str, first: int, most: int) -> list[str]:
        chances = self._fitting(begun, first)
        return heapq.nlargest(most, chances, key=chances.__getitem__)

    def letters(self, begun: str, first: int) -> str:
        chances = defaultdict(float, {letter: SPELLED_OUT / rank for rank, letter in enumerate(LETTERS_BY_USE, 1)})
        at = len(begun)
        for word, chance in self._fitting(begun, first).items():
            if len(word) > at and word not in SIGNS:
                chances[word[at]] += chance
        return "".join(sorted(chances, key=chances.__getitem__, reverse=True))

    def spelling(self, word: str) -> str:
        known = (source.spelling(word) for source, _ in self.sources)
        return "I" + word[1:] if word.partition("'")[0] == "i" else next(filter(None, known), word)


class _General:
    """Each line of the file is a word and then its followers, all with their rarity in decibels."""

    MOST = 400  # Of the words with one beginning. Rarer ones wait for another letter.

    def __init__(self) -> None:
        self._lines = {line.partition(" ")[0]: line.split(" ", 2) for line in language.lines("pairs")}
        self._words = sorted(self._lines)
        self._shares = 10 ** (np.array([self._lines[word][1] for word in self._words], float) / -10)

    def followers(self, word: str) -> dict[str, float]:
        parts = "".join(self._lines.get(word, ())[2:]).split()
        return {own: 10 ** (int(cost) / -10) for own, cost in zip(parts[::2], parts[1::2], strict=True)}

    def starting(self, begun: str) -> Iterator[tuple[str, float]]:
        low, high = bisect_left(self._words, begun), bisect_left(self._words, begun + "\uffff")
        rows = np.arange(low, high)
        if len(rows) > self.MOST:
            rows = low + np.argpartition(-self._shares[low:high], self.MOST)[: self.MOST]
        return zip((self._words[row] for row in rows.tolist()), self._shares[rows].tolist(), strict=True)


_general = functools.cache(_General)


@functools.cache
def _messages() -> Writing:
    return Writing(language.lines("messages"))


@functools.cache
def _stock_words() -> frozenset[str]:
    return frozenset(map(_word, _TOKEN.findall(" ".join(language.lines("messages")))))


def _word(token: str) -> str:
    return NUMBER if token.isdigit() else token.lower()


def _moved_on(context: Context, word: str) -> Context:
    """What opens a sentence hardly depends on how the one before ended."""
    return (START, word) if word in START + STOPS else (context[-1], word)
