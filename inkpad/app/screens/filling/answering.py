"""One question at a time."""

from functools import partial
from pathlib import Path

from inkpad.app.advice import explain
from inkpad.app.input.controls import ENTER
from inkpad.app.kit.box import Box
from inkpad.app.kit.field import field
from inkpad.app.kit.theme import BODY, CONTROL, GAP, LARGE, SMALL
from inkpad.app.kit.ui import PADDING, Action, Kind, Pages, Ui, bind
from inkpad.app.screens.autosaving import Autosaving
from inkpad.app.screens.filling.finishing import FinishScreen
from inkpad.app.screens.filling.placing import PlaceScreen
from inkpad.app.screens.filling.questions import QuestionsScreen
from inkpad.app.screens.filling.view import close_up, show_part
from inkpad.app.screens.hands.phrases import PhrasesScreen
from inkpad.app.screens.hands.unwritable import explain_unwritable
from inkpad.app.shell import App
from inkpad.hand.hand import Hand
from inkpad.text.buffer import TextBuffer
from inkpad.text.mentions import mention
from inkpad.text.tokens import without_phrases
from inkpad.workflows.editor.unwritable import unwritable
from inkpad.workflows.filling import kept
from inkpad.workflows.filling.blanks import NO, YES, Blank
from inkpad.workflows.filling.kept import KeptForm
from inkpad.workflows.filling.progress import Progress

ANSWER_SHARE, QUESTION, NEXT = 0.44, 130, 116  # Of the width; the question's most height; and the button's width.
MOST_BUTTONS = 24  # The answer to a longer list is typed.
LEAST_MAP = 200  # The room in which it is worth showing the whole page too.
COMB_KEYS = ("1234567890/-.@", "ABCDEFGHIJKLMN", "OPQRSTUVWXYZ' ")
NONE_FOUND = "I found no empty lines or boxes. You can add a place to write wherever you like."


