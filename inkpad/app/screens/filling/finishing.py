"""The whole form, to look over, save and print."""

from collections.abc import Callable
from functools import partial

from inkpad.app.kit.box import Box
from inkpad.app.kit.theme import BODY, CONTROL, MARGIN
from inkpad.app.kit.ui import Ui, bind
from inkpad.app.screens.file_browser import save_somewhere
from inkpad.app.screens.filling.view import page_buttons, show_part
from inkpad.app.screens.hands.chooser import ChooseHand
from inkpad.app.screens.printing.choose_printer import print_document
from inkpad.app.shell import App, Screen
from inkpad.hand.hand import Hand
from inkpad.page.settings import paper_size
from inkpad.printing.printer import Printer
from inkpad.workflows.filling.progress import Progress

SIDE = 400


class FinishScreen(Screen):
    title = "Look it over"

    def __init__(self, app: App, progress: Progress, go_to: Callable[[int], object]) -> None:
        super().__init__(app)
        self.progress, self.go_to, self.page = progress, go_to, 0

    def build(self, ui: Ui, area: Box) -> None:
        progress, area = self.progress, area.middle(1100)
        side, wrong = area.cut_left(SIDE, MARGIN), progress.first_problem()
        done = sum(bool(progress.answer(blank).strip()) for blank in progress.blanks)
        said = f"You have filled in {done} of {len(progress.blanks)} places. It is kept under My writing."
        ui.label(side.cut_top(CONTROL + 8), said if wrong is None else "One answer cannot be written yet.", BODY)
        row = side.cut_top(CONTROL + 16)
        if wrong is None:
            ui.buttons(row, ("Save", self._save if done else None), ("Print", self._print if done else None), primary=0)
        else:
            ui.button(row, "Go to that answer", bind(self.go_to, wrong), "primary")
        page_buttons(ui, side, progress, self.page, partial(setattr, self, "page"))
        ui.button(side.cut_top(), f"Hand: {progress.hand.name}", self._choose_hand, name="Hand")
        show_part(ui, area, progress, progress.kept.form.leaves[self.page].whole)

    def _save(self) -> None:
        name = f"{self.progress.kept.form.name[:30]} filled in"
        save_somewhere(self.app, name, ".pdf", lambda path: self.progress.filled().save(path))

    def _print(self) -> None:
        def pdf() -> bytes:
            return self.progress.filled().on_paper(paper_size(Printer().plain_paper))

        print_document(self.app, len(self.progress.kept.form.leaves), pdf)

    def _choose_hand(self) -> None:
        def chosen(hand: Hand) -> None:
            self.app.use(hand)
            self.progress.change_hand(hand)

        self.app.show(ChooseHand(self.app, chosen, self.progress.hand.name))
