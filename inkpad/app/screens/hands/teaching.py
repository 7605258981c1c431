"""Teaching the present hand a new character."""

import time
import unicodedata
from pathlib import Path

from inkpad.app.kit import handwriting
from inkpad.app.kit.box import Box
from inkpad.app.kit.theme import BODY, GAP, LARGE, MARGIN, ON_PAPER, SMALL
from inkpad.app.kit.ui import Action, Kind, Pages, Ui, bind
from inkpad.app.kit.writing_box import WritingBox
from inkpad.app.screens.dialogs import Ask
from inkpad.app.screens.file_browser import Browser
from inkpad.app.screens.hands.capture import InkScreen, change_hand
from inkpad.app.shell import App, Screen
from inkpad.hand.hand import Hand
from inkpad.hand.teaching import check_character, samples_of, teach
from inkpad.ink import reading
from inkpad.ink.ink import Sample
from inkpad.storage import pictures
from inkpad.style.learning import MOST_TAUGHT

# The app's font lacks most signs, so they go by name.
SIGNS = {"☺": "Smiley", "☹": "Sad face", "♡": "Heart", "☆": "Star", "☀": "Sun", "✿": "Flower", "♪": "Note", "✓": "Tick"}
ALPHABETS = {
    "Greek": "αβγδεζηθικλμνξοπρσςτυφχψωΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩ",
    "Cyrillic": "абвгдежзиклмнопрстуфхцчшщъыьэюяєіґАБВГДЕЖЗИКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯЄІҐ",
    "Signs": "".join(SIGNS),
}
PAPER_X_HEIGHTS = 16


class ChooseCharacter(Screen):
    title = "Which character shall I learn?"

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.group, self.pages = "Signs", Pages()

    def build(self, ui: Ui, area: Box) -> None:
        area = area.middle(1130)
        row = area.cut_top(gap=MARGIN)
        ui.button(row.cut_right(row.width / 4, MARGIN), "Type another", self._ask)
        ui.choices(row, {name: name for name in sorted(ALPHABETS, reverse=True)}, self.group, self._turn_to)
        named, taught = self.group == "Signs", self.app.hand.style.taught
        for cell, character in ui.paged(area, ALPHABETS[self.group], self.pages, 4 if named else 12, 72):
            kind: Kind = "chosen" if character in taught else "plain"
            ui.button(
                cell, SIGNS.get(character, character), bind(self._begin, character), kind, size=BODY if named else LARGE
            )

    def _turn_to(self, group: str) -> None:
        self.group, self.pages = group, Pages()

    def _ask(self) -> None:
        self.app.show(Ask(self.app, "A new character", "Type or paste the one character to learn.", self._begin))

    def _begin(self, text: str) -> None:
        self.app.show(TeachScreen(self.app, check_character(text)))


class TeachScreen(InkScreen):
    """Each sample is saved as it is given."""

    title = "Teach a character"

    def __init__(self, app: App, character: str) -> None:
        super().__init__(app, 1, PAPER_X_HEIGHTS)
        self.character, self.shown_at = character, 0.0
        self.samples: list[Sample] = []

    def build(self, ui: Ui, area: Box) -> None:
        area, name = area.middle(1130), SIGNS.get(self.character, "").lower()
        if not name:
            name = self.character if self.character.isalnum() else unicodedata.name(self.character, "sign").lower()
        self.ask(
            ui,
            area,
            f"Write “{name}” {'once more' if self.samples else 'once'}, on the line, at the size that you want it",
            ("Done", self.leave if self.samples else None),
            ("Keep this one", None if self.paper.empty else self._keep),
        )
        if area.height < 44:
            return
        if not self.samples:
            words = (
                f"One is enough. Up to {MOST_TAUGHT} give it more variety. The faint line is the height of a small x."
            )
            ui.label(area.inset(MARGIN, 0), words, BODY - 2, quiet=True)
            return
        yours, ours = area.columns(1, 2)
        for box, caption in ((yours, f"You wrote ({len(self.samples)} of {MOST_TAUGHT})"), (ours, "inkpad writes")):
            ui.panel(box, ui.theme.paper)
            if box.height > 80:
                ui.text(box.cut_top(36, 0).inset(MARGIN, 0), caption, SMALL, ON_PAPER)
        for cell, sample in zip(yours.inset(GAP, 6).columns(*[1] * MOST_TAUGHT), self.samples, strict=False):
            handwriting.show_sample(ui, cell, sample)
        example = f"{self.character} with love {' '.join(self.character * 3)}"
        ui.hand_sample(ours.inset(MARGIN, 6), self.app.hand, example, since=self.shown_at)

    def tools(self) -> list[tuple[str, Action | None]]:
        browser = Browser(self.app, "Which picture or ink file?", self.dropped, (*pictures.SUFFIXES, *reading.SUFFIXES))
        return [*super().tools(), ("From a file", bind(self.app.show, browser))]

    def dropped(self, path: Path) -> bool:
        self.app.work("Reading…", lambda: samples_of(self.character, path)[0], self._teach)
        return True

    def _keep(self) -> None:
        self._teach(self.paper.sample(self.character))

    def _teach(self, sample: Sample) -> None:
        def add(hand: Hand) -> Hand:
            return teach(hand, self.character, [sample], store=self.app.store, same_session=bool(self.samples))

        change_hand(self.app, add, bind(self._kept, sample))

    def _kept(self, sample: Sample) -> None:
        self.samples.append(sample)
        self.paper, self.shown_at = WritingBox(1, PAPER_X_HEIGHTS), time.monotonic()
        if len(self.samples) == MOST_TAUGHT:
            self.app.back()
            self.app.say(f"That is {MOST_TAUGHT} samples, which is plenty. Your hand can now write it.")


def teach_character(app: App) -> None:
    app.show(ChooseCharacter(app))
