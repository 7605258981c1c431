"""An editor whose text is handwriting. A word keeps its ink until it is changed or redrawn."""

import random
from dataclasses import replace
from typing import Any

from inkpad.document import Document
from inkpad.errors import TextError, UnwritableError
from inkpad.hand.hand import Hand
from inkpad.page.settings import Page, rgb_of
from inkpad.page.sway import Swayer
from inkpad.page.writer import DEFAULT_NEATNESS
from inkpad.text.buffer import TextBuffer
from inkpad.text.emphasis import PLAIN, Emphasis, Run, merged, runs_of
from inkpad.text.spelling import describe, visible
from inkpad.text.tokens import Token
from inkpad.workflows.editor.carets import Carets
from inkpad.workflows.editor.emphases import inherited, runs_between
from inkpad.workflows.editor.items import Draft, checked_tokens, written_items
from inkpad.workflows.editor.manuscript import BREAK, Item, Manuscript
from inkpad.workflows.editor.unwritable import STAND_IN_KEY, unwritable

MOST_CHARACTERS = 300_000  # Some 200 pages. All their ink stays in memory, and is saved with the draft.
LONGEST_MARKUP = 1000  # Characters back from typed closing brackets, in which their opening is looked for.


class Editor(TextBuffer):
    def __init__(self, draft: Draft, seed: int | None = None) -> None:
        super().__init__(draft.manuscript.text, lines=True, longest=MOST_CHARACTERS)
        self.draft, self._random = draft, random.Random(seed)
        self._column: tuple[int, float] | None = None  # A caret, and the x that moving by lines should keep to.
        self._typing_in: tuple[int, Emphasis] | None = None  # A caret, and the emphasis chosen for typing there.
        self.keeps_unwritable = False  # Otherwise a change is refused if it has a character that cannot be written.

    @classmethod
    def blank(cls, hand: Hand, page: Page, neatness: float = DEFAULT_NEATNESS, seed: int | None = None) -> "Editor":
        empty = Manuscript(page, hand.writer(neatness).ruling)
        editor = cls(Draft(empty, hand, neatness), seed)
        editor._set(empty.reflowed(0, 0, [Item(Token(BREAK, "", 0))], Swayer(editor._random)))
        return editor

    @property
    def manuscript(self) -> Manuscript:
        return self.draft.manuscript

    @property
    def carets(self) -> Carets:
        return Carets(self.manuscript, self.draft.hand.writer())

    @property
    def unwritable(self) -> str:
        """The characters that have only a stand-in on the page."""
        return unwritable(self.draft.hand.writer(), words) if (words := self.stood_in_for) else ""

    @property
    def stood_in_for(self) -> str:
        """The words whose ink has a stand-in."""
        rows = (row for row in self.manuscript.rows if not row.text.isascii())
        return " ".join(item.token.text for row in rows for item in row.items if item.key == STAND_IN_KEY)

    def document(self) -> Document:
        """Exactly the ink that the editor shows."""
        if words := self.stood_in_for:
            raise UnwritableError(f"cannot write {describe((self.unwritable or words)[0])}")
        if not (sheets := self.manuscript.sheets()):
            raise TextError("there is nothing written yet")
        return Document(sheets, self.manuscript.page, None, self.draft.hand.dynamics)

    def redraw(self) -> None:
        """Write the selected words afresh, or the word at the caret."""
        start, stop = self.selection if self.selected else self.word_at_caret
        before = self._now()
        first, last, spans = self._around(start, stop)
        items: list[Item] = []
        for at, item in spans:
            chosen = at + len(item.token.lead) < stop and at + len(item.text) > start
            items += written_items([item.token], [], self.draft, self._random) if chosen and item.word else [item]
        self._set(self.manuscript.edited(first, last, items, Swayer(self._random)))
        self._remember(before)

    @property
    def emphasis(self) -> Emphasis:
        """That of the selection's first word, or of the word at the caret; between words, of what is typed next."""
        start, stop = self._chosen()
        if start == stop:
            return self._next_emphasis()
        runs = runs_between(self._around(start, start)[2], start, stop)
        return next((emphasis for text, emphasis in runs if text.strip()), PLAIN)

    def emphasise(self, **changes: Any) -> None:
        """Set `underlined`, `crossed_out` or `colour` for the words that `emphasis` describes."""
        (start, stop), before = self._chosen(), self._now()
        rgb_of(changes.get("colour") or Page.colour)
        if start == stop:
            self._typing_in = self.caret, replace(self.emphasis, **changes)
            return
        runs = runs_between(self._around(start, stop)[2], start, stop)
        self._rewrite(start, stop, [(text, replace(emphasis, **changes)) for text, emphasis in runs])
        self._remember(before)

    def settle(self) -> None:
        """Break the lines as `write` does. Typing never does, since words would hop from line to line."""
        old = self.manuscript
        new = old.reflowed(0, len(old.rows), old.items, Swayer(self._random), tidy=True)
        if new.offsets != old.offsets:
            self._set(new)

    def restyle(self, *, page: Page | None = None, hand: Hand | None = None, neatness: float | None = None) -> None:
        """Another page keeps every word's ink; another hand, neatness or letter spacing writes all of it again."""
        before, old = self._now(), self.draft
        hand, neatness = hand or old.hand, old.neatness if neatness is None else neatness
        page, was = page or old.manuscript.page, old.manuscript.page
        if page.size_mm == was.size_mm == old.hand.size_on(was):  # Nobody has chosen a size.
            page = replace(page, size_mm=hand.size_on(page))
        usual, own = old.hand.page(size_mm=was.size_mm), hand.page(size_mm=page.size_mm)
        unchosen = (n for n in ("pen", "colour", "pen_mm") if getattr(page, n) == getattr(was, n) == getattr(usual, n))
        page = replace(page, **{name: getattr(own, name) for name in unchosen})
        same_ink = (hand.name, neatness, page.letter_spacing) == (old.hand.name, old.neatness, was.letter_spacing)
        ruling = old.manuscript.ruling if same_ink else hand.writer(neatness).ruling
        draft = Draft(Manuscript(page, ruling), hand, neatness)
        kept = list(old.manuscript.items)
        tokens = checked_tokens([(item.text, item.token.emphasis) for item in kept], hand, self.keeps_unwritable)
        items = written_items(tokens, kept, draft, self._random, reuse=same_ink)
        swayer = Swayer(self._random, (row.sway for row in old.manuscript.rows))
        self.draft = replace(draft, manuscript=draft.manuscript.reflowed(0, 0, items, swayer, tidy=True))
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

    def _chosen(self) -> tuple[int, int]:
        """The selection, or else the word that the caret touches."""
        if not self.selected and not (self._typing_in and self._typing_in[0] == self.caret):
            for at, item in self._around(self.caret, self.caret)[2]:
                if item.word and at + len(item.token.lead) <= self.caret <= at + len(item.text):
                    return at + len(item.token.lead), at + len(item.text)
        return self.selection

    def _next_emphasis(self, typed: str = "") -> Emphasis:
        start, stop = self.selection
        if self._typing_in and self._typing_in[0] == start:
            return self._typing_in[1]
        return inherited(self._around(start, start)[2], start, stop, typed)

    def _change(self, start: int, stop: int, new: str) -> None:
        chosen, kept_after = self._typing_in, len(self.text) - stop
        self._rewrite(start, stop, [(new := visible(new), self._next_emphasis(new))])
        self._typing_in = (len(self.text) - kept_after, chosen[1]) if chosen and start <= chosen[0] <= stop else None

    def _rewrite(self, start: int, stop: int, new: list[Run]) -> None:
        typed, text = "".join(text for text, _ in new), self.text
        # Closing brackets may turn several words into a phrase, or end their markup.
        closes = typed != text[start:stop] and "]]" in text[start - 1 : start] + typed + text[stop : stop + 1]
        opening = text.find("[[", max(0, start - LONGEST_MARKUP), start) if closes else -1
        low = start if opening < 0 else opening
        first, last, spans = self._around(low, stop)
        touched = [
            index
            for index, (at, item) in enumerate(spans)
            if at <= stop and at + len(item.text) + bool(item.word) > low
        ]
        left, right = touched[0], touched[-1] + 1
        # A change at the end of a word may put white space before the next.
        right += spans[right - 1][1].word is not None and spans[right - 1][0] + len(spans[right - 1][1].text) <= stop
        runs = merged(
            [
                *runs_between(spans[left:right], 0, start),
                *new,
                *runs_between(spans[left:right], stop, len(self.text) + 1),
            ]
        )
        if closes:
            runs = [run for text, emphasis in runs for run in runs_of(text, emphasis)]
        old = [item for _, item in spans]
        tokens = checked_tokens(runs, self.draft.hand, self.keeps_unwritable)
        items = written_items(tokens, old[left:right], self.draft, self._random)
        items, pasted = [*old[:left], *items, *old[right:]], len(typed.split()) > 1
        self._set(self.manuscript.edited(first, last, items, Swayer(self._random), tidy=pasted))

    def _around(self, start: int, stop: int) -> tuple[int, int, list[tuple[int, Item]]]:
        """The rows that a change here may alter at once, and their items."""
        manuscript = self.manuscript
        first, last = max(0, manuscript.row_at(start) - 1), min(len(manuscript.rows), manuscript.row_at(stop) + 2)
        return first, last, [span for index in range(first, last) for span in manuscript.spans(index)]

    def _set(self, manuscript: Manuscript) -> None:
        self._restore(replace(self.draft, manuscript=manuscript))

    def _state(self) -> Draft:
        return self.draft

    def _restore(self, state: Draft) -> None:
        self.draft, self.text = state, state.manuscript.text
