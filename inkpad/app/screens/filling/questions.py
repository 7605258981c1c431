"""All of a form's questions, to go straight to one."""

from collections.abc import Callable

from inkpad.app.kit.box import Box
from inkpad.app.kit.theme import CONTROL, SMALL
from inkpad.app.kit.ui import Pages, Ui, bind
from inkpad.app.shell import App, Screen
from inkpad.workflows.filling.progress import Progress

LONGEST_SHOWN = 60


class QuestionsScreen(Screen):
    title = "Which question?"

    def __init__(self, app: App, progress: Progress, go_to: Callable[[int], object]) -> None:
        super().__init__(app)
        self.progress, self.go_to, self.pages = progress, go_to, Pages()

    def build(self, ui: Ui, area: Box) -> None:
        progress = self.progress
        for cell, (index, blank) in ui.paged(area, list(enumerate(progress.blanks)), self.pages, 3, 1.5 * CONTROL):
            name = f"{index + 1}. {blank.question[:LONGEST_SHOWN] or f'On page {blank.page + 1}'}"
            face = ui.tile(cell, name, bind(self.go_to, index), chosen=index == progress.kept.at, paper=False)
            answer = progress.answer(blank) or blank.value
            answer = next((str(own) for own in blank.options if own.value == answer), " ".join(answer.split()))
            ui.text(face.cut_bottom(face.height * 0.45, 0), answer[:LONGEST_SHOWN], SMALL, ui.theme.quiet)
            ui.text(face, name, bold=True)

    def scroll(self, lines: float) -> None:
        self.pages.number += round(lines)
