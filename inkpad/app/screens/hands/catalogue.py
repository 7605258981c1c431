"""Every hand, and the ways of getting another."""

from collections.abc import Callable

from inkpad.app.kit.box import Box
from inkpad.app.kit.ui import Ui
from inkpad.app.screens.hands import capture, importing
from inkpad.app.screens.hands.chooser import ChooseHand
from inkpad.app.screens.printing.choose_printer import print_document
from inkpad.app.screens.recovering import BinScreen
from inkpad.app.shell import App
from inkpad.page.paper_policy import usual_paper


class HandsScreen(ChooseHand):
    def __init__(self, app: App) -> None:
        super().__init__(app, app.use, app.hand.name, "Hands")

    def build(self, ui: Ui, area: Box) -> None:
        row = area.cut_bottom()
        super().build(ui, area)
        ui.buttons(
            row,
            ("Bank a new hand", lambda: self._instead(capture.new_hand)),
            ("Learn from a picture or ink file", lambda: self._instead(importing.choose_ink)),
            ("Print a sheet to fill in", self._print_sheet),
            ("Restore or import a hand", lambda: self._instead(importing.choose_hand_file)),
            ("Bin", lambda: self._instead(lambda app: app.show(BinScreen(app)))),
        )

    def _instead(self, show: Callable[[App], None]) -> None:
        self.app.back()
        show(self.app)

    def _print_sheet(self) -> None:
        from inkpad.scan import prompt_sheet

        print_document(self.app, len(prompt_sheet.PAGES), lambda: prompt_sheet.sheet_pdf(usual_paper()))
