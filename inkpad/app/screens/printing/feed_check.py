"""The plain-paper test page, and the questions about it."""

from functools import partial

from inkpad.app.kit.box import Box
from inkpad.app.kit.theme import MARGIN
from inkpad.app.kit.ui import Ui
from inkpad.app.screens.dialogs import Question
from inkpad.app.shell import App, Screen
from inkpad.printing.feed_check import BACKS, FRONTS, LINE_MM, PREPARATION, QUESTIONS, TURN_OVER, FeedCheck
from inkpad.printing.printer import Printer

DISTANCES_MM = tuple(LINE_MM + step / 2 for step in range(-20, 21))


def begin_test(app: App, printer: Printer) -> None:
    test = FeedCheck(printer)

    def start() -> None:
        app.work("Printing…", test.print_fronts, lambda _: app.show(AnswersScreen(app, test)))

    app.show(
        Question(
            app, "Test page", f"It takes two plain sheets. {PREPARATION}", ("Print them", start), ("Not now", None)
        )
    )


class AnswersScreen(Screen):
    title = "What came out?"

    def __init__(self, app: App, test: FeedCheck) -> None:
        super().__init__(app)
        self.test, self.questions = test, FRONTS

    def build(self, ui: Ui, area: Box) -> None:
        test, fronts = self.test, self.questions is FRONTS
        *rows, last = area.middle(860, 420 if fronts else 240).rows(len(self.questions) + 1 + fronts)
        if fronts:
            for cell, (edge, mm) in zip(rows.pop(0).columns(1, 1, gap=MARGIN), test.lines.items(), strict=True):
                change = partial(test.lines.__setitem__, edge)
                ui.stepper(cell, f"{edge.capitalize()} edge to line", mm, DISTANCES_MM, change, f"{mm:g} mm")
        for row, question in zip(rows, self.questions, strict=True):
            ui.toggle(row, QUESTIONS[question], test.answers[question], partial(test.answers.__setitem__, question))
        ui.button(last.middle(320), "That is right", self._go_on, "primary")

    def _go_on(self) -> None:
        app = self.app
        if self.questions is FRONTS and self.test.needs_backs:
            backs = partial(app.work, "Printing…", self.test.print_backs, lambda _: setattr(self, "questions", BACKS))
            return app.show(Question(app, "Now the backs", TURN_OVER, ("Print the backs", backs)))
        self.test.save()
        app.back()
        app.say("The printer is set up.")
