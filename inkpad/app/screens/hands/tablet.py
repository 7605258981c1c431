"""What the pen is doing, and what to do if it is not found."""

import pygame

from inkpad.app.kit.box import Box
from inkpad.app.kit.theme import GAP, MARGIN, SMALL
from inkpad.app.kit.ui import Ui
from inkpad.app.shell import Screen
from inkpad.tablet.stream import PenStream

AS_POINTER = "You can still write with whatever moves the pointer: the pen, a finger or the mouse."


def pen_status(stream: PenStream) -> str:
    return f"Using {stream.surface.name}." if stream.surface else f"{stream.problem} {AS_POINTER}".strip()


class TabletScreen(Screen):
    title = "Tablet"

    def build(self, ui: Ui, area: Box) -> None:
        stream, area = self.app.pen.stream, area.middle(1000, 460)
        ui.label(area.cut_top(area.height * 0.25), pen_status(stream))
        if stream.surface:
            size = f"{stream.surface.width_mm:.0f} by {stream.surface.height_mm:.0f} mm"
            ui.label(area.cut_top(), f"Its writing area is {size}.", quiet=True)
        elif stream.remedy:
            ui.button(area.cut_bottom().cut_left(300), "Copy this for a helper", self._copy)
            ui.panel(area)
            ui.text(area.inset(MARGIN, GAP), stream.remedy, SMALL)

    def _copy(self) -> None:
        pygame.scrap.put_text(self.app.pen.stream.remedy)
        self.app.say("Copied.")
