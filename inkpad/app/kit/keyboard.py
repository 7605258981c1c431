"""The on-screen keyboard. Its keys stay where they are; predictions have rows of their own above them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from inkpad.app.kit.box import Box
from inkpad.app.kit.theme import LARGE
from inkpad.app.kit.ui import Action, Kind, Target, Ui, bind
from inkpad.text import language
from inkpad.text.assisted_typing import take_word, type_key
from inkpad.text.buffer import TextBuffer
from inkpad.text.prediction import Guess, Predictor

LETTERS = ("qwertyuiop", "asdfghjkl'", "zxcvbnm,.!")
# Scanning costs a step for each row and each key, so the commonest letters come soonest.
LETTERS_BY_USE = ("etaisdmp.'", "onrlugb,!j", "hycwfvkxqz")
SIGNS = ("1234567890.,", "?-:;()\"&@/!'", "£€$%+=#*_♡")
ACCENTS = ("éèêëáàâäãå", "óòôöõøíìîï", "úùûüçñßæœý")
ROW_KEYS, ACCENT_LAYER = 10, 2
REPEATING_ICONS = ("left", "right", "up", "down", "erase")
# How many predictions are scanned together. The best word is a group of its own, so one press takes it.
WORD_GROUPS, LETTER_GROUPS = (1, 5), (5, 5, 6)
KEY_GAP, GROUP_GAP = 6, 20
USUAL_HEIGHT, USUAL_ROOM, MOST_HEIGHT, MOST_WIDTH = 300, 616, 340, 1100
SHRINKING = 0.6  # At a larger size there are fewer points of room. Below 1, the keys still grow on the screen.


@dataclass(frozen=True)
class Manner:
    """How it is being worked."""

    scanning: bool = False
    likely_letters: bool = False
    large: bool = False


class Keyboard:
    def __init__(self) -> None:
        self.letters: tuple[str, ...] = LETTERS
        self.predictor: Predictor | None = Predictor()
        self.taught = ""  # The characters that the hand in use has been taught.
        self.open_saved: Callable[[TextBuffer], object] | None = None
        self._layer = 0
        self._shifted = False  # Against what would come by itself.

    def draw(self, ui: Ui, area: Box, buffer: TextBuffer, manner: Manner, enter: Action, only: Sequence[str]) -> None:
        """Cut its place from the bottom of `area`. With `only`, it is a keypad of those rows."""
        height = min(MOST_HEIGHT, USUAL_HEIGHT * (area.height / USUAL_ROOM) ** SHRINKING)
        box = area.cut_bottom(height).middle(area.width if manner.large else MOST_WIDTH)
        if only:
            return _keypad(ui, box, buffer, only)
        top, *rows = box.rows(2 + manner.likely_letters + len(self.letters), KEY_GAP)
        before, guess = buffer.text[max(0, buffer.selection[0] - language.LOOK_BACK) : buffer.selection[0]], None
        if self.predictor and buffer.prose:
            guess = self.predictor.guess(before, manner.scanning * WORD_GROUPS[0], sum(WORD_GROUPS))
        titled = buffer.titles and before[-1:] in " \n"
        capital = (titled or (guess.capital if guess else language.opens_sentence(before))) != self._shifted
        likely = rows.pop(0) if manner.likely_letters else None
        if guess:
            self._words(ui, top, buffer, guess, capital)
        if guess and likely:
            for cell, group, letter in _grouped(likely, LETTER_GROUPS, guess.letters):
                self._letter(ui, cell, buffer, letter, capital, f"likely {letter}").group = group
        layers = self._layers(LETTERS_BY_USE if manner.scanning and self.letters == LETTERS else self.letters)
        if manner.scanning:
            self._tools(ui, rows.pop(0), buffer, enter, capital, layers)
        for row, characters in zip(rows, layers[self._layer % len(layers)][1], strict=False):
            for cell, character in zip(row.columns(*[1] * len(characters), gap=KEY_GAP), characters, strict=True):
                self._letter(ui, cell, buffer, character, capital and self._layer <= ACCENT_LAYER, character)
        if not manner.scanning:
            self._tools(ui, rows[-1], buffer, enter, capital, layers)

    def _layers(self, letters: tuple[str, ...]) -> list[tuple[str, tuple[str, ...]]]:
        layers = [("abc", letters), ("123", SIGNS), ("éàü", ACCENTS)]
        for start in range(0, len(self.taught), len(letters) * ROW_KEYS):
            own = self.taught[start:]
            layers.append((own[:3], tuple(filter(None, (own[n * ROW_KEYS :][:ROW_KEYS] for n in range(len(letters)))))))
        return layers

    def _words(self, ui: Ui, row: Box, buffer: TextBuffer, guess: Guess, capital: bool) -> None:
        words: Sequence[str] = guess.words
        if self._shifted or (capital and buffer.titles):
            words = [(word[0].upper() if capital else word[0].lower()) + word[1:] for word in words]
        for cell, group, word in _grouped(row, WORD_GROUPS, words):
            press = bind(lambda word: self._typed(take_word, buffer, guess.begun, word), word)
            _key(ui, cell, word, press, f"word {word}", kind="hint").group = group

    def _letter(self, ui: Ui, cell: Box, buffer: TextBuffer, character: str, capital: bool, name: str) -> Target:
        typed, heart = character.upper() if capital and len(character.upper()) == 1 else character, character == "♡"
        kind: Kind = "key" if name == character else "hint"
        press = partial(self._typed, type_key, buffer, typed)
        return _key(ui, cell, "" if heart else typed, press, name, "heart" * heart, kind)

    def _tools(
        self, ui: Ui, row: Box, buffer: TextBuffer, enter: Action, capital: bool, layers: Sequence[tuple[str, object]]
    ) -> None:
        following, saved = (self._layer + 1) % len(layers), self.open_saved if buffer.prose else None
        new_line = partial(self._typed, type_key, buffer, "\n") if buffer.lines else enter
        tools: list[tuple[float, str, str, str, Action]] = [  # Width, name, label and icon.
            (1.2, "Undo", "Undo", "", buffer.undo),
            (2.0, "Space", "Space", "", partial(self._typed, type_key, buffer, " ")),
            (1.1, "Shift", "", "shift", lambda: setattr(self, "_shifted", not self._shifted)),
            (1.1, "Layer", layers[following][0], "", lambda: setattr(self, "_layer", following)),
            (1.1, "Enter", "", "enter", new_line),
            (1.1, "Erase", "", "erase", bind(buffer.erase, -1)),
            *([(1.3, "Saved", "Saved", "", bind(saved, buffer))] if saved else []),
            (0.9, "left", "", "left", bind(buffer.move, -1)),
            (0.9, "right", "", "right", bind(buffer.move, 1)),
            (0.9, "up", "", "up", bind(buffer.move_line, -1)),
            (0.9, "down", "", "down", bind(buffer.move_line, 1)),
        ]
        cells = row.columns(*(tool[0] for tool in tools), gap=KEY_GAP)
        for cell, (_, name, label, icon, press) in zip(cells, tools, strict=True):
            _key(ui, cell, label, press, name, icon, "chosen" if name == "Shift" and capital else "key")

    def _typed(self, change: Callable[..., None], buffer: TextBuffer, *what: str) -> None:
        change(buffer, *what)
        self._shifted = False
        if self._layer == ACCENT_LAYER or buffer.text[: buffer.caret][-1:].isspace():  # Only digits come in runs.
            self._layer = 0


def _key(ui: Ui, cell: Box, label: str, press: Action, name: str, icon: str = "", kind: Kind = "key") -> Target:
    ui.scope = f"keyboard {cell.y}"  # Each row, since predictions come and go.
    size = LARGE if len(label) == 1 else LARGE * 0.8
    made = ui.button(cell, label, press, kind, icon=icon, name=f"key {name}", size=size)
    made.on_keyboard, made.repeats = True, icon in REPEATING_ICONS
    return made


def _grouped(row: Box, sizes: Sequence[int], items: Sequence[str]) -> list[tuple[Box, int, str]]:
    parts = zip(row.columns(*sizes, gap=GROUP_GAP), sizes, strict=True)
    cells = [
        (cell, group) for group, (part, size) in enumerate(parts) for cell in part.columns(*[1] * size, gap=KEY_GAP)
    ]
    return [(*cell, item) for cell, item in zip(cells, items, strict=False)]


def _keypad(ui: Ui, box: Box, buffer: TextBuffer, only: Sequence[str]) -> None:
    *rows, last = box.middle(90 * max(3, *map(len, only))).rows(len(only) + 1, KEY_GAP)
    for row, characters in zip(rows, only, strict=True):
        for cell, character in zip(row.columns(*[1] * len(characters), gap=KEY_GAP), characters, strict=True):
            _key(ui, cell, character, bind(buffer.insert, character), character)
    _key(ui, last, "", bind(buffer.erase, -1), "Erase", "erase")
