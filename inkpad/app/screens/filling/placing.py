"""Adding a place to write, with no dragging: by a click, or by choosing a square and then a square of that."""

from collections.abc import Callable
from functools import partial

from inkpad.app.kit.box import Box
from inkpad.app.kit.theme import BODY, CONTROL, LARGE, MARGIN
from inkpad.app.kit.ui import Ui, bind
from inkpad.app.screens.filling.view import page_buttons, show_part, window
from inkpad.app.shell import App, Screen
from inkpad.workflows.filling.blanks import Blank, Spot
from inkpad.workflows.filling.forms import marks_on
from inkpad.workflows.filling.progress import Progress

ACROSS, DOWN = 3, 4  # Squares.
FINE_MM = 30.0  # Once a square is no wider, arrows do the rest.
STEP_MM, TICK_MM, SCALE = (3.0, 1.5), 4.5, 5.5  # An arrow's step across and down; a tick's side; and points a mm.
ARROWS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
SIDE = 300


class PlaceScreen(Screen):
    title = "Add a place"
    point: tuple[float, float] | None = None  # Where the writing will start, once that is chosen.

    def __init__(self, app: App, progress: Progress, go_to: Callable[[int], object]) -> None:
        super().__init__(app)
        self.progress, self.go_to, self.by_squares = progress, go_to, app.preferences.needs_keyboard
        self._open(progress.blank.page if progress.blanks else 0)

    def build(self, ui: Ui, area: Box) -> None:
        side = area.cut_right(SIDE, MARGIN)
        if self.point:
            return self._adjust(ui, area, side, *self.point)
        part = self.parts[-1]
        view = show_part(ui, area, self.progress, part)
        if self.by_squares:
            for index, cell in enumerate(view.box.grid(ACROSS, DOWN, 0)):
                square = Spot(part.page, *view.point(cell.x, cell.y), *view.point(cell.right, cell.bottom))
                target = ui.target(cell, f"Square {index + 1}", bind(self._narrow, square))
                ui.fill(cell, "#3d6be0", line=3 if target.key == ui.pointed else 1)
        else:
            ui.pointer_area(view.box, "Page", lambda x, y, _: self._settle(*view.point(x, y)))
        words = "Choose the square where" if self.by_squares else "Click where"
        ui.label(side.cut_top(2 * CONTROL), f"{words} the writing should start.", LARGE)
        if len(self.parts) == 1:
            page_buttons(ui, side, self.progress, part.page, self._open)
        if not self.by_squares:
            ui.button(side.cut_top(), "Choose by squares", partial(setattr, self, "by_squares", True))

    def leave(self) -> None:
        """One step back."""
        if self.point:
            self.point = None
        elif len(self.parts) > 1:
            self.parts.pop()
        else:
            return self.app.back()
        self.app.start_over()

    def _open(self, page: int) -> None:
        self.parts = [self.progress.kept.form.leaves[page].whole]
        self.point = None

    def _narrow(self, square: Spot) -> None:
        if square.width <= FINE_MM:
            return self._settle(square.left + square.width / 4, square.bottom - square.height / 3)
        self.parts.append(square)
        self.app.start_over()

    def _settle(self, x: float, y: float) -> None:
        form = self.progress.kept.form
        self.marks = marks_on(form.content, form.leaves[self.parts[0].page])
        self.point = self.centre = self.marks.clear_of_print(x, y)
        self.app.start_over()

    def _adjust(self, ui: Ui, area: Box, side: Box, x: float, y: float) -> None:
        whole, width, height = self.parts[0], area.width / SCALE, area.height / SCALE
        if abs(x - self.centre[0]) > width / 4 or abs(y - self.centre[1]) > height / 3:
            self.centre = x, y
        part = window(whole, self.centre[0] - width * 0.4, self.centre[1] - height / 2, width, height)
        line = self.marks.line_at(x, y)
        view = show_part(ui, area, self.progress, part)
        view.mark(ui, line)
        view.mark(ui, tick := Spot(whole.page, x, y - TICK_MM, x + TICK_MM, y), 1)
        write, ticks = side.cut_top(CONTROL + 16).columns(1, 1)
        ui.button(write, "Write here", bind(self._add, Blank("", "lines", (line,))), "primary")
        ui.button(ticks, "Tick here", bind(self._add, Blank("", "tick", (tick,))))
        ui.label(side.cut_top(32, 4), "Or move it first:", BODY, quiet=True)
        for cell, (name, way) in zip(side.cut_top(min(side.height, 190)).grid(2, 2), ARROWS.items(), strict=True):
            ui.button(cell, "", partial(self._move, x, y, *way), icon=name, name=f"Move {name}", repeats=True)

    def _move(self, x: float, y: float, across: int, down: int) -> None:
        whole = self.parts[0]
        x, y = x + across * STEP_MM[0], y + down * STEP_MM[1]
        self.point = max(0, min(x, whole.right - TICK_MM)), max(TICK_MM, min(y, whole.bottom))

    def _add(self, blank: Blank) -> None:
        self.go_to(self.progress.add(blank))
