"""Getting things back: from the bin, or from a damaged file."""

from pathlib import Path

from inkpad.app.advice import explain
from inkpad.app.kit.box import Box
from inkpad.app.kit.theme import SMALL
from inkpad.app.kit.ui import Action, Pages, Ui, bind
from inkpad.app.screens.dialogs import Question, confirm
from inkpad.app.shell import App, Screen
from inkpad.errors import DamagedError
from inkpad.hand.hand import Hand
from inkpad.hand.store import free_name
from inkpad.storage import files
from inkpad.storage.archives import SIGNATURE
from inkpad.workflows.keeping.bin import Bin, Deleted
from inkpad.workflows.keeping.kinds import KINDS, MOST_BYTES, kind_of
from inkpad.workflows.keeping.rescuing import Rescued, rescue

MOST_LOSSES_NAMED = 3


class BinScreen(Screen):
    title = "Bin"

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.bin, self.pages = Bin(app.store), Pages()
        self.items = self.bin.items()

    def build(self, ui: Ui, area: Box) -> None:
        area = area.middle(1000)
        ui.button(area.cut_bottom().middle(320), "Empty the bin", self._confirm_empty, enabled=bool(self.items))
        if not self.items:
            empty = "The bin is empty. What you delete waits here until you erase it."
            ui.label(area.middle(area.width, 80), empty, align="centre", quiet=True)
        for cell, item in ui.paged(area, self.items, self.pages):
            erase, restore = cell.cut_right(110), cell.cut_right(130)
            ui.panel(cell)
            words = cell.inset(16, 3)
            ui.label(words.cut_right(110), f"{item.when:%d %b %Y}", SMALL, "right", quiet=True)
            ui.label(words.cut_left(90), item.kind.capitalize(), SMALL, quiet=True)
            ui.text(words, item.title or "(empty)")
            ui.button(restore, "Put back", bind(self._restore, item))
            ui.button(erase, "Erase", bind(self._confirm_erase, item))

    def scroll(self, lines: float) -> None:
        self.pages.number += round(lines)

    def _restore(self, item: Deleted) -> None:
        def done(title: str) -> None:
            self.items = self.bin.items()
            self.app.use(Hand.load(title, store=self.app.store) if item.kind == "hand" else None)
            self.app.say(f"“{title}” is back.")

        self.app.work("Putting it back…", lambda: self.bin.restore(item), done)

    def _confirm_erase(self, item: Deleted) -> None:
        self._confirm(f"The {item.kind} “{item.title}”", bind(self.bin.erase, item))

    def _confirm_empty(self) -> None:
        self._confirm("Everything in the bin", self.bin.empty)

    def _confirm(self, what: str, erase: Action) -> None:
        def erased() -> None:
            erase()
            self.items = self.bin.items()

        confirm(self.app, "Erase for good?", f"{what} will be gone, and cannot be got back.", "Erase for good", erased)


def offer_rescue(app: App, error: DamagedError, path: Path) -> None:
    """A file from elsewhere is left as it is, and what is rescued is kept in inkpad's own folder."""
    content = files.read_bytes(path, MOST_BYTES)
    folder = app.store.home / KINDS[kind := kind_of(content, path) or "card"].folder
    if path.parent != folder and not (SIGNATURE in content or b"inkpad" in content):
        return app.warn(explain(error))

    def work() -> Rescued:
        if path.parent == folder:
            return rescue(path, store=app.store)
        name = free_name(app.store, path.stem) if kind == "hand" else path.stem
        return rescue(path, files.unused(files.private_folder(folder) / f"{name}{KINDS[kind].suffix}"), store=app.store)

    def done(rescued: Rescued) -> None:
        if kind == "hand":
            app.use(Hand.load(rescued.path.stem, store=app.store))
        else:
            app.open_file(rescued.path)
        more = f"; and {len(rescued.lost) - MOST_LOSSES_NAMED} more" * (len(rescued.lost) > MOST_LOSSES_NAMED)
        if rescued.lost:
            app.warn(f"Rescued in part. It has lost {'; '.join(rescued.lost[:MOST_LOSSES_NAMED])}{more}.")
        else:
            app.say(f"All of the {kind} was rescued.")

    text = (
        f"“{path.name}” is damaged, so it was not opened. Shall I rescue what is sound in it? The damaged file is kept."
    )
    answers: list[tuple[str, Action | None]] = [
        ("Rescue it", lambda: app.work("Rescuing…", work, done)),
        ("Not now", None),
    ]
    if path.parent == folder and kind == "hand":  # It cannot be chosen, so it cannot be deleted in the usual way.
        answers.append(("Move it to the bin", lambda: Hand.delete(path.stem, store=app.store)))
    app.show(Question(app, f"A damaged {kind}", text, *answers))
