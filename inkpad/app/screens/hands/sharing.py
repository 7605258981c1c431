"""What a shared hand holds, shown before it is saved."""

from PIL.Image import Image

from inkpad.app.kit.box import Box
from inkpad.app.kit.theme import GAP, MARGIN, SMALL
from inkpad.app.kit.ui import Ui
from inkpad.app.screens.file_browser import save_somewhere
from inkpad.app.shell import App, Screen
from inkpad.hand.store import SUFFIX
from inkpad.page.settings import UNITS_MM
from inkpad.render.raster import draw

LEFT_OUT = "It has none of the lines that you wrote, and no pictures or dates."
WARNING = "Anyone who has the file can write in this hand."


class ShareScreen(Screen):
    title = "This is all that the copy holds"

    def __init__(self, app: App) -> None:
        super().__init__(app)
        self.shared = app.hand.shared()

    def build(self, ui: Ui, area: Box) -> None:
        app, area = self.app, area.middle(1130)
        row = area.cut_bottom()
        if app.hand.phrases:
            ui.toggle(row.cut_left(row.width / 2), "With my phrases", bool(self.shared.phrases), self._include_phrases)
        ui.button(row if app.hand.phrases else row.middle(320), "Save a copy", self._save, "primary")
        words = area.cut_bottom(min(110, area.height * 0.4)).inset(GAP, 0)
        ui.text(words, "\n".join([*self.shared.contents, f"{LEFT_OUT} {WARNING}"]), SMALL)
        ui.panel(area, "#ffffff")
        ui.picture(area.inset(MARGIN, GAP), self.shared, self._picture)

    def _picture(self, most: tuple[int, int]) -> Image:
        document = self.shared.sheet(most[0] / most[1])
        [sheet], [printed] = document.sheets, document.printed
        scale = min(most[0] / sheet.width_mm, most[1] / sheet.height_mm)
        return draw(printed, scale * UNITS_MM["in"], document.dynamics)

    def _include_phrases(self, include: bool) -> None:
        self.shared = self.app.hand.shared(phrases=include)

    def _save(self) -> None:
        self.app.back()
        save_somewhere(self.app, self.app.hand.name, SUFFIX, self.shared.save)
