"""A screen whose work saves itself, and which is not left silently if that fails."""

from typing import Generic

from inkpad.app.kit.box import Box
from inkpad.app.kit.theme import SMALL
from inkpad.app.kit.ui import Ui
from inkpad.app.screens.dialogs import confirm
from inkpad.app.shell import Screen
from inkpad.storage.autosave import Autosaver, T


class Autosaving(Screen, Generic[T]):
    saver: Autosaver[T]

    def work(self) -> T:
        raise NotImplementedError

    def keep(self, ui: Ui, area: Box) -> None:
        """Call it in `build`."""
        self.saver.offer(self.work())
        if self.saver.problem:
            ui.panel(strip := area.cut_top(44), ui.theme.bad)
            ui.text(strip, f"Not saved: {self.saver.problem}", SMALL, align="centre")

    def leave(self) -> None:
        if self.unsaved():
            text = f"{self.saver.problem}. Save can put it somewhere else."
            confirm(self.app, "This writing is not saved", text, "Leave and lose it", self.app.back, "Stay")
        else:
            self.app.back()

    def unsaved(self) -> bool:
        self.closed()
        return bool(self.saver.problem)

    def closed(self) -> None:
        self.saver.offer(self.work())
        self.saver.flush()
