"""Taking part in a study."""

from inkpad.app.kiosk.code import CodeScreen, confirm_erase
from inkpad.app.kiosk.visit import PromptScreen, confirm_finish
from inkpad.app.kiosk.window import KioskApp, KioskScreen
from inkpad.app.kit.box import Box
from inkpad.app.kit.theme import CONTROL
from inkpad.app.kit.ui import Action, Ui
from inkpad.app.kit.writing_box import WritingBox
from inkpad.app.screens.dialogs import Question
from inkpad.errors import FileError
from inkpad.workflows.kiosk.codes import new_code


def join(app: KioskApp, returning: Action) -> None:
    def enrol() -> None:
        app.kiosk.study.enrol(code := new_code())
        app.show(CodeScreen(app, code, "study_code", lambda: app.show(SittingScreen(app, code))))

    answers = (app.text("study_first"), lambda: _ask_consent(app, enrol)), (app.text("have_code"), returning)
    app.show(Question(app, app.text("join_study"), app.text("study_which"), *answers))


def _ask_consent(app: KioskApp, agreed: Action) -> None:
    """Before every session."""
    assert app.kiosk.settings.study
    answers = (app.text("agree"), agreed), (app.text("decline"), app.end_visit)
    app.show(Question(app, app.text("consent_title"), app.kiosk.settings.study.consent, *answers))


class ReturnScreen(KioskScreen):
    def __init__(self, app: KioskApp, code: str) -> None:
        super().__init__(app)
        self.title, self.code = app.text("welcome_back"), code

    def build(self, ui: Ui, area: Box) -> None:
        app = self.app
        ui.buttons(
            area.middle(900, CONTROL + 30),
            (app.text("study_session"), (lambda: _ask_consent(app, self._begin)) if app.kiosk.settings.study else None),
            (app.text("erase"), lambda: confirm_erase(app, self.code)),
            primary=0,
        )

    def _begin(self) -> None:
        self.app.swap(SittingScreen(self.app, self.code))


class SittingScreen(PromptScreen):
    def __init__(self, app: KioskApp, code: str) -> None:
        super().__init__(app)
        assert app.kiosk.settings.study
        self.sitting = app.kiosk.study.sitting(code, app.kiosk.settings.study)
        app.kiosk.ledger.count("study sessions")

    def build(self, ui: Ui, area: Box) -> None:
        sitting, text = self.sitting, self.app.text
        redo = (text("redo"), sitting.redo if sitting.done and self.paper.empty else None)
        save = (text("next_line"), None if self.paper.empty else self._save)
        self.prompt(ui, area, sitting.order[sitting.done], sitting.done, len(sitting.order), redo, save)

    def leave(self) -> None:
        confirm_finish(self.app, "study_stop")

    def _save(self) -> None:
        app, sitting = self.app, self.sitting
        try:
            sitting.add(self.paper.sample(sitting.order[sitting.done]), app.pen.stream.surface)
        except FileError:
            raise app.kiosk.refusal("keep_failed") from None
        self.paper = WritingBox()
        if sitting.finished:
            sitting.redo()  # Where going back leads.
            answers = (app.text("finish"), lambda: app.end_visit(app.text("goodbye"))), (app.text("redo"), None)
            app.show(Question(app, app.text("finish"), app.text("study_done"), *answers))
        elif sitting.rest_is_due:
            app.show(RestScreen(app, app.text("rest_title"), app.text("rest"), (app.text("continue"), None)))


class RestScreen(Question):
    @property
    def unhurried(self) -> bool:
        return True
