"""From typed text to a draft's items. A word keeps its ink for as long as it keeps its text."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from random import Random

import numpy as np

from inkpad.hand.hand import Hand
from inkpad.ink.word import Word
from inkpad.page import layout
from inkpad.text.emphasis import Run, merged
from inkpad.text.tokens import Token, tokens_of, without_phrases
from inkpad.workflows.editor.manuscript import BREAK, Item, Manuscript
from inkpad.workflows.editor.unwritable import STAND_IN_KEY, replaced, unwritable


@dataclass(frozen=True, eq=False)
class Draft:
    manuscript: Manuscript
    hand: Hand
    neatness: float


def checked_tokens(runs: list[Run], hand: Hand, keeps_unwritable: bool) -> list[Token]:
    """With a `BREAK` token for each paragraph's end, which takes the white space before it."""
    text, phrases = "".join(text for text, _ in runs), hand.placeable_phrases
    written = without_phrases(text, phrases)
    hand.writer().check(replaced(written, unwritable(hand.writer(), written)) if keeps_unwritable else written)
    ends = [Token(BREAK, line[len(line.rstrip()) :], number) for number, line in enumerate(text.split(BREAK)[:-1])]
    return sorted([*tokens_of(merged(runs), phrases), *ends], key=lambda token: token.paragraph)


def written_items(
    tokens: list[Token], old: Sequence[Item], draft: Draft, random: Random, *, reuse: bool = True
) -> list[Item]:
    """Ink for `tokens`, which take the place of `old`. An edited word keeps its key, and so most of its look."""
    known = [item for item in old if item.word]
    hand, keys = draft.hand, list[int]()
    writer = hand.writer(draft.neatness, draft.manuscript.page.letter_spacing)

    def write(wanted: Sequence[Token]) -> list[Word]:
        matches = _match([token.text for token in wanted], [item.token.text for item in known])
        keys[:] = [random.getrandbits(64) if match is None else known[match].key for match in matches]
        words = {
            index: word
            for index, match in enumerate(matches)
            if reuse and match is not None and known[match].token.text == wanted[index].text
            if (word := known[match].word) and known[match].key != STAND_IN_KEY
        }
        words |= {i: hand.placeable_phrases[token.phrase] for i, token in enumerate(wanted) if token.phrase}
        if new := [index for index in range(len(wanted)) if index not in words]:
            lacking = unwritable(writer, "".join(wanted[index].text for index in new))
            texts = [replaced(wanted[index].text, lacking) for index in new]
            for index, text in zip(new, texts, strict=True):
                own = random.getrandbits(64) if keys[index] == STAND_IN_KEY else keys[index]
                keys[index] = own if text == wanted[index].text else STAND_IN_KEY
            words |= zip(new, writer.write(texts, np.array(keys, np.uint64)[new]), strict=True)
        return [words[index] for index in range(len(wanted))]

    room = draft.manuscript.frame.room
    written = layout.write_to_fit([token for token in tokens if token.text != BREAK], write, room)
    inked = iter(Item(token, word, key) for (token, word), key in zip(written, keys, strict=True))
    items: list[Item] = []
    for token in tokens:
        left = 0 if token.text == BREAK else len(token.text)
        items += [] if left else [Item(token)]
        while left:  # A word wider than the line came back in parts.
            items.append(next(inked))
            left -= len(items[-1].token.text)
    return items


def _match(new: Sequence[str], old: Sequence[str]) -> list[int | None]:
    """For each new word, the old one that it is or that it grew from: alike at either end, and in order between."""
    same = [a == b for a, b in zip(new, old, strict=False)]
    head = sum(accumulate(same, min))
    tail = sum(accumulate((a == b for a, b in zip(new[head:][::-1], old[head:][::-1], strict=False)), min))
    front = [index if index < len(old) - tail else None for index in range(len(new) - tail)]
    return [*front, *range(len(old) - tail, len(old))]
