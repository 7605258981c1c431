"""Five minutes of writing, in which each thing leads to the next."""

import time
from functools import partial

from inkpad.app.kit.box import Box
from inkpad.app.kit.theme import BODY, MARGIN, SMALL
from inkpad.app.kit.ui import Ui
from inkpad.app.kit.writing_box import WritingBox
from inkpad.app.screens.bank.finishing import finish
from inkpad.app.screens.bank.questions import FamilyScreen, LanguagesScreen
from inkpad.app.screens.dialogs import Question
from inkpad.app.screens.hands.capture import InkScreen, unless_stranger
from inkpad.app.screens.hands.teaching import PAPER_X_HEIGHTS
from inkpad.app.shell import App
from inkpad.workflows.banking import wants
from inkpad.workflows.banking.bank import Bank
from inkpad.workflows.banking.tasks import SITTING_S

PAPERS = {"line": (2, 44), "phrase": (1, 36), "character": (1, PAPER_X_HEIGHTS)}  # Rules, and x-heights across.
REST = "Everything that you wrote is saved. Your hand has earned a rest. You can go on from here another time."


class SittingScreen(InkScreen):
    def __init__(self, app: App, bank: Bank) -> None:
        super().__init__(app)
        self.bank, self.began, self.last = bank, time.monotonic(), ""
        self.has_session = self.checked_writer = False
        self.asked: set[type] = set()

    def go_on(self, bank: Bank) -> None:
        """To the next task, or to a question that comes before it, a rest, or the backup."""
        app, self.bank = self.app, bank
        app.use(bank.hand)
        worth = bank.missing[0].worth if bank.missing else 0
        questions = (
            (LanguagesScreen, bank.choices.languages is None and worth <= wants.ACCENT),
            (FamilyScreen, bank.choices.family is None and worth <= wants.FAMILY_NAME),
        )
        due = next((screen for screen, is_due in questions if is_due and screen not in self.asked), None)
        if bank.tasks:
            self.title, self.paper = bank.tasks[0].topic, WritingBox(*PAPERS[bank.tasks[0].way])
        else:
            self.paper = WritingBox()
        if not (due or bank.tasks):
            app.drop(self)
            finish(app, bank, "That was the last one. Your bank is complete. ")
        elif time.monotonic() - self.began >= SITTING_S:
            self.began = time.monotonic()
            answers = ("Stop for now", self._stop), ("Go on", self._another)
            app.show(Question(app, "That was five minutes", REST, *answers))
        elif due:
            self.asked.add(due)
            app.show(due(app, bank, self.go_on))

    def build(self, ui: Ui, area: Box) -> None:
        if not self.bank.tasks:  # They went back from the last question.
            return ui.buttons(area.middle(300, 64), ("Go on", self._another), primary=0)
        task = self.bank.tasks[0]
        self.ask(
            ui,
            area,
            task.prompt,
            ("Skip for good", partial(self.unless_unsaved, self._skip)),
            ("Stop for now", partial(self.unless_unsaved, self._stop)),
            ("Save this", None if self.paper.empty else self._save),
        )
        area = area.inset(MARGIN, 0)
        if area.height > 90:
            top, spent = area.cut_top(32, 0), (time.monotonic() - self.began) / SITTING_S
            total = len(self.bank.wants)
            ui.meter(top.cut_right(220), 1 - len(self.bank.missing) / total)
            ui.label(top.cut_right(120), "Your bank", SMALL, "right", quiet=True)
            ui.label(top, self.last + " This is the last before a rest." * (spent >= 1), SMALL, quiet=True)
        if area.height > 20:
            ui.label(area.cut_bottom(min(area.height, 56)), task.advice, BODY)

    def _another(self) -> None:
        self.began = time.monotonic()
        self.go_on(self.bank)

    def _stop(self) -> None:
        self.app.drop(self)
        if not self.bank.is_backed_up:
            finish(self.app, self.bank, "All that you wrote is saved on this computer. ")

    def _skip(self) -> None:
        self.last = "Skipped. You will not be asked for it again."
        self.go_on(self.bank.skip(self.bank.tasks[0]))

    def _save(self) -> None:
        app, bank, task = self.app, self.bank, self.bank.tasks[0]
        sample = self.paper.sample(task.text)

        def saved(changed: Bank) -> None:
            self.has_session |= task.way != "phrase"
            self.checked_writer |= task.way == "line"
            self.last = "Saved. Thank you."
            self.go_on(changed)

        add = partial(app.work, "Saving…", partial(bank.add, task, sample, same_session=self.has_session), saved)
        if task.way == "line" and not self.checked_writer:
            return unless_stranger(app, bank.hand, [sample], add)
        add()


def begin_sitting(app: App, bank: Bank) -> None:
    app.show(screen := SittingScreen(app, bank))
    screen.go_on(bank)
