"""Splits typed text into the words that are written and the spaces between them."""

import re
from collections.abc import Container, Iterator
from dataclasses import dataclass, replace

from inkpad.errors import TextError
from inkpad.text.mentions import MENTION, name_key
from inkpad.text.spelling import visible

MOST_CHARACTERS = 1_000_000  # About 700 pages.
LONGEST_WORD = 200  # Longer runs are written in parts, which keeps the cost linear.
TAB_SPACES = 4
NO_BREAK = frozenset("\u00a0\u202f\u2007")
_WORD = re.compile(rf"(\s*)(\S{{1,{LONGEST_WORD}}})")


@dataclass(frozen=True)
class Token:
    text: str
    lead: str  # The white space typed before it.
    paragraph: int  # Which line of the typed text it is on.
    phrase: str = ""  # The `name_key` of the kept phrase that it stands for.

    @property
    def spaces(self) -> int:
        return len(self.lead) + (TAB_SPACES - 1) * self.lead.count("\t")

    @property
    def clings(self) -> bool:
        """Whether a line should not break before it."""
        return bool(self.lead) and NO_BREAK.issuperset(self.lead)

    def split(self, length: int) -> list["Token"]:
        """Parts of at most `length` characters."""
        starts = range(0, len(self.text), length)
        return [
            replace(self, text=self.text[start : start + length], lead="" if start else self.lead) for start in starts
        ]


def check_length(characters: int) -> None:
    if characters > MOST_CHARACTERS:
        raise TextError(f"the text is longer than the limit of {MOST_CHARACTERS:,} characters; split it")


def check_text(text: str) -> None:
    check_length(len(text))
    if not visible(text).strip():
        raise TextError("there is no text to write")


def without_phrases(text: str, phrases: Container[str]) -> str:
    """What the generator must write."""
    return visible(MENTION.sub(lambda found: "" if name_key(found[1]) in phrases else found[0], text))


def tokenise(text: str, phrases: Container[str] = ()) -> list[Token]:
    """`[[name]]` is one token if it names one of `phrases`, and plain text if not."""
    return [token for number, line in enumerate(text.splitlines()) for token in _tokens(line, number, phrases)]


def _tokens(line: str, number: int, phrases: Container[str]) -> Iterator[Token]:
    done = 0
    for found in MENTION.finditer(line):
        if (key := name_key(found[1])) in phrases:
            before = visible(line[done : found.start()])
            yield from _tokens(before, number, ())
            yield Token(found[0], before[len(before.rstrip()) :], number, key)
            done = found.end()
    yield from (Token(word, lead, number) for lead, word in _WORD.findall(visible(line[done:]).rstrip()))
