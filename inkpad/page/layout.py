"""Sets words in lines, and lines on sheets."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from inkpad.errors import SettingError
from inkpad.ink.word import Word
from inkpad.page.columns import column_starts
from inkpad.page.drawing import draw_sheets
from inkpad.page.frame import Frame
from inkpad.page.phrases import Phrase
from inkpad.page.rows import Filler, Row, Written
from inkpad.page.settings import rgb_of
from inkpad.page.sheets import Sheet
from inkpad.page.stacking import stack
from inkpad.page.sway import Sway, Swayer
from inkpad.text.tokens import Token

LOOK_AHEAD = 2.5  # Lines' worth of words that are offered to each row.


def lay_out(
    tokens: list[Token], write: Callable[[Sequence[Token]], list[Word]], frame: Frame, swayer: Swayer
) -> list[Sheet]:
    """`write` makes the ink of tokens."""
    rows, sways = zip(*_wrap(write_to_fit(tokens, write, frame.room), frame, swayer), strict=True)
    return draw_sheets(list(zip(rows, sways, stack((row.reach for row in rows), frame), strict=True)), frame)


def write_to_fit(tokens: list[Token], write: Callable[[Sequence[Token]], list[Word]], room: float) -> list[Written]:
    """Words wider than the line are written again in parts, with no hyphen: one would change an address."""
    for colour in {token.emphasis.colour for token in tokens} - {""}:
        rgb_of(colour)
    while True:
        words = [_shrunk(word, room) if isinstance(word, Phrase) else word for word in write(tokens)]
        if all(word.right - word.left <= room for word in words):
            return list(zip(tokens, words, strict=True))
        parts: list[Token] = []
        for token, word in zip(tokens, words, strict=True):
            share = room / max(word.right - word.left, room)
            if share < 1 and len(token.text) == 1:
                raise SettingError(
                    f"{token.text!r} is wider than the line; use smaller writing or margins, or larger paper"
                )
            parts += [token] if share == 1 else token.split(max(1, int(0.9 * share * len(token.text))))
        tokens = parts


def _shrunk(phrase: Phrase, room: float) -> Phrase:
    return phrase.scaled(0.999 * room / phrase.right) if phrase.right > room else phrase


def offered(words: Iterator[Written], room: float) -> list[Written]:
    """The first of these words, as many as a `Filler` needs."""
    taken, width = [], 0.0
    for written in words:
        taken.append(written)
        if (width := width + written[1].width + written[1].space / 2) > LOOK_AHEAD * room:
            break
    return taken


def _wrap(written: list[Written], frame: Frame, swayer: Swayer) -> Iterator[tuple[Row, Sway]]:
    typed = {number: list(words) for number, words in groupby(written, key=lambda pair: pair[0].paragraph)}
    paragraphs = [typed.get(number, []) for number in range(max(typed) + 1)]
    columns, sway, blank = column_starts(paragraphs, frame), None, False
    for words in paragraphs:
        first, above = 0, None
        while above is None or first < len(words):
            sway = swayer.after(sway, blank=blank)
            rest = offered(map(words.__getitem__, range(first, len(words))), frame.room)
            above = Filler(rest, frame, sway, above, columns).fill(tidy=True)
            first, blank = first + len(above.words), not words
            yield above, sway