class FormScreen(Autosaving[KeptForm]):
    def __init__(self, app: App, form: KeptForm, hand: Hand, path: Path | None = None) -> None:
        super().__init__(app)
        self.title, self.progress, self.saver = form.form.name, Progress(form, hand), kept.autosaver(form, path)
        self._begin()

    def work(self) -> KeptForm:
        if self.progress.kept.form is not self._form:  # A place was added, or a page turned.
            self._begin()
        if self.typing:
            self.progress.give(self.progress.blank, self.typing.text)
        return self.progress.kept

    def go_to(self, index: int) -> None:
        """The ring starts afresh, on the best word or the first answer."""
        self.work()
        self.progress.go_to(index)
        self._begin()
        self.app.back_to(self)
        self.app.start_over()

    def tools(self) -> list[tuple[str, Action | None]]:
        progress, at, show = self.progress, self.progress.kept.at, self.app.show
        signs = self.typing and progress.blank.kind in ("text", "lines")
        return [
            ("Previous", bind(self.go_to, at - 1) if at else None),
            ("Questions", (lambda: show(QuestionsScreen(self.app, progress, self.go_to))) if progress.blanks else None),
            ("Add a place", self._add_place),
            ("Signature", self._choose_signature if signs else None),
            ("Finish", self._finish),
        ]

    def build(self, ui: Ui, area: Box) -> None:
        self.keep(ui, area)
        progress, side = self.progress, area.cut_left(area.width * ANSWER_SHARE, 1.5 * GAP)
        if not progress.blanks:
            ui.label(side.cut_top(QUESTION), NONE_FOUND, BODY + 2)
            ui.button(side.cut_top(CONTROL + 16), "Choose a place", self._add_place, "primary")
            show_part(ui, area, progress, progress.kept.form.leaves[0].whole)
            return
        blank = progress.blank
        self._ask(ui, side.cut_top(max(24, min(QUESTION, side.height - CONTROL - 8, ui.size[1] - 408)), 8), blank)
        lacking = ""
        if self.typing:
            lacking = unwritable(
                progress.hand.writer(), without_phrases(self.typing.text, progress.hand.placeable_phrases)
            )
            self._type(ui, side, blank, self.typing, lacking)
        else:
            self._choose(ui, side, blank)
        close_up(ui, area, progress)
        if self.typing and side.height > LEAST_MAP:
            show_part(ui, side, progress, progress.kept.form.leaves[blank.page].whole).mark(ui, blank.spots[0], 2)
        if self.typing and lacking:
            explain_unwritable(ui, area, self.app, progress.hand, self.typing, lacking, progress.use)
        elif (problem := progress.written(blank)[1]) and blank.kind != "list" and not self.app.notice:
            ui.panel(strip := area.cut_bottom(min(CONTROL, area.height / 2.5)), ui.theme.bad)
            ui.label(strip.inset(PADDING, 2), explain(problem), SMALL)

    def enter(self) -> None:
        """Where there are several lines, it starts one; and on an empty one, it goes on."""
        buffer = self.typing
        if buffer and buffer.lines and buffer.text.strip() and not buffer.text.rstrip(" ").endswith("\n"):
            return buffer.insert("\n")
        self._next()

    def _begin(self) -> None:
        self.typing, self.pages, self._form = None, Pages(), self.progress.kept.form
        if self.progress.blanks and not _has_buttons(blank := self.progress.blank):
            self.typing = TextBuffer(self.progress.answer(blank), lines=blank.multiline, prose=blank.kind != "comb")
            self.keys = COMB_KEYS if blank.kind == "comb" else ()

    def _ask(self, ui: Ui, box: Box, blank: Blank) -> None:
        progress = self.progress
        where = f"{progress.kept.at + 1} of {len(progress.blanks)}"
        where += f", on page {blank.page + 1}" * (len(progress.kept.form.leaves) > 1)
        if box.height > CONTROL:
            ui.label(box.cut_top(22, 0), where, SMALL, quiet=True)
        ui.label(box, blank.question or ("Tick this box?" if blank.kind == "tick" else "What goes here?"), LARGE + 2)

    def _type(self, ui: Ui, side: Box, blank: Blank, buffer: TextBuffer, lacking: str) -> None:
        box = side.cut_top(min(side.height, 3 * CONTROL if blank.multiline else CONTROL + 24))
        onward = box.cut_right(NEXT, 8)
        onward.height = min(onward.height, CONTROL + 24)
        hint = blank.value or (f"{blank.cells} characters" if blank.cells else "Type here")
        field(ui, box, buffer, blank.question or "Answer", self.type_in, hint=hint, marked=lacking)
        ui.button(onward, "Next", self._next, "primary")

    def _choose(self, ui: Ui, side: Box, blank: Blank) -> None:
        """A press answers and goes on."""
        now = self.progress.answer(blank) or blank.value
        options = [(str(own), own.value) for own in blank.options]
        if blank.kind == "tick":
            options = [("Tick it", YES), ("No tick", NO if blank.value else "")]
        elif self.progress.answer(blank):
            options.append(("Leave it", ""))
        height = CONTROL + 16
        onward = side.cut_bottom(height)
        for cell, (label, value) in ui.paged(side, options, self.pages, 2, height):
            kind: Kind = "chosen" if now and now == value else "plain"
            ui.button(cell, label, partial(self._pick, blank, value), kind, name=label)
        if len(options) <= 2:
            onward.y = min(onward.y, side.y + height + GAP)
        ui.button(onward, "Next", self._next, "primary")

    def shortcut(self, key: int, modifiers: int) -> bool:
        if goes_on := key in ENTER and not self.typing and bool(self.progress.blanks):
            self.app.act(self._next)
        return goes_on

    def _pick(self, blank: Blank, value: str) -> None:
        self.progress.give(blank, value)
        self._next()

    def _next(self) -> None:
        at = self.work().at
        if problem := self.progress.written(self.progress.blank)[1]:
            raise problem
        self.go_to(at + 1) if at + 1 < len(self.progress.blanks) else self._finish()

    def _finish(self) -> None:
        self.work()
        self.app.show(FinishScreen(self.app, self.progress, self.go_to))

    def _add_place(self) -> None:
        self.app.show(PlaceScreen(self.app, self.progress, self.go_to))

    def _choose_signature(self) -> None:
        def place(name: str) -> None:
            self.progress.use(self.app.hand)  # It may have a new phrase.
            if self.typing:
                self.typing.insert(mention(name))

        self.app.use(Hand.load(self.progress.hand.name, store=self.app.store))
        self.app.show(PhrasesScreen(self.app, place))


def _has_buttons(blank: Blank) -> bool:
    return blank.kind in ("tick", "choice") or (0 < len(blank.options) <= MOST_BUTTONS and not blank.open_ended)
