"""Explains a character that the hand cannot write, and offers to leave it out or learn it."""

import re
import unicodedata
from collections.abc import Callable
from functools import partial

from inkpad.app.kit.box import Box
from inkpad.app.kit.signs import show_sign
from inkpad.app.kit.theme import CONTROL, SMALL
from inkpad.app.kit.ui import Ui
from inkpad.app.screens.hands.teaching import TeachScreen
from inkpad.app.shell import App
from inkpad.hand.hand import Hand
from inkpad.hand.store import is_demo
from inkpad.hand.teaching import check_character
from inkpad.text.buffer import TextBuffer

Rewrite = Callable[[Hand], object]


def explain_unwritable(
    ui: Ui, area: Box, app: App, hand: Hand, buffer: TextBuffer, characters: str, rewrite: Rewrite | None = None
) -> None:
    """Cuts a strip from the foot of `area`, if there are any. `rewrite` is given the hand once it is taught."""
    if not characters:
        return
    ui.panel(strip := area.cut_bottom(CONTROL + 12), ui.theme.bad)
    strip, first, more = strip.inset(6), characters[0], len(characters) - 1
    show_sign(ui, strip.cut_left(CONTROL), first)
    leave = partial(_leave_out, buffer, characters)
    ui.button(strip.cut_right(190, 6), "Leave them out" if more else "Leave it out", leave)
    if rewrite and not (is_demo(hand.name) or hand.frozen):
        ui.button(strip.cut_right(120, 6), "Teach it", partial(_teach, app, hand, first, rewrite))
    name = unicodedata.name(first, "a character with no name").lower()
    others = f", nor {more} more" * bool(more)
    ui.text(strip, f"This handwriting has no “{name}”{others}, so the page cannot be printed yet.", SMALL + 1)


def _leave_out(buffer: TextBuffer, characters: str) -> None:
    """As one step to undo. A word that goes whole takes the space before it."""
    signs = f"[{re.escape(characters)}\u200d\ufe0f]+"
    for count, found in enumerate(reversed(list(re.finditer(rf" {signs}(?![^\s.,!?])|{signs}", buffer.text)))):
        buffer.replace(*found.span(), "", new_step=not count)


def _teach(app: App, hand: Hand, character: str, rewrite: Rewrite) -> None:
    app.use(hand)
    app.show(_TeachScreen(app, check_character(character), rewrite))


class _TeachScreen(TeachScreen):
    def __init__(self, app: App, character: str, rewrite: Rewrite) -> None:
        super().__init__(app, character)
        self.rewrite = rewrite

    def closed(self) -> None:
        super().closed()
        if self.samples:
            self.rewrite(self.app.hand)
