"""The on-screen keyboard, with word completion."""

from collections.abc import Callable

from inkpad.app.kit.box import Box
from inkpad.app.kit.theme import LARGE
from inkpad.app.kit.ui import Action, Ui, bind
from inkpad.text import language
from inkpad.text.buffer import TextBuffer

LETTERS = ("qwertyuiop", "asdfghjkl'", "zxcvbnm,.!")
# Scanning costs a step for each row and each key, so the commonest letters come soonest.
LETTERS_BY_USE = ("etaisdmp.'", "onrlugb,!j", "hycwfvkxqz")
SIGNS = ("1234567890", '?-:;()"&@/', "£€$%+=#*_♡")
ACCENTS = ("éèêëáàâäãå", "óòôöõøíìîï", "úùûüçñßæœý")
ROW_KEYS, ACCENT_LAYER = 10, 2
REPEATING_ICONS = ("left", "right", "up", "down", "erase")
SUGGESTIONS, KEY_GAP = 5, 6
MOST_HEIGHT, MOST_SHARE, MOST_WIDTH = 300, 0.5, 1100


class Keyboard:
    def __init__(self) -> None:
        self.letters: tuple[str, ...] = LETTERS
        self.completes = True
        self.taught = ""  # The characters that the hand in use has been taught.
        self._layer = 0
        self._shift: bool | None = None  # None leaves it to the start of a sentence.
        self._spaced: tuple[str, int] | None = None  # The text and caret after a completion added its own space.

    def draw(self, ui: Ui, area: Box, buffer: TextBuffer, scanning: bool, enter: Action, only: tuple[str, ...]) -> None:
        """Cut its place from the bottom of `area`. With `only`, it is a keypad of those rows."""
        box = area.cut_bottom(min(MOST_HEIGHT, MOST_SHARE * area.height)).middle(MOST_WIDTH)
        top, *rows, bottom = box.rows(2 + len(self.letters), KEY_GAP)
        before = buffer.text[max(0, buffer.caret - language.LOOK_BACK) : buffer.caret]
        capital = language.opens_sentence(before) if self._shift is None else self._shift

        def key(cell: Box, label: str, press: Action, name: str = "", icon: str = "", on: bool = False) -> None:
            size = LARGE if len(label) == 1 else LARGE * 0.8
            ui.scope = f"keyboard {cell.y}"  # Each row, since suggestions come and go.
            made = ui.button(
                cell, label, press, "chosen" if on else "key", icon=icon, name=f"key {name or label}", size=size
            )
            made.on_keyboard, made.repeats = True, icon in REPEATING_ICONS

        if only:
            *rows, last = box.middle(90 * max(3, *map(len, only))).rows(len(only) + 1, KEY_GAP)
            for row, characters in zip(rows, only, strict=True):
                for cell, character in zip(row.columns(*[1] * len(characters), gap=KEY_GAP), characters, strict=True):
                    key(cell, character, bind(buffer.insert, character))
            return key(last, "", lambda: buffer.erase(-1), "Erase", "erase")
        space, erase, *cells = top.columns(1.3, 0.7, *[1] * SUGGESTIONS, gap=KEY_GAP)
        key(space, "Space", lambda: self._type(buffer, " "))
        key(erase, "", lambda: buffer.erase(-1), "Erase", "erase")
        if self.completes and buffer.prose and not buffer.selected:
            begun, words = ui.cached(("completions", before), lambda: language.completions(before, SUGGESTIONS))
            for cell, word in zip(cells, words, strict=False):
                key(cell, word, self._completion(buffer, begun, word), f"word {word}")
        letters = LETTERS_BY_USE if scanning and self.letters == LETTERS else self.letters
        layers = [("abc", letters), ("123", SIGNS), ("éàü", ACCENTS)]
        for start in range(0, len(self.taught), len(rows) * ROW_KEYS):
            own = self.taught[start:]
            layers.append((own[:3], tuple(filter(None, (own[n * ROW_KEYS :][:ROW_KEYS] for n in range(len(rows)))))))
        for row, characters in zip(rows, layers[self._layer % len(layers)][1], strict=False):
            for cell, character in zip(row.columns(*[1] * len(characters), gap=KEY_GAP), characters, strict=True):
                typed = (
                    character.upper()
                    if capital and self._layer <= ACCENT_LAYER and len(character.upper()) == 1
                    else character
                )
                press = bind(lambda typed: self._type(buffer, typed), typed)
                key(cell, "" if typed == "♡" else typed, press, character, "heart" * (typed == "♡"))
        shift, new_line, layer, *arrows = bottom.columns(1.5, 1.5, 1.5, 1, 1, 1, 1, gap=KEY_GAP)
        key(shift, "", lambda: setattr(self, "_shift", not capital), "Shift", "shift", capital)
        key(new_line, "", enter, "Enter", "enter")
        following = (self._layer + 1) % len(layers)
        key(layer, layers[following][0], lambda: setattr(self, "_layer", following), "Layer")
        moves: dict[str, tuple[Callable[[int], None], int]] = {
            "left": (buffer.move, -1),
            "right": (buffer.move, 1),
            "up": (buffer.move_line, -1),
            "down": (buffer.move_line, 1),
        }
        for cell, (name, (move, step)) in zip(arrows, moves.items(), strict=True):
            key(cell, "", bind(move, step), name, name)

    def _type(self, buffer: TextBuffer, typed: str) -> None:
        if typed in ",.!?:;" and self._spaced == (buffer.text, buffer.caret):
            buffer.replace(buffer.caret - 1, buffer.caret, f"{typed} ")
        else:
            buffer.insert(typed)
        self._shift, self._spaced = None, None
        if self._layer == ACCENT_LAYER or typed == " ":  # An accent comes alone; digits come in runs.
            self._layer = 0

    def _completion(self, buffer: TextBuffer, begun: str, word: str) -> Action:
        def complete() -> None:
            buffer.replace(buffer.caret - len(begun), buffer.caret, f"{word} ")
            self._shift, self._spaced = None, (buffer.text, buffer.caret)

        return complete
