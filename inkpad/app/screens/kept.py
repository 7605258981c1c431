"""A list of things that inkpad keeps, to open or delete."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from inkpad.app.kit.box import Box
from inkpad.app.kit.theme import SMALL
from inkpad.app.kit.ui import Pages, Ui, bind
from inkpad.app.screens.dialogs import confirm
from inkpad.app.shell import Screen
from inkpad.storage import files
from inkpad.storage.files import Saved

MOST_BYTES = 1000 * files.MEGABYTE


class KeptScreen(Screen):
    def show_kept(
        self, ui: Ui, area: Box, find: Callable[[], list[Saved]], opener: Callable[[Path], object], if_none: str
    ) -> None:
        kept = ui.cached(self, lambda: sorted(find(), key=lambda saved: saved.changed, reverse=True))
        if not kept:
            ui.label(area.middle(area.width, 80), if_none, align="centre", quiet=True)
        for cell, saved in ui.paged(area, kept, self.pages):
            remove, again, date = cell.cut_right(110), cell.cut_right(110), cell.cut_right(170)
            ui.button(cell, saved.title or "(empty)", bind(opener, saved.path), align="left")
            ui.label(date, f"{saved.changed:%d %b %Y, %H:%M}", SMALL, "centre", quiet=True)
            ui.button(again, "Reuse", bind(lambda path: opener(_copy_of(path)), saved.path))
            ui.button(remove, "Delete", bind(self._confirm_delete, saved))

    @cached_property
    def pages(self) -> Pages:
        return Pages()

    def scroll(self, lines: float) -> None:
        self.pages.number += round(lines)

    def _confirm_delete(self, saved: Saved) -> None:
        delete = bind(self.app.store.bin.put, saved.path)
        confirm(self.app, "Delete this?", f"“{saved.title}” will go to the bin, under My writing.", "Delete it", delete)


def _copy_of(path: Path) -> Path:
    """To change for someone else, while the first stays as it was sent."""
    files.save_file(copy := files.unused(path), files.read_bytes(path, MOST_BYTES), overwrite=False)
    return copy
