"""Questions."""

from collections.abc import Callable

from inkpad.app.kit.box import Box
from inkpad.app.kit.field import field
from inkpad.app.kit.theme import BODY, CONTROL, LARGE, MARGIN
from inkpad.app.kit.ui import Action, Ui, bind
from inkpad.app.shell import App, Screen
from inkpad.text.buffer import TextBuffer


class Question(Screen):
    """It closes before the answer's action runs. The first answer is the suggested one, and must be harmless."""

    def __init__(self, app: App, title: str, text: str, *answers: tuple[str, Action | None]) -> None:
        super().__init__(app)
        self.title, self.text, self.answers = title, text, answers

    def build(self, ui: Ui, area: Box) -> None:
        ui.panel(box := area.middle(860, 320 + len(self.text) // 5))
        box = box.inset(1.5 * MARGIN, MARGIN)
        buttons = [(label, bind(self._answer, action)) for label, action in self.answers]
        ui.buttons(box.cut_bottom(CONTROL + 8), *buttons, primary=0)
        ui.label(box, self.text, BODY + 3)

    def _answer(self, action: Action | None) -> None:
        self.app.back()
        if action:
            action()


def confirm(app: App, title: str, text: str, verb: str, action: Action, keep: str = "Keep it") -> None:
    """For what would lose or remove something."""
    app.show(Question(app, title, text, (keep, None), (verb, action)))


def quit_app(app: App) -> None:
    def stop() -> None:
        app.running = False

    if any(screen.unsaved() for screen in app.screens):
        confirm(app, "Something is not saved", "Shall I quit, and lose it?", "Quit and lose it", stop, "Stay")
    elif app.preferences.dwell_s or app.switches:
        confirm(app, "Quit inkpad?", "You may need someone's help to open it again.", "Quit", stop, "Stay")
    else:
        stop()


class Ask(Screen):
    """One line of text. It stays open if `answer` raises, so that the person can mend what they typed."""

    def __init__(
        self,
        app: App,
        title: str,
        text: str,
        answer: Callable[[str], object],
        suggested: str = "",
        *,
        longest: int = 80,
        hidden: bool = False,
        prose: bool = False,
        keys: tuple[str, ...] = (),
    ) -> None:
        super().__init__(app)
        self.title, self.text, self.answer, self.hidden, self.keys = title, text, answer, hidden, keys
        self.typing = self.buffer = TextBuffer(suggested, longest=longest, prose=prose)
        self.buffer.select_all()

    def build(self, ui: Ui, area: Box) -> None:
        box = area.middle(860, 160)
        row = box.cut_bottom(CONTROL + 8)
        ui.label(box, self.text, BODY + 2)
        done = row.cut_right(150)
        field(ui, row, self.buffer, "Answer", self.type_in, size=LARGE, hidden=self.hidden)
        ui.button(done, "Done", self.enter, "primary", enabled=bool(self.buffer.text.strip()))

    def enter(self) -> None:
        if text := self.buffer.text.strip():
            self.answer(text)
            self.app.drop(self)
