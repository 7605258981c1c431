"""All that a complete bank holds, what each thing is worth, and whether a hand has it."""

import re
import string
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from inkpad.hand.hand import Hand
from inkpad.text import spelling
from inkpad.text.marks import MARKS
from inkpad.text.mentions import name_key
from inkpad.workflows.banking import wording

Topic = Literal[
    "Small letters", "Accents", "Sign-offs", "Family names", "Signature", "Capitals", "Digits", "Signs", "Doodles"
]

# What is worth more is asked for sooner. What cannot be made up at all comes before what is only made up less well.
SMALL_LETTER, OWN_SIGN_OFF, ACCENT, FAMILY_NAME, SIGNATURE = 100, 95, 90, 85, 80
CAPITAL, DIGIT, COMMON_SIGN, GREETING, DOODLE, RARE_SIGN = 70, 60, 50, 40, 30, 20
TRIES_IN_WORDS = 2  # For an accent, before each of its letters is asked for by itself.


@dataclass(frozen=True)
class Want:
    topic: Topic
    name: str  # A character, a word, or the name of a phrase.
    worth: int
    banked: bool
    words: tuple[str, ...] = ()  # Any of these would supply it. With none, it is written by itself.
    is_phrase: bool = False

    @property
    def key(self) -> str:
        return f"{self.topic}: {self.name}"


def wants(hand: Hand, languages: Sequence[str], family: Sequence[str]) -> list[Want]:
    """The most valuable first."""
    return sorted(_Stocktaking(hand).wants(languages, family), key=lambda want: -want.worth)


def clear_accent(letter: str) -> str:
    """Its accent, if that stands clear of it. Such a one is learned from any word, and then goes on every letter."""
    mark = spelling.parts_of(letter)[0].marks
    return mark if mark in MARKS and MARKS[mark].detached else ""


class _Stocktaking:
    def __init__(self, hand: Hand) -> None:
        self.style, self.seen = hand.style, set(hand.seen)
        self.text = spelling.visible("\n".join(sample.text for sample in hand.samples))
        self.folded, self.phrases = self.text.casefold(), {name_key(phrase.text) for phrase in hand.phrases}

    def wants(self, languages: Sequence[str], family: Sequence[str]) -> Iterator[Want]:
        for letter, words in zip(string.ascii_lowercase, wording.SMALL_LETTERS.split(), strict=True):
            yield self._character("Small letters", letter, SMALL_LETTER, [words])
        for letter, words in zip(string.ascii_uppercase, wording.CAPITALS.split(), strict=True):
            within = rf"{letter}[^\W\d_]"  # From an alphabet, a capital has no way on to the next letter.
            yield self._character("Capitals", letter, CAPITAL, words.split("/"), within)
        for digit in string.digits:
            lines = [line for line in wording.DATES_AND_ADDRESSES if digit in line]
            yield self._character("Digits", digit, DIGIT, lines, rf"\w{digit}|{digit}\w")
        for signs, worth in ((wording.COMMON_SIGNS, COMMON_SIGN), (wording.RARE_SIGNS, RARE_SIGN)):
            for sign in signs:
                yield self._character("Signs", sign, worth, [line for line in wording.WITH_SIGNS if sign in line][:1])
        yield from (Want("Signs", sign, RARE_SIGN, sign in self.seen) for sign in wording.MONEY)
        yield from self._accents([word for language in languages for word in wording.LANGUAGES[language].words.split()])
        for name in family:
            if spelling.bases(name).isascii():
                yield Want("Family names", name, FAMILY_NAME, self._has_written(name), (name,))
            else:  # Another script cannot be cut into letters, so the name is kept whole.
                yield self._phrase("Family names", name, FAMILY_NAME)
        yield from self._phrases()
        yield from (Want("Doodles", sign, DOODLE, sign in self.seen) for sign in wording.DOODLES)

    def _has_written(self, words: str) -> bool:
        return bool(re.search(rf"(?<!\w){re.escape(words.casefold())}(?!\w)", self.folded))

    def _character(self, topic: Topic, character: str, worth: int, words: Sequence[str], within: str = "") -> Want:
        """One that did not come out well in its words is asked for by itself, so that nothing is asked for ever."""
        untried = tuple(own for own in words if not self._has_written(own))
        banked = character in self.seen and (not untried or bool(re.search(within, self.text)))
        return Want(topic, character, worth, banked, untried)

    def _accents(self, words: Sequence[str]) -> Iterator[Want]:
        for letter in dict.fromkeys(own for own in "".join(words) if not own.isascii()):
            own = letter.upper() if self.style.habits.in_capitals and len(letter.upper()) == 1 else letter
            accent = clear_accent(letter)
            having = [word for word in words if accent and accent in map(clear_accent, word)][:TRIES_IN_WORDS]
            untried = tuple(word for word in having if not self._has_written(word))
            yield Want("Accents", own, ACCENT, own in self.seen or accent in self.style.accents, untried)

    def _phrase(self, topic: Topic, name: str, worth: int, has_another: bool = False) -> Want:
        return Want(topic, name, worth, has_another or name_key(name) in self.phrases, is_phrase=True)

    def _phrases(self) -> Iterator[Want]:
        yield self._phrase("Sign-offs", wording.SIGN_OFF, OWN_SIGN_OFF)
        yield self._phrase("Sign-offs", wording.OWN_NAME, OWN_SIGN_OFF)
        yield self._phrase("Signature", wording.SIGNATURE, SIGNATURE, any("signature" in own for own in self.phrases))
        yield from (self._phrase("Sign-offs", greeting, GREETING) for greeting in wording.GREETINGS)
        yield from (self._phrase("Doodles", name, DOODLE) for name in (wording.KISSES, wording.OWN_DOODLE))
