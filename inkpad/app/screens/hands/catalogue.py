"""Every hand, and the ways of getting another."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from inkpad.app.kit.box import Box
from inkpad.app.kit.ui import Ui
from inkpad.app.screens import opening
from inkpad.app.screens.hands import capture
from inkpad.app.screens.hands.chooser import ChooseHand

if TYPE_CHECKING:
    from inkpad.app.window import App


class HandsScreen(ChooseHand):
    def __init__(self, app: "App") -> None:
        super().__init__(app, app.use, app.hand.name, "Hands")

    def build(self, ui: Ui, area: Box) -> None:
        row = area.cut_bottom()
        super().build(ui, area)
        ui.buttons(
            row,
            ("Bank a new hand", lambda: self._instead(capture.new_hand)),
            ("Learn from a picture or ink file", lambda: self._instead(opening.choose_ink)),
            ("Print a sheet to fill in", lambda: opening.print_sheet(self.app)),
            ("Restore or import a hand", lambda: self._instead(opening.choose_hand_file)),
        )

    def _instead(self, show: Callable[["App"], None]) -> None:
        self.app.back()
        show(self.app)
