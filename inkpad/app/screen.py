"""What every screen is."""

from pathlib import Path
from typing import TYPE_CHECKING

from inkpad.app.kit.box import Box
from inkpad.app.kit.ui import Action, Ui
from inkpad.text.buffer import TextBuffer

if TYPE_CHECKING:
    from inkpad.app.window import App


class Screen:
    """A screen keeps its state, and `build` draws that state and declares what can be pressed.

    An `InkpadError` from any action is shown to the person, so screens seldom catch one.
    """

    title = ""
    has_header = True
    keys: tuple[str, ...] = ()  # Three rows of characters: all that the on-screen keyboard then offers.
    typing: TextBuffer | None = None  # Where typed text goes. The on-screen keyboard appears when there is one.

    def __init__(self, app: "App") -> None:
        self.app = app

    @property
    def unhurried(self) -> bool:
        """Whether a long pause is to be expected here."""
        return False

    def unsaved(self) -> bool:
        """Whether quitting now would lose work."""
        return False

    def build(self, ui: Ui, area: Box) -> None:
        """`area` may be as small as 805 x 360, or 805 x 140 above the keyboard."""
        raise NotImplementedError

    def tools(self) -> list[tuple[str, Action | None]]:
        """Buttons to put in the header, in place of the title."""
        return []

    def type_in(self, buffer: TextBuffer) -> None:
        self.typing = buffer

    def enter(self) -> None:
        """The Enter key, while typing."""
        if self.typing and self.typing.lines:
            self.typing.insert("\n")

    def leave(self) -> None:
        """Back, or Escape. A screen with unsaved work asks first."""
        self.app.back()

    def closed(self) -> None:
        """It has left the stack, or the app is ending."""

    def scroll(self, lines: float) -> None:
        pass

    def shortcut(self, key: int, modifiers: int) -> bool:
        """Whether it took this key."""
        return False

    def dropped(self, path: Path) -> bool:
        """Whether it took this file."""
        return False

    def unclaimed_switch(self) -> None:
        """Space, Enter or a switch was pressed, with nothing focused and scanning off."""
