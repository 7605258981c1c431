"""Splits typed text into the words that are written and the spaces between them."""

import re
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, replace

from inkpad.errors import TextError
from inkpad.text.breaks import parts_of
from inkpad.text.emphasis import PLAIN, Emphasis, Run, runs_of, without_markup
from inkpad.text.mentions import MENTION, name_key
from inkpad.text.spelling import visible

MOST_CHARACTERS = 1_000_000  # About 700 pages.
LONGEST_WORD = 200  # Longer runs are written in parts, which keeps the cost linear.
_LINE_END = re.compile(r"\r\n|[\n\r\v\f\x85\u2028\u2029]")
_WORD = re.compile(rf"(\s*)(\S{{1,{LONGEST_WORD}}})")


@dataclass(frozen=True, eq=False)
class Token:
    text: str
    lead: str  # The white space typed before it.
    paragraph: int  # Which line of the typed text it is on.
    phrase: str = ""  # The `name_key` of the kept phrase that it stands for.
    emphasis: Emphasis = PLAIN

    def split(self, length: int) -> list["Token"]:
        """Parts of at most `length` characters."""
        first, *others = parts_of(self.text, length)
        return [replace(self, text=first), *(replace(self, text=part, lead="") for part in others)]


def check_length(characters: int) -> None:
    if characters > MOST_CHARACTERS:
        raise TextError(f"the text is longer than the limit of {MOST_CHARACTERS:,} characters; split it")


def check_text(text: str) -> None:
    check_length(len(text))
    if not visible(without_markup(text)).strip():
        raise TextError("there is no text to write")


def without_phrases(text: str, phrases: Container[str]) -> str:
    """What the generator must write."""
    return visible(MENTION.sub(lambda found: "" if name_key(found[1]) in phrases else found[0], text))


def tokenise(text: str, phrases: Container[str] = ()) -> list[Token]:
    """`[[name]]` is one token if it names one of `phrases`, and plain text if not."""
    return tokens_of(runs_of(text), phrases)


def tokens_of(runs: Iterable[Run], phrases: Container[str] = ()) -> list[Token]:
    """Where the emphasis changes within a word, so does the token."""
    tokens, paragraph, lead = list[Token](), 0, ""
    for text, emphasis in runs:
        for number, line in enumerate(_LINE_END.split(text)):
            if number:
                paragraph, lead = paragraph + 1, ""
            for piece, phrase in _pieces(line, phrases):
                if phrase:
                    tokens.append(Token(piece, lead, paragraph, phrase, emphasis))
                    lead = ""
                else:
                    words = (piece := lead + visible(piece)).rstrip()
                    tokens += [Token(word, space, paragraph, "", emphasis) for space, word in _WORD.findall(words)]
                    lead = piece[len(words) :]
    return tokens


def _pieces(line: str, phrases: Container[str]) -> Iterator[tuple[str, str]]:
    """Plain stretches, and between them each mention with its phrase's key."""
    done = 0
    for found in MENTION.finditer(line):
        if (key := name_key(found[1])) in phrases:
            yield from ((line[done : found.start()], ""), (found[0], key))
            done = found.end()
    yield line[done:], ""
