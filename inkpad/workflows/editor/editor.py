"""An editor whose text is handwriting. A word keeps its ink until it is changed or redrawn."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

import numpy as np

from inkpad.document import Document
from inkpad.errors import TextError
from inkpad.hand.hand import Hand
from inkpad.ink.word import Word
from inkpad.page import layout
from inkpad.page.settings import Page
from inkpad.page.writer import DEFAULT_NEATNESS
from inkpad.text.buffer import TextBuffer
from inkpad.text.spelling import visible
from inkpad.text.tokens import Token, tokenise, without_phrases
from inkpad.workflows.editor.carets import Carets
from inkpad.workflows.editor.manuscript import BREAK, Item, Manuscript

MOST_CHARACTERS = 300_000  # Some 200 pages. All their ink stays in memory, and is saved with the draft.


@dataclass(frozen=True, eq=False)
class Draft:
    manuscript: Manuscript
    hand: Hand
    neatness: float


class Editor(TextBuffer):
    def __init__(self, draft: Draft, seed: int | None = None) -> None:
        super().__init__(draft.manuscript.text, lines=True, longest=MOST_CHARACTERS)
        self.draft, self._random = draft, random.Random(seed)
        self._column: tuple[int, float] | None = None  # A caret, and the x that moving by lines should keep to.

    @classmethod
    def blank(cls, hand: Hand, page: Page, neatness: float = DEFAULT_NEATNESS, seed: int | None = None) -> "Editor":
        empty = Manuscript(page, hand.writer(neatness).ruling)
        editor = cls(Draft(empty, hand, neatness), seed)
        editor._set(empty.reflowed(0, 0, [Item(Token(BREAK, "", 0))], editor._row_draws()))
        return editor

    @property
    def manuscript(self) -> Manuscript:
        return self.draft.manuscript

    @property
    def carets(self) -> Carets:
        return Carets(self.manuscript, self.draft.hand.writer())

    def document(self) -> Document:
        """Exactly the ink that the editor shows."""
        if not (sheets := self.manuscript.sheets()):
            raise TextError("there is nothing written yet")
        return Document(sheets, self.manuscript.page, None, self.draft.hand.dynamics)

    def redraw(self) -> None:
        """Write the selected words afresh, or the word at the caret."""
        start, stop = self.selection
        if start == stop:
            start = stop = len(self.text[:start].rstrip()) if not self.text[start : start + 1].strip() else start + 1
            start -= 1
        before, manuscript = self._now(), self.manuscript
        first, last, spans = self._around(start, stop)
        items: list[Item] = []
        for at, item in spans:
            chosen = at + len(item.token.lead) < stop and at + len(item.text) > start
            items += self._ink([item.token], [], self.draft) if chosen and item.word else [item]
        self._set(manuscript.reflowed(first, last, items, self._row_draws()))
        self._remember(before)

    def restyle(self, *, page: Page | None = None, hand: Hand | None = None, neatness: float | None = None) -> None:
        """Another page keeps every word's ink; another hand or neatness writes all of it again."""
        before, old = self._now(), self.draft
        hand, neatness = hand or old.hand, old.neatness if neatness is None else neatness
        same_ink = hand.name == old.hand.name and neatness == old.neatness
        ruling = old.manuscript.ruling if same_ink else hand.writer(neatness).ruling
        draft = Draft(Manuscript(page or old.manuscript.page, ruling), hand, neatness)
        items = self._ink(self._tokens(self.text + BREAK, hand), list(old.manuscript.items), draft, reuse=same_ink)
        draws = (row.draws for row in old.manuscript.rows)
        self.draft = replace(draft, manuscript=draft.manuscript.reflowed(0, 0, items, self._row_draws(draws)))
        self._remember(before)

    def move_line(self, lines: int, *, select: bool = False) -> None:
        row = self.manuscript.row_at(self.caret) + lines
        x = self._column[1] if self._column and self._column[0] == self.caret else self.carets.x_of(self.caret)
        inside = 0 <= row < len(self.manuscript.rows)
        self.place(self.carets.nearest(row, x) if inside else len(self.text) * (lines > 0), select=select)
        self._column = (self.caret, x)

    def move_to_edge(self, direction: int, *, select: bool = False) -> None:
        self.place(self.carets.nearest(self.manuscript.row_at(self.caret), direction * 1e6), select=select)

    def _step(self, position: int, direction: int, word: bool) -> int:
        """A kept phrase is stepped over whole."""
        position = super()._step(position, direction, word)
        for at, item in self.manuscript.spans(self.manuscript.row_at(position)):
            start, stop = at + len(item.token.lead), at + len(item.text)
            if item.token.phrase and start < position < stop:
                return stop if direction > 0 else start
        return position

    def _change(self, start: int, stop: int, new: str) -> None:
        new = visible(new)
        first, last, spans = self._around(start, stop)
        # Closing brackets may turn several words into a phrase.
        low = self.text.rfind("[[", spans[0][0], start) if "]" in new else -1
        touched = [
            index
            for index, (at, item) in enumerate(spans)
            if at <= stop and at + len(item.text) + bool(item.word) > (start if low < 0 else low)
        ]
        left, right = touched[0], touched[-1] + 1
        # A change at the end of a word may put white space before the next.
        right += spans[right - 1][1].word is not None and spans[right - 1][0] + len(spans[right - 1][1].text) <= stop
        begin, end = spans[left][0], spans[right - 1][0] + len(spans[right - 1][1].text)
        old, closed = [item for _, item in spans], self.text + BREAK
        tokens = self._tokens(closed[begin:start] + new + closed[stop:end], self.draft.hand)
        items = [*old[:left], *self._ink(tokens, old[left:right], self.draft), *old[right:]]
        self._set(self.manuscript.reflowed(first, last, items, self._row_draws()))

    def _around(self, start: int, stop: int) -> tuple[int, int, list[tuple[int, Item]]]:
        """The rows that a change here may alter at once, and their items."""
        manuscript = self.manuscript
        first, last = max(0, manuscript.row_at(start) - 1), min(len(manuscript.rows), manuscript.row_at(stop) + 2)
        return first, last, [span for index in range(first, last) for span in manuscript.spans(index)]

    @staticmethod
    def _tokens(text: str, hand: Hand) -> list[Token]:
        """With a `BREAK` token for each paragraph's end, which takes the white space before it."""
        hand.writer().check(without_phrases(text, hand.placeable_phrases))
        tokens: list[Token] = []
        *closed, rest = text.split(BREAK)
        for line in closed:
            tokens += [*tokenise(line, hand.placeable_phrases), Token(BREAK, line[len(line.rstrip()) :], 0)]
        return tokens + tokenise(rest, hand.placeable_phrases)

    def _ink(self, tokens: list[Token], old: Sequence[Item], draft: Draft, *, reuse: bool = True) -> list[Item]:
        """Ink for `tokens`, which take the place of `old`. An edited word keeps its key, and so most of its look."""
        known = [item for item in old if item.word]
        hand, keys = draft.hand, list[int]()

        def write(wanted: Sequence[Token]) -> list[Word]:
            matches = _match([token.text for token in wanted], [item.token.text for item in known])
            keys[:] = [self._random.getrandbits(64) if match is None else known[match].key for match in matches]
            words = {
                index: word
                for index, match in enumerate(matches)
                if reuse and match is not None and known[match].token.text == wanted[index].text
                if (word := known[match].word)
            }
            words |= {i: hand.placeable_phrases[token.phrase] for i, token in enumerate(wanted) if token.phrase}
            if new := [index for index in range(len(wanted)) if index not in words]:
                texts, own_keys = [wanted[index].text for index in new], np.array(keys, np.uint64)[new]
                words |= zip(new, hand.writer(draft.neatness).write(texts, own_keys), strict=True)
            return [words[index] for index in range(len(wanted))]

        written = layout.write_to_fit([token for token in tokens if token.text != BREAK], write, draft.manuscript.room)
        inked = iter(Item(token, word, key) for (token, word), key in zip(written, keys, strict=True))
        items: list[Item] = []
        for token in tokens:
            left = 0 if token.text == BREAK else len(token.text)
            items += [] if left else [Item(token)]
            while left:  # A word wider than the line came back in parts.
                items.append(next(inked))
                left -= len(items[-1].token.text)
        return items

    def _row_draws(self, kept: Iterator[Sequence[float]] | None = None) -> Iterator[Sequence[float]]:
        yield from kept or ()
        while True:
            yield layout.row_draws(np.array([self._random.getrandbits(64)], np.uint64))[0]

    def _set(self, manuscript: Manuscript) -> None:
        self._restore(replace(self.draft, manuscript=manuscript))

    def _state(self) -> Draft:
        return self.draft

    def _restore(self, state: Draft) -> None:
        self.draft, self.text = state, state.manuscript.text


def _match(new: Sequence[str], old: Sequence[str]) -> list[int | None]:
    """For each new word, the old one that it is or that it grew from: alike at either end, and in order between."""
    same = [a == b for a, b in zip(new, old, strict=False)]
    head = sum(accumulate(same, min))
    tail = sum(accumulate((a == b for a, b in zip(new[head:][::-1], old[head:][::-1], strict=False)), min))
    front = [index if index < len(old) - tail else None for index in range(len(new) - tail)]
    return [*front, *range(len(old) - tail, len(old))]
