"""A visit: consent, a few lines, a message, a card."""

import time
from functools import partial

from inkpad.app.kiosk.code import CodeScreen, confirm_erase
from inkpad.app.kiosk.window import KioskApp, KioskScreen
from inkpad.app.kit.box import Box
from inkpad.app.kit.page_view import PageView
from inkpad.app.kit.theme import CONTROL, GAP, MARGIN, SMALL
from inkpad.app.kit.ui import Action, Pages, Ui, bind
from inkpad.app.kit.writing_box import WritingBox
from inkpad.app.screens.dialogs import Question
from inkpad.app.screens.hands.capture import InkScreen
from inkpad.errors import InkError, TextError
from inkpad.hand.hand import Hand
from inkpad.page.settings import Page
from inkpad.page.templates import Panel, Template
from inkpad.workflows.cards.scribe import Card, Scribe
from inkpad.workflows.editor.editor import Editor
from inkpad.workflows.kiosk.kiosk import Visit

LONGEST_MESSAGE = 300
MESSAGE_PAGE = Page("170x50", margin_mm=(5, 6, 1, 6), size_mm=3)


def ask_consent(app: KioskApp) -> None:
    def begin() -> None:
        app.show(LinesScreen(app, app.kiosk.begin()))

    answers = (app.text("agree"), begin), (app.text("decline"), app.end_visit)
    app.show(Question(app, app.text("consent_title"), app.text("consent"), *answers))


def confirm_finish(app: KioskApp, text: str) -> None:
    answers = (app.text("not_yet"), None), (app.text("finish"), lambda: app.end_visit(app.text("goodbye")))
    app.show(Question(app, app.text("finish"), app.text(text), *answers))


class PromptScreen(InkScreen, KioskScreen):
    """Lines to copy, with how far through them the visitor is."""

    def prompt(self, ui: Ui, area: Box, words: str, done: int, count: int, *buttons: tuple[str, Action | None]) -> None:
        self.title = self.app.text("copy_line")
        self.ask(ui, area, words, *buttons)
        if area.height >= 30:
            row = area.middle(520, 40)
            ui.text(row.cut_left(170), self.app.text("line_count", number=done + 1, count=count), colour=ui.theme.quiet)
            ui.meter(row, done / count)


class LinesScreen(PromptScreen):
    def __init__(self, app: KioskApp, visit: Visit) -> None:
        super().__init__(app)
        self.visit, self.capture = visit, visit.capture

    def build(self, ui: Ui, area: Box) -> None:
        done, save = len(self.capture.added), (self.app.text("next_line"), None if self.paper.empty else self._save)
        self.prompt(ui, area, self.capture.prompt, done, self.app.kiosk.settings.lines, save)

    def leave(self) -> None:
        confirm_finish(self.app, "finish_question")

    def _save(self) -> None:
        sample = self.paper.sample(self.capture.prompt)

        def add() -> None:
            try:
                self.capture.add(sample)
            except InkError:
                raise self.app.kiosk.refusal("unread") from None

        self.app.work(self.app.text("working"), add, self._saved)

    def _saved(self, _: None) -> None:
        self.paper = WritingBox()
        if len(self.capture.added) >= self.app.kiosk.settings.lines:
            self.app.kiosk.ledger.count("hands")
            self.app.swap(HandScreen(self.app, self.visit))


class VisitScreen(KioskScreen):
    """A screen of a visitor who has a hand."""

    def __init__(self, app: KioskApp, visit: Visit) -> None:
        super().__init__(app)
        assert visit.capture.hand
        self.visit = visit
        self.hand: Hand = visit.capture.hand

    def offer(self, ui: Ui, area: Box, *first: tuple[str, Action | None]) -> None:
        """A row of buttons that ends with keeping or erasing, and finishing. The first is primary."""
        app, buttons = self.app, list(first)
        if self.visit.code:
            buttons.append((app.text("erase"), lambda: confirm_erase(app, self.visit.code)))
        elif app.kiosk.settings.keep_days:
            buttons.append((app.text("keep"), self._ask_to_keep))
        ui.buttons(
            area.cut_bottom(CONTROL + 12, MARGIN),
            *buttons,
            (app.text("finish"), self.finish),
            primary=0 if first else None,
        )

    def finish(self) -> None:
        confirm_finish(self.app, "finish_kept" if self.visit.code else "finish_question")

    def _ask_to_keep(self) -> None:
        app = self.app

        def keep() -> None:
            app.work(
                app.text("working"),
                lambda: app.kiosk.keep(self.visit),
                lambda _: app.show(CodeScreen(app, self.visit.code)),
            )

        question = app.text("keep_question", days=app.kiosk.settings.keep_days)
        app.show(Question(app, app.text("keep"), question, (app.text("agree"), keep), (app.text("decline"), None)))


