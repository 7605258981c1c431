"""Banking a hand: prompts, then the person's approval, then a backup."""

import math
import time
from collections.abc import Callable
from pathlib import Path

from inkpad.app.kit import handwriting
from inkpad.app.kit.box import Box
from inkpad.app.kit.theme import BODY, CONTROL, GAP, HEADING, MARGIN, ON_PAPER, SMALL
from inkpad.app.kit.ui import Action, Ui
from inkpad.app.kit.writing_box import WritingBox
from inkpad.app.screens.dialogs import Ask, Question, confirm
from inkpad.app.screens.file_browser import Browser
from inkpad.app.screens.hands.tablet import TabletScreen, pen_status
from inkpad.app.screens.hands.tremor import offer_tremor_choice
from inkpad.app.shell import App, Screen
from inkpad.hand.hand import Hand
from inkpad.hand.identifying import looks_like_someone_else
from inkpad.hand.store import free_name
from inkpad.ink.ink import Sample
from inkpad.workflows.capture.sitting import Capture

BOX_HEIGHT = 280
UNSEEN_LINE = "And here are words you never wrote."


class InkScreen(Screen):
    """Asks for some words on ruled paper."""

    def __init__(self, app: App, rows: int = 2, width: float = 44) -> None:
        super().__init__(app)
        self.paper = WritingBox(rows, width)

    @property
    def unhurried(self) -> bool:
        return not self.paper.empty or self.paper.inking

    def unsaved(self) -> bool:
        return not self.paper.empty

    def ask(self, ui: Ui, area: Box, words: str, *buttons: tuple[str, Action | None]) -> None:
        """Cut from the bottom of `area`, so that a notice above does not move the paper. The last button is primary."""
        row = area.cut_bottom()
        self.paper.draw(ui, area.cut_bottom(min(BOX_HEIGHT, 0.6 * area.height), 4))
        ui.text(area.cut_bottom(min(CONTROL + 8, area.height), 4).inset(MARGIN, 0), words, HEADING, bold=True)
        ui.buttons(row.cut_left(row.width * 0.4, 3 * GAP), *self.paper.tools())
        ui.buttons(row, *buttons, primary=-1)

    def leave(self) -> None:
        self.unless_unsaved(self.app.back)

    def unless_unsaved(self, action: Action) -> None:
        if self.paper.empty:
            action()
        else:
            confirm(
                self.app, "This ink is not saved", "Shall I throw away the ink on the paper?", "Throw it away", action
            )


def new_hand(app: App) -> None:
    def begin(name: str) -> None:
        app.show(CaptureScreen(app, app.store.require_free(name)))

    app.show(Ask(app, "A new hand", "What shall we call this handwriting?", begin, free_name(app.store, "My hand")))


