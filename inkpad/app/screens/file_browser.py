"""Finding a file or folder without typing a path."""

import os
from collections.abc import Callable, Collection
from pathlib import Path

import platformdirs

from inkpad.app.kit.box import Box
from inkpad.app.kit.theme import SMALL
from inkpad.app.kit.ui import Kind, Pages, Ui, bind
from inkpad.app.shell import App, Screen
from inkpad.document import free_name
from inkpad.storage import files

REMOVABLE = ("/media/", "/run/media/", "/mnt/", "/Volumes/")
LONGEST_STEM = 40


def places() -> dict[str, Path]:
    """The usual folders, then any sticks and cards."""
    import psutil

    usual = {
        "Documents": platformdirs.user_documents_path(),
        "Pictures": platformdirs.user_pictures_path(),
        "Downloads": platformdirs.user_downloads_path(),
        "Desktop": platformdirs.user_desktop_path(),
        "Home folder": Path.home(),
    }
    disks = psutil.disk_partitions()
    sticks = [Path(d.mountpoint) for d in disks if d.mountpoint.startswith(REMOVABLE) or "removable" in d.opts]
    found = usual | {stick.name or str(stick): stick for stick in sticks}
    return {name: path for name, path in found.items() if os.path.isdir(path)}


class Browser(Screen):
    """Chooses a file with one of `suffixes`, or with none of them given, a folder. It closes before `chosen` runs."""

    def __init__(
        self, app: App, title: str, chosen: Callable[[Path], object], suffixes: Collection[str] = (), whole: str = ""
    ) -> None:
        """`whole` labels a button that chooses the folder shown, in place of one of its files."""
        super().__init__(app)
        self.title, self.chosen, self.suffixes, self.whole = title, chosen, suffixes, whole
        self.place_pages, self.places, self.every_file = Pages(), places(), False
        self._open(app.last_folder or next(iter(self.places.values()), Path.cwd()))

    def build(self, ui: Ui, area: Box) -> None:
        for cell, name in ui.paged(area.cut_left(area.width * 0.22, 24), list(self.places), self.place_pages):
            kind: Kind = "chosen" if self.places[name] == self.folder else "plain"
            ui.button(cell, name, bind(self._open, self.places[name]), kind, name=f"Place {name}", align="left")
        top = area.cut_top()
        if not self.suffixes:
            ui.button(top.cut_right(190), "Save here", bind(self._choose, self.folder), "primary")
        else:
            ui.button(top.cut_right(190), "Show all files", self._show_all, "chosen" if self.every_file else "plain")
        if self.whole and any(is_file for is_file, _ in self.entries):
            ui.button(top.cut_right(190), self.whole, bind(self._choose, self.folder))
        ui.button(top.cut_left(110), "Up", bind(self._open, self.folder.parent), icon="up")
        ui.label(top, " / ".join(self.folder.parts[-3:]), SMALL, quiet=True)
        if not self.entries:
            ui.label(area.cut_top(), "Nothing here that fits." if self.suffixes else "", align="centre", quiet=True)
        for cell, (is_file, path) in ui.paged(area, self.entries, self.pages, 2):
            press = bind(self._choose if is_file else self._open, path)
            ui.button(cell, path.name, press, icon="page" if is_file else "folder", size=SMALL + 1, align="left")

    def scroll(self, lines: float) -> None:
        self.pages.number += round(lines)

    def _open(self, folder: Path) -> None:
        self.places = places()  # A stick may have been put in.
        if not os.path.isdir(folder):
            folder = Path.home()
        with files.reporting(f"open {folder}"), os.scandir(folder) as found:
            shown = [(not os.path.isdir(entry), Path(entry)) for entry in found if not entry.name.startswith(".")]
        fitting = [(is_file, path) for is_file, path in shown if not is_file or self._fits(path)]
        self.entries = sorted(fitting, key=lambda entry: (entry[0], entry[1].name.casefold()))
        self.folder, self.pages = folder, Pages()

    def _fits(self, path: Path) -> bool:
        """A file is read by its content, so one whose name says nothing is offered too."""
        return bool(self.suffixes) and (self.every_file or path.suffix.lower() in (*self.suffixes, ""))

    def _show_all(self) -> None:
        self.every_file = not self.every_file
        self._open(self.folder)

    def _choose(self, path: Path) -> None:
        self.app.last_folder = self.folder
        self.app.back()
        self.chosen(path)


def save_somewhere(app: App, about: str, suffix: str, save: Callable[[Path], object]) -> None:
    """Ask for a folder, then call `save` off the window's thread with a free name there, made from `about`.

    Where that may make files of other names, it returns a list of them.
    """
    words = "".join(character if character.isalnum() else " " for character in about).split()
    stem = " ".join(words)[:LONGEST_STEM].strip() or "Writing"

    def chosen(folder: Path) -> None:
        path = free_name(folder / f"{stem}{suffix}")

        def tell(made: object) -> None:
            first, *others = made if isinstance(made, list) and made else [path]
            names = f"“{first.name}”" + "".join(f" {'to' if others[1:] else 'and'} “{own.name}”" for own in others[-1:])
            app.say(f"Saved {names} in {folder.name or folder}.")

        app.work("Saving…", lambda: save(path), tell)

    app.show(Browser(app, "Where shall it be saved?", chosen))
