"""Cards made from a list: looking through them, mending one, and printing some or all."""

import time
from functools import partial
from pathlib import Path

from inkpad.app.advice import explain
from inkpad.app.kit.box import Box
from inkpad.app.kit.theme import GAP, MARGIN, ON_PAPER, SMALL
from inkpad.app.kit.ui import Action, Pages, Ui, bind
from inkpad.app.screens.cards.card_view import BoxesScreen, show_box, show_card, tried
from inkpad.app.screens.dialogs import Question, confirm
from inkpad.app.screens.file_browser import save_somewhere
from inkpad.app.screens.kept import KeptScreen
from inkpad.app.screens.printing.choose_printer import print_document
from inkpad.app.shell import App, Screen
from inkpad.errors import InkpadError
from inkpad.hand.hand import Hand
from inkpad.workflows.cards.scribe import Card, Scribe
from inkpad.workflows.merge import contact_sheet, exporting, jobs, merging

PARTS = ("cards", "envelopes")
LEAST_TILE = 170
FRAME_BUDGET_S = 0.03  # Small cards arrive over several frames, so a page turns at once.


def open_job(app: App, path: Path) -> None:
    app.work("Opening…", lambda: JobScreen(app, jobs.load_job(path), path), app.show)


class JobScreen(Screen):
    def __init__(self, app: App, job: jobs.Job, path: Path) -> None:
        super().__init__(app)
        self.job, self.path, self.at = job, path, 0

    @property
    def entry(self) -> jobs.Entry:
        return self.job.entries[self.at]

    def tools(self) -> list[tuple[str, Action | None]]:
        return [
            ("Change this one", lambda: self.app.show(MendScreen(self))),
            ("Redraw this one", self._redraw),
            ("Save", self._save),
            *[("Print envelopes", bind(self._print, 1))] * (len(self.job.parts) > 1),
            ("Print cards", bind(self._print, 0)),
        ]

    def build(self, ui: Ui, area: Box) -> None:
        entry, total = self.entry, len(self.job.entries)
        label, shown = f"Row {entry.row}: {entry.label}", f"{self.at + 1} of {total}"
        foot = area.cut_bottom().middle(1100)
        ui.button(foot.cut_right(220, MARGIN), "Look over them all", self._look_over)
        ui.stepper(foot, label, self.at, range(total), partial(setattr, self, "at"), shown)
        cards = ui.cached(entry, lambda: [self.job.card(entry, part) for part in self.job.parts])
        faces = [(card, panel) for card in cards for panel in card.template.panels]
        for cell, face in zip(area.columns(*(card.template.size[0] for card, _ in faces)), faces, strict=True):
            show_card(ui, cell, *face)

    def scroll(self, lines: float) -> None:
        self.at = max(0, min(self.at + round(lines), len(self.job.entries) - 1))

    def hand(self) -> Hand:
        return Hand.load(self.job.hand, store=self.app.store)

    def _look_over(self) -> None:
        self.app.work("Sorting…", lambda: ContactScreen(self), self.app.show)

    def _redraw(self) -> None:
        self.job = merging.redraw_job(self.path, self.entry.row, self.hand())

    def _save(self) -> None:
        save = partial(exporting.export_job, self.job, progress=self.app.progress)
        save_somewhere(self.app, self.path.stem, ".pdf", save)

    def _print(self, part: int) -> None:
        app, job, every = self.app, self.job, self.job.entries

        def print_these(entries: tuple[jobs.Entry, ...]) -> None:
            make = partial(exporting.pdf, job, entries, part, app.progress)
            print_document(app, exporting.count_sides(job, entries, part), make, precut=job.templates[part].precut)

        which = {f"All {len(every)}": every, "Only this one": (self.entry,), "From this one on": every[self.at :]}
        answers = [(label, bind(print_these, entries)) for label, entries in which.items()]
        app.show(Question(app, f"Which {PARTS[part]}?", "Any that are printed again come out just the same.", *answers))