class CaptureScreen(InkScreen):
    title = "Copy this line, in your usual writing"

    def __init__(self, app: App, name: str) -> None:
        super().__init__(app)
        self.capture, self.shown_at = Capture(name, app.store), -math.inf

    def build(self, ui: Ui, area: Box) -> None:
        capture = self.capture
        self.ask(
            ui,
            area,
            capture.prompt,
            ("Another line", lambda: self.unless_unsaved(self._skip)),
            ("Finish", (lambda: self.unless_unsaved(self._finish)) if capture.hand else None),
            ("Save this line", None if self.paper.empty else self._save),
        )
        if area.height < 44:
            return
        meters = area.cut_right(area.width * 0.3, MARGIN).middle(area.width, 120)
        for row, group in zip(meters.rows(3, 0), capture.coverage, strict=True):
            ui.label(row.cut_left(row.width * 0.34, 4), group.name, SMALL)
            ui.label(row.cut_right(56, 4), f"{group.seen}/{group.total}", SMALL, "right", quiet=True)
            ui.meter(row, group.seen / group.total)
        if capture.hand:
            ui.panel(area, ui.theme.paper)
            face = area.inset(MARGIN, 6)
            if face.height > 80:
                ui.text(face.cut_top(28, 0), self._encouragement(), SMALL, ON_PAPER)
            ui.hand_sample(face, capture.hand, capture.example, since=self.shown_at)
            return
        if self.app.pen.stream.remedy:
            ui.button(
                area.cut_right(150).middle(150, CONTROL), "Mend this", lambda: self.app.show(TabletScreen(self.app))
            )
        words = "Take your time. Each line is saved, so you can stop whenever you like.\n"
        ui.label(area.inset(MARGIN, 0), words + pen_status(self.app.pen.stream), BODY - 2, quiet=True)

    def _encouragement(self) -> str:
        if to_go := self.capture.lines_to_go:
            return f"Saved. {to_go} more {'lines' if to_go > 1 else 'line'} and your hand is ready. So far it writes:"
        if all(group.seen == group.total for group in self.capture.coverage):
            return "Every letter and digit is in. More lines add variety. It now writes:"
        return "Your hand is ready, and each line makes it more like you. It now writes:"

    def _skip(self) -> None:
        self.capture.skip()
        self.paper = WritingBox()

    def _save(self) -> None:
        capture, sample = self.capture, self.paper.sample(self.capture.prompt)

        def add() -> None:
            self.app.work("Reading your line…", lambda: capture.add(sample), self._saved)

        if capture.hand and not capture.added:
            unless_stranger(self.app, capture.hand, [sample], add)
        else:
            add()

    def _saved(self, _: None) -> None:
        self.paper, self.shown_at = WritingBox(), time.monotonic()
        self.app.use(self.capture.hand)

    def _finish(self) -> None:
        self.paper = WritingBox()
        if self.capture.hand and self.capture.added:
            offer_tremor_choice(self.app, self._compare, self._compare)
        else:
            self.app.back()

    def _compare(self) -> None:
        self.app.show(ApproveScreen(self.app, self.app.hand, self.capture.added[-1], self._approved))

    def _approved(self) -> None:
        self.app.drop(self)
        offer_backup(self.app)


class ApproveScreen(Screen):
    title = "Is this your hand?"

    def __init__(self, app: App, hand: Hand, real: Sample, approved: Action) -> None:
        super().__init__(app)
        self.hand, self.real, self.approved = hand, real, approved

    def build(self, ui: Ui, area: Box) -> None:
        ui.buttons(
            area.cut_bottom().middle(700),
            ("Not yet: write more", self.app.back),
            ("Yes, that is me", self._approve),
            primary=1,
        )
        faces = []
        for box, caption in zip(area.middle(1130).rows(2), ("You wrote", "inkpad wrote"), strict=True):
            ui.panel(box, ui.theme.paper)
            faces.append(box.inset(MARGIN, GAP))
            ui.text(faces[-1].cut_top(24, 0), caption, SMALL, ON_PAPER)
        handwriting.show_sample(ui, faces[0], self.real)
        ui.hand_sample(faces[1], self.hand, f"{self.real.text}\n{UNSEEN_LINE}")

    def _approve(self) -> None:
        self.app.back()
        self.approved()


def stranger_question(app: App, hand: Hand, add: Action) -> Question:
    text = f"This does not look like the writing in “{hand.name}”. Someone else's ink would spoil that hand."
    return Question(app, "Is it the same person's?", text, ("Leave it out", None), ("It is: add it", add))


def unless_stranger(app: App, hand: Hand, samples: list[Sample], add: Action) -> None:
    """Ask first if the ink looks like someone else's."""
    question = stranger_question(app, hand, add)
    app.work(
        "Reading…", lambda: looks_like_someone_else(samples, hand), lambda odd: app.show(question) if odd else add()
    )


def offer_backup(app: App) -> None:
    text = (
        "Your hand is saved on this computer. A second copy, on a stick or in another folder, keeps it safe.\n\n"
        "If writing is getting harder for you, press My handwriting and then Complete my bank, soon."
    )
    app.show(Question(app, "Keep a copy?", text, ("Make a backup", lambda: back_up(app)), ("Not now", None)))


def back_up(app: App) -> None:
    hand = app.hand

    def done(path: Path) -> None:
        app.say(f"Saved “{path.name}” in {path.parent.name}, and checked it. It holds all your words: keep it private.")

    app.show(
        Browser(
            app, "Where shall the backup go?", lambda folder: app.work("Saving…", lambda: hand.back_up(folder), done)
        )
    )


def change_hand(app: App, change: Callable[[Hand], Hand], then: Action | None = None) -> None:
    """Change the present hand off the window's thread, since its style may be learned again."""
    hand = app.hand

    def done(changed: Hand) -> None:
        app.use(changed)
        if then:
            then()

    app.work("Saving…", lambda: change(hand), done)