class HandScreen(VisitScreen):
    def __init__(self, app: KioskApp, visit: Visit) -> None:
        super().__init__(app, visit)
        self.title, self.opened = app.text("welcome_back" if visit.code else "writes_back_title"), time.monotonic()
        self.message = MessageScreen(app, visit)

    def build(self, ui: Ui, area: Box) -> None:
        area = area.middle(1130, 520)
        self.offer(ui, area, (self.app.text("make_card"), bind(self.app.show, self.message)))
        ui.panel(area, ui.theme.paper)
        ui.hand_sample(area.inset(MARGIN), self.hand, self.app.text("writes_back"), 30, since=self.opened)

    def leave(self) -> None:
        self.finish()


class MessageScreen(VisitScreen):
    def __init__(self, app: KioskApp, visit: Visit) -> None:
        super().__init__(app, visit)
        self.title = app.text("type_message")
        self.typing = self.editor = Editor.blank(self.hand, MESSAGE_PAGE)
        self.editor.longest, self.view = LONGEST_MESSAGE, PageView(self.editor)

    def build(self, ui: Ui, area: Box) -> None:
        area = area.middle(1100)
        side = area.cut_right(150).middle(150, 90)
        self.view.draw(ui, area)
        ui.button(side, self.app.text("next"), self._next, "primary", enabled=self.editor.manuscript.has_ink)

    def _next(self) -> None:
        self.app.show(ChooseCardScreen(self.app, self.visit, self.editor.text))


class ChooseCardScreen(VisitScreen):
    def __init__(self, app: KioskApp, visit: Visit, message: str) -> None:
        super().__init__(app, visit)
        self.title, self.message, self.pages = app.text("choose_card"), message, Pages()
        self.templates = app.kiosk.templates()

    def build(self, ui: Ui, area: Box) -> None:
        templates, area = self.templates, area.middle(1130, 520)
        height = area.height if len(templates) <= 4 else (area.height - GAP) / 2
        for cell, template in ui.paged(area, templates, self.pages, min(4, max(3, len(templates))), height):
            card = ui.cached((self, template), partial(self._fill, template))
            face = ui.tile(cell, f"Card {template.name}", bind(self._choose, card), paper=False)
            if card:
                _show_card(ui, face, card, "front" if "front" in template.panels else None)
            else:
                ui.text(face, self.app.text("too_long"), SMALL, align="centre")

    def _fill(self, template: Template) -> Card | None:
        try:
            return Scribe(self.hand).fill(template, self.message)
        except TextError:
            return None

    def _choose(self, card: Card | None) -> None:
        if card is None:
            raise self.app.kiosk.refusal("too_long")
        self.app.show(CardScreen(self.app, self.visit, card))


class CardScreen(VisitScreen):
    def __init__(self, app: KioskApp, visit: Visit, card: Card) -> None:
        super().__init__(app, visit)
        self.title, self.card = app.text("your_card"), card

    def build(self, ui: Ui, area: Box) -> None:
        area, limit = area.middle(1130), self.app.kiosk.settings.prints_per_visit
        printing = [(self.app.text("print"), self._print if self.visit.prints < limit else None)] if limit else []
        self.offer(ui, area, *printing)
        panels = sorted(self.card.template.panels, key=lambda panel: panel != "front")
        width, height = self.card.template.size
        for cell, panel in zip(
            area.fitting(width * len(panels), height).columns(*[1] * len(panels)), panels, strict=True
        ):
            _show_card(ui, cell, self.card, panel)

    def _print(self) -> None:
        app = self.app

        def send() -> None:
            app.kiosk.print_card(self.visit, self.card.document().pdf())

        app.work(app.text("printing"), send, lambda _: app.say(app.text("printed")))


def _show_card(ui: Ui, box: Box, card: Card, panel: Panel | None) -> None:
    shown = ui.picture(box, (card, panel), lambda size: card.picture(size, panel))
    ui.fill(shown, ui.theme.edge, line=1)