class ContactScreen(Screen):
    title = "All the cards"

    def __init__(self, parent: JobScreen) -> None:
        super().__init__(parent.app)
        self.parent, self.pages = parent, Pages()
        self.shown, self.panels = contact_sheet.oddest_first(parent.job), contact_sheet.panels(parent.job)

    def build(self, ui: Ui, area: Box) -> None:
        job, began, foot = self.parent.job, time.monotonic(), area.cut_bottom()
        ui.button(foot.cut_right(260), "Save a contact sheet", self._save)
        ui.label(foot, "The longest and oddest come first. Press one to change it.", quiet=True)
        across, height = max(1, 4 // len(self.panels)), max(area.height / 2 - GAP, LEAST_TILE)
        for cell, (entry, reason) in ui.paged(area, self.shown, self.pages, across, height):
            face = ui.tile(cell, f"Row {entry.row}", bind(self._choose, entry))
            ui.text(face.cut_top(22, 0), f"Row {entry.row}: {entry.label}", SMALL, ON_PAPER, bold=True)
            ui.text(face.cut_top(22, 4), reason, SMALL - 1, contact_sheet.REASON_COLOUR)
            cards = ui.cached(("cards", entry), list[Card])
            if not cards:
                if time.monotonic() > began + FRAME_BUDGET_S:
                    ui.again_in(0)
                    continue
                cards += [job.card(entry, part) for part in job.parts]
            widths = [job.templates[part].size[0] for part, _ in self.panels]
            for own, (part, panel) in zip(face.columns(*widths), self.panels, strict=True):
                show_card(ui, own, cards[part], panel)

    def scroll(self, lines: float) -> None:
        self.pages.number += round(lines)

    def _choose(self, entry: jobs.Entry) -> None:
        self.parent.at = self.parent.job.entries.index(entry)
        self.app.back()

    def _save(self) -> None:
        save = partial(contact_sheet.save_contact_sheet, self.parent.job, progress=self.app.progress)
        save_somewhere(self.app, f"Proof of {self.parent.path.stem}", ".pdf", save)


class MendScreen(BoxesScreen):
    """Back keeps the change, so that no typing is lost."""

    def __init__(self, parent: JobScreen) -> None:
        super().__init__(parent.app)
        self.parent, job = parent, parent.job
        self.title, self.scribe = f"Row {parent.entry.row} only", Scribe(parent.hand(), job.neatness, job.ink)
        self.cards = {name: job.card(parent.entry, part) for part in job.parts for name in parent.entry.texts[part]}
        self.before = {name: text for texts in parent.entry.texts for name, text in texts.items()}
        self.fill_buffers(self.before)

    def build(self, ui: Ui, area: Box) -> None:
        self.explain_unwritable(ui, area, self.scribe.hand)
        self.type_boxes(ui, area.cut_left(area.width * 0.42, MARGIN))
        card, problem = ui.cached((self, self.box, self.texts[self.box]), self._tried)
        show_box(ui, area, card, self.box, self.unless_explained(problem))

    def unsaved(self) -> bool:
        return self.texts != self.before

    def leave(self) -> None:
        try:
            if changed := {name: text for name, text in self.texts.items() if text != self.before[name]}:
                self.parent.job = merging.edit_job(self.parent.path, self.parent.entry.row, changed, self.scribe.hand)
        except InkpadError as error:
            return confirm(
                self.app, "It cannot be changed", explain(error), "Leave it as it was", self.app.back, "Stay"
            )
        self.app.back()

    def _tried(self) -> tuple[Card, str]:
        card, text = self.cards[self.box], self.texts[self.box]
        return (card, "") if text == self.before[self.box] else tried(self.scribe, card, self.box, lambda: text)


class JobsScreen(KeptScreen):
    title = "Cards made from a list"

    def build(self, ui: Ui, area: Box) -> None:
        if_none = "None yet. Choose a card, then press “From a list”."
        self.show_kept(ui, area.middle(1000), jobs.kept_jobs, partial(open_job, self.app), if_none)
