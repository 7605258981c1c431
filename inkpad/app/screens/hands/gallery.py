"""The letters that were cut from the person's ink, to strike out or write again."""

import string
from collections.abc import Callable

from inkpad.app.kit import handwriting
from inkpad.app.kit.box import Box
from inkpad.app.kit.theme import GAP, LARGE, ON_PAPER, SMALL
from inkpad.app.kit.ui import Pages, Ui, bind
from inkpad.app.screens.hands.capture import InkScreen
from inkpad.app.shell import App, Screen
from inkpad.hand.gallery import OwnGlyph, own_glyphs
from inkpad.hand.hand import Hand
from inkpad.page.phrases import guides_of
from inkpad.workflows.capture.sitting import check_against_text, rewriting_prompt

USUAL = string.ascii_lowercase + string.ascii_uppercase + string.digits + ".,!?'-"


def open_gallery(app: App) -> None:
    gallery = GalleryScreen(app)
    gallery.change(lambda hand: hand, lambda: app.show(gallery))


class GalleryScreen(Screen):
    title = "Letter gallery"

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.pages = Pages()
        self.glyphs: dict[str, list[OwnGlyph]] = {}

    def change(self, change: Callable[[Hand], Hand], then: Callable[[], object] = lambda: None) -> None:
        def job() -> tuple[Hand, list[OwnGlyph]]:
            hand = change(self.app.hand)
            return hand, own_glyphs(hand.record, hand.models)

        def done(result: tuple[Hand, list[OwnGlyph]]) -> None:
            self.app.use(result[0])
            self.glyphs = {character: [] for character in USUAL}
            for glyph in result[1]:
                self.glyphs.setdefault(glyph.character, []).append(glyph)
            then()

        self.app.work("Looking through your letters…", job, done)

    def build(self, ui: Ui, area: Box) -> None:
        ui.label(
            area.cut_top(28),
            "Choose a letter to see each time you wrote it. The pale ones are still made up.",
            quiet=True,
        )
        for cell, character in ui.paged(area, list(self.glyphs), self.pages, int(area.width // 88), 100):
            face = ui.tile(cell, f"Letter {character}", bind(self.app.show, LetterScreen(self, character)))
            ui.text(face.cut_bottom(20, 0), character, SMALL, ON_PAPER, "centre")
            if used := [glyph for glyph in self.glyphs[character] if glyph.used]:
                _show_glyph(ui, face, self.app.hand, used[0], 20)
            else:
                ui.text(face, character, LARGE, "#b4b4b4", "centre")


class LetterScreen(Screen):
    def __init__(self, gallery: GalleryScreen, character: str) -> None:
        super().__init__(gallery.app)
        self.gallery, self.character, self.pages = gallery, character, Pages()
        self.title = f"Your letter {character}"

    def build(self, ui: Ui, area: Box) -> None:
        glyphs, row = self.gallery.glyphs.get(self.character, []), area.cut_bottom()
        words = "Press one to strike it out, and again to bring it back." if glyphs else "You have not written it yet."
        ui.label(area.cut_top(28), words, quiet=True)
        for cell, glyph in ui.paged(area, glyphs, self.pages, int(area.width // 150), 150):
            face = ui.tile(cell, f"Glyph {glyph.session} {glyph.sample} {glyph.letter}", bind(self._strike, glyph))
            state = "Struck out" if glyph.struck else "In use" if glyph.used else "Spare"
            ui.text(face.cut_bottom(22, 4), state, SMALL, ON_PAPER, "centre", bold=glyph.used)
            _show_glyph(ui, face, self.app.hand, glyph, 34)
            if glyph.struck:
                ui.icon(face, "cross", "#b3261e", 80)
        ui.button(
            row.middle(320),
            "Write it again" if glyphs else "Write it now",
            lambda: self.app.show(RewriteScreen(self.gallery, self.character)),
            "primary",
        )

    def _strike(self, glyph: OwnGlyph) -> None:
        self.gallery.change(lambda hand: hand.strike(glyph.session, glyph.sample, glyph.span, struck=not glyph.struck))


class RewriteScreen(InkScreen):
    title = "Copy this, in your usual writing"

    def __init__(self, gallery: GalleryScreen, character: str) -> None:
        super().__init__(gallery.app)
        self.gallery, self.prompt = gallery, rewriting_prompt(character)

    def build(self, ui: Ui, area: Box) -> None:
        self.ask(ui, area.middle(area.width, 440), self.prompt, ("Save", None if self.paper.empty else self._save))

    def _save(self) -> None:
        sample = self.paper.sample(self.prompt)

        def add(hand: Hand) -> Hand:
            check_against_text(sample)
            return Hand.enroll(hand.name, sample, store=self.app.store).hand

        self.gallery.change(add, self.app.back)


def _show_glyph(ui: Ui, box: Box, hand: Hand, glyph: OwnGlyph, x_height: float) -> None:
    sample = hand.sessions[glyph.session].samples[glyph.sample]
    x_height_mm = ui.cached(("x-height", sample), lambda: guides_of(sample).x_height_mm)
    handwriting.show_ink(ui, box.inset(0, GAP / 4), glyph.ink, x_height_mm, x_height=x_height)
