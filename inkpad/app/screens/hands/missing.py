"""Shows which letters of a piece of writing are made up, and asks for the person's own."""

from collections.abc import Callable

from inkpad.app.kit.box import Box
from inkpad.app.kit.theme import BODY, MARGIN, ON_PAPER, SMALL
from inkpad.app.kit.ui import Ui
from inkpad.app.kit.writing_box import WritingBox
from inkpad.app.screens.hands.capture import InkScreen, unless_stranger
from inkpad.app.screens.hands.importing import choose_ink
from inkpad.app.shell import App
from inkpad.hand.hand import Hand
from inkpad.hand.missing import missing_characters, missing_letters
from inkpad.workflows.capture.sitting import check_against_text

MOST_SHOWN, OFFER_HEIGHT = 4, 136


def offer_missing(ui: Ui, gutter: Box, app: App, hand: Hand, text: str, rewrite: Callable[[Hand], object]) -> None:
    """A tile in a narrow strip, if any letters are made up. `rewrite` is given the hand once it has more of them."""

    def show() -> None:
        app.use(hand)
        app.show(MissingScreen(app, text, rewrite))

    if characters := missing_characters(hand, text):
        box = gutter.middle(gutter.width, min(OFFER_HEIGHT, gutter.height))
        ui.tile(box, "Made-up letters", show, paper=False)
        box = box.inset(2, 6)
        ui.label(box.cut_top(48, 0), "Made\nup", SMALL, "centre", quiet=True)
        shown = [*characters] if len(characters) <= MOST_SHOWN else [*characters[: MOST_SHOWN - 1], "…"]
        ui.text(box, "\n".join(" ".join(shown[row : row + 2]) for row in (0, 2)).strip(), align="centre", bold=True)


class MissingScreen(InkScreen):
    title = "Make these letters your own"

    def __init__(self, app: App, text: str, rewrite: Callable[[Hand], object]) -> None:
        super().__init__(app)
        self.text, self.rewrite, self.hand = text, rewrite, app.hand

    def build(self, ui: Ui, area: Box) -> None:
        hand = self.app.hand
        missing = ui.cached(("missing", hand, self.text), lambda: missing_letters(hand, self.text))
        if not missing.characters:
            box = area.middle(620, 180)
            ui.buttons(box.cut_bottom(), ("Back to the writing", self.app.back), primary=0)
            return ui.label(box, "Every letter of this is now your own.", BODY + 3, "centre")
        self.ask(
            ui,
            area,
            missing.line,
            ("Add a picture", lambda: self.unless_unsaved(lambda: choose_ink(self.app))),
            ("Save this line", None if self.paper.empty else lambda: self._save(missing.line)),
        )
        if area.height > 60:
            ui.panel(sample := area.cut_right(area.width * 0.45, MARGIN), ui.theme.paper)
            face = sample.inset(MARGIN, 6)
            if face.height > 80:
                ui.text(face.cut_top(28, 0), "Made up, for now:", SMALL, ON_PAPER)
            ui.hand_sample(face, hand, " ".join(missing.characters))
            words = f"“{hand.name}” has no {' '.join(missing.characters)} yet. Copy the line below, or add a picture"
            ui.label(area.inset(MARGIN, 0), f"{words} of any old writing that has them.", BODY - 2, quiet=True)

    def closed(self) -> None:
        if self.app.hand is not self.hand and self.app.hand.name == self.hand.name:
            self.rewrite(self.app.hand)

    def _save(self, line: str) -> None:
        app, sample = self.app, self.paper.sample(line)

        def add() -> Hand:
            check_against_text(sample)
            return Hand.enroll(app.hand.name, sample, store=app.store).hand

        def added(hand: Hand) -> None:
            self.paper = WritingBox()
            app.use(hand)

        unless_stranger(app, app.hand, [sample], lambda: app.work("Reading your line…", add, added))
