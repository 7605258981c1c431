"""Splits typed text into the words that are written and the spaces between them."""

import re
from dataclasses import dataclass, replace

from inkpad.errors import TextError
from inkpad.style.spelling import visible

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


def clean(text: str) -> str:
    if len(text) > MOST_CHARACTERS:
        raise TextError(f"the text is longer than the limit of {MOST_CHARACTERS:,} characters; split it")
    text = visible(text)
    if not text.strip():
        raise TextError("there is no text to write")
    return text


def tokenise(text: str) -> list[Token]:
    lines = enumerate(text.splitlines())
    return [Token(word, lead, number) for number, line in lines for lead, word in _WORD.findall(line.rstrip())]
