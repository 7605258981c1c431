"""Text being typed: caret, selection and undo."""

import re
import unicodedata
from collections import deque
from typing import Any

from inkpad.errors import TextError

MOST_UNDO = 500
_LINE_BREAK = re.compile(r"\r\n|[\r\v\f\x85\u2028\u2029]")
_NEXT_WORD, _LAST_WORD = re.compile(r"\s*\S*"), re.compile(r"\S*\s*\Z")
_LONGEST_STEP = 200


class TextBuffer:
    """Plain text. The selection runs between `anchor` and `caret`."""

    def __init__(self, text: str = "", *, lines: bool = False, longest: int = 10_000, prose: bool = True) -> None:
        """Only `prose` is offered words to complete."""
        self.prose, self.selecting = prose, False  # While `selecting`, moves select without Shift.
        self.titles = False  # Every word takes a capital, as in an address.
        self.text, self.lines, self.longest = text, lines, longest
        self.caret = self.anchor = len(text)
        self._undo: deque[tuple[Any, int, int]] = deque(maxlen=MOST_UNDO)
        self._redo: deque[tuple[Any, int, int]] = deque()
        self._typing_at = -1  # Letters typed here belong to the last undo step.

    @property
    def selection(self) -> tuple[int, int]:
        return min(self.caret, self.anchor), max(self.caret, self.anchor)

    @property
    def selected(self) -> str:
        return self.text[slice(*self.selection)]

    @property
    def word_at_caret(self) -> tuple[int, int]:
        """Where the word that the caret is in starts and stops; between words, the one before."""
        inside = self.text[self.caret : self.caret + 1].strip()
        stop = self._step(self.caret, 1, word=True) if inside else len(self.text[: self.caret].rstrip())
        return self._step(stop, -1, word=True), stop

    @property
    def can_undo(self) -> bool:
        return bool(self._undo)

    @property
    def can_redo(self) -> bool:
        return bool(self._redo)

    def insert(self, typed: str) -> None:
        """Put text in place of the selection. If that fails, nothing changes."""
        typed, (start, stop) = _LINE_BREAK.sub("\n", typed), self.selection
        if not self.lines:
            typed = typed.replace("\n", " ")
        if typed and start and unicodedata.combining(typed[0]):  # Some keyboards send an accent after its letter.
            start, typed = start - 1, self.text[start - 1] + typed
        carries_on = len(typed) == 1 and start == stop == self._typing_at and not typed.isspace()
        self.replace(start, stop, unicodedata.normalize("NFC", typed), new_step=not carries_on)
        self._typing_at = self.caret

    def erase(self, direction: int, *, word: bool = False) -> None:
        """Delete the selection, or else what lies before (-1) or after (1) the caret."""
        other = self.anchor if self.selected else self._step(self.caret, direction, word)
        if other != self.caret:
            self.replace(min(other, self.caret), max(other, self.caret), "")

    def replace(self, start: int, stop: int, new: str, *, new_step: bool = True) -> None:
        if len(self.text) + len(new) - (stop - start) > self.longest:
            raise TextError(f"there is room for {self.longest:,} characters here")
        before, kept_after = self._now(), len(self.text) - stop
        self._change(start, stop, new)
        self._remember(before, new_step)
        self.selecting = False
        self.place(len(self.text) - kept_after)

    def place(self, position: int, *, select: bool = False) -> None:
        self.caret, self._typing_at = max(0, min(position, len(self.text))), -1
        if not (select or self.selecting):
            self.anchor = self.caret

    def move(self, direction: int, *, word: bool = False, select: bool = False) -> None:
        collapses = self.selected and not (select or word or self.selecting)
        self.place(
            self.selection[direction > 0] if collapses else self._step(self.caret, direction, word), select=select
        )

    def move_line(self, lines: int, *, select: bool = False) -> None:
        position = self.caret
        for _ in range(abs(lines)):
            position = (self.text + "\n").find("\n", position) + 1 if lines > 0 else self.text.rfind("\n", 0, position)
            position = max(0, min(position, len(self.text)))
        self.place(position, select=select)

    def move_to_edge(self, direction: int, *, select: bool = False) -> None:
        start, stop = self.text.rfind("\n", 0, self.caret) + 1, (self.text + "\n").find("\n", self.caret)
        self.place(stop if direction > 0 else start, select=select)

    def select_all(self) -> None:
        self.anchor, self.caret = 0, len(self.text)

    def undo(self) -> None:
        self._travel(self._undo, self._redo)

    def redo(self) -> None:
        self._travel(self._redo, self._undo)

    def _step(self, position: int, direction: int, word: bool) -> int:
        if not word:
            return max(0, min(position + direction, len(self.text)))
        if direction > 0:
            found = _NEXT_WORD.match(self.text, position)
            return found.end() if found else position
        found = _LAST_WORD.search(self.text, max(0, position - _LONGEST_STEP), position)
        return found.start() if found else position

    def _now(self) -> tuple[Any, int, int]:
        return self._state(), self.anchor, self.caret

    def _remember(self, before: tuple[Any, int, int], new_step: bool = True) -> None:
        if new_step:
            self._undo.append(before)
        self._redo.clear()
        self._typing_at = -1

    def _travel(self, source: deque[tuple[Any, int, int]], target: deque[tuple[Any, int, int]]) -> None:
        if source:
            target.append(self._now())
            state, self.anchor, self.caret = source.pop()
            self._restore(state)
            self._typing_at = -1

    # An editor of handwriting replaces these three.

    def _change(self, start: int, stop: int, new: str) -> None:
        self.text = self.text[:start] + new + self.text[stop:]

    def _state(self) -> Any:
        return self.text

    def _restore(self, state: Any) -> None:
        self.text = state
