"""Everything that has been written."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from inkpad.app.kit.box import Box
from inkpad.app.kit.theme import SMALL
from inkpad.app.kit.ui import Pages, Ui, bind
from inkpad.app.screen import Screen
from inkpad.app.screens.dialogs import confirm
from inkpad.app.screens.file_browser import Browser
from inkpad.app.screens.write import editor
from inkpad.storage import files
from inkpad.workflows.editor import drafts

if TYPE_CHECKING:
    from inkpad.app.window import App


class DraftsScreen(Screen):
    title = "My writing"

    def __init__(self, app: "App") -> None:
        super().__init__(app)
        self.pages = Pages()

    def build(self, ui: Ui, area: Box) -> None:
        app, area = self.app, area.middle(1000)
        row, saved = area.cut_bottom(), ui.cached(self, _newest_first)
        if not saved:
            ui.label(
                area.middle(area.width, 80), "Whatever you write is kept here by itself.", align="centre", quiet=True
            )
        for cell, draft in ui.paged(area, saved, self.pages):
            remove, date = cell.cut_right(110), cell.cut_right(170)
            ui.button(cell, draft.title or "(empty)", bind(self._open, draft.path), align="left")
            ui.label(date, f"{draft.changed:%d %b %Y, %H:%M}", SMALL, "centre", quiet=True)
            ui.button(remove, "Delete", bind(self._confirm_delete, draft))
        browser = partial(Browser, app, "Which file?", app.open_file, [drafts.SUFFIX, *editor.TEXT_SUFFIXES])
        ui.button(row.middle(320), "Open a file", lambda: app.show(browser()))

    def _open(self, path: Path) -> None:
        if path.suffix == drafts.SUFFIX:
            editor.open_draft(self.app, path)
        else:
            from inkpad.app.screens.cards.card import CardScreen
            from inkpad.page.templates import load_template

            self.app.show(CardScreen(self.app, load_template(path.stem)))

    def _confirm_delete(self, draft: drafts.Saved) -> None:
        def delete() -> None:
            with files.reporting("delete it"):
                draft.path.unlink()

        confirm(
            self.app, "Delete this writing?", f"“{draft.title}” will be gone for good.", "Delete it for good", delete
        )

    def scroll(self, lines: float) -> None:
        self.pages.number += round(lines)


def _newest_first() -> list[drafts.Saved]:
    from inkpad.workflows.cards.typed_cards import saved_cards

    return sorted([*drafts.saved_drafts(), *saved_cards()], key=lambda saved: saved.changed, reverse=True)
