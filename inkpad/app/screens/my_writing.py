"""Everything that has been written."""

from functools import partial
from pathlib import Path

from inkpad.app.kit.box import Box
from inkpad.app.kit.ui import Ui
from inkpad.app.screens.cards.addresses import PeopleScreen
from inkpad.app.screens.cards.card import open_card
from inkpad.app.screens.file_browser import Browser
from inkpad.app.screens.filling.starting import open_kept
from inkpad.app.screens.kept import KeptScreen
from inkpad.app.screens.recovering import BinScreen
from inkpad.app.screens.write import editor
from inkpad.storage import pictures
from inkpad.userfiles.kinds import LIST_SUFFIXES, TEXT_SUFFIXES
from inkpad.workflows.cards.typed_cards import saved_cards
from inkpad.workflows.editor.drafts import SUFFIX, saved_drafts
from inkpad.workflows.filling import kept


class MyWritingScreen(KeptScreen):
    title = "My writing"

    def build(self, ui: Ui, area: Box) -> None:
        app, area = self.app, area.middle(1000)
        row, if_none = area.cut_bottom(), "Whatever you write is kept here by itself."
        self.show_kept(ui, area, lambda: saved_drafts() + saved_cards() + kept.saved_forms(), self._open, if_none)
        browser = partial(
            Browser, app, "Which file?", app.open_file, [SUFFIX, *TEXT_SUFFIXES, *LIST_SUFFIXES, *pictures.SUFFIXES]
        )
        others = ("Open a file", lambda: app.show(browser())), ("Bin", lambda: app.show(BinScreen(app)))
        ui.buttons(row.middle(720), ("Address book", lambda: app.show(PeopleScreen(app))), *others)

    def _open(self, path: Path) -> None:
        {SUFFIX: editor.open_draft, kept.SUFFIX: open_kept}.get(path.suffix, open_card)(self.app, path)
