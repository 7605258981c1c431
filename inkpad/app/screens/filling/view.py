"""A form's page on the screen, whole or close up, with the answers on it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from inkpad.app.kit.box import Box
from inkpad.app.kit.handwriting import Sprite, ink_sprite, put
from inkpad.app.kit.icons import surface_of
from inkpad.app.kit.ui import Action, Ui, bind
from inkpad.page.printed import Block
from inkpad.workflows.filling.blanks import Spot, around
from inkpad.workflows.filling.pages import render
from inkpad.workflows.filling.progress import Progress
from inkpad.workflows.filling.writing import extent

SCALES = (4.6, 8.0)  # Points a mm, of a close-up. At the least, 11-point print is as large as the app's small text.
UNKNOWN_LABEL_MM = (55.0, 10.0)  # To the left and above, shown where the question may be.
BORDER_MM, SLIDE_MM = 5.0, 20.0  # Round what matters; and the steps by which the view follows the pen.


@dataclass(frozen=True)
class View:
    """Where a part of a page lies on the screen."""

    part: Spot
    box: Box

    @property
    def scale(self) -> float:
        return self.box.width / self.part.width

    def box_of(self, spot: Spot) -> Box:
        x, y = (spot.left - self.part.left) * self.scale, (spot.top - self.part.top) * self.scale
        return Box(self.box.x + x, self.box.y + y, spot.width * self.scale, spot.height * self.scale)

    def point(self, x: float, y: float) -> tuple[float, float]:
        return self.part.left + (x - self.box.x) / self.scale, self.part.top + (y - self.box.y) / self.scale

    def mark(self, ui: Ui, spot: Spot, line: float = 3) -> None:
        if spot.page == self.part.page:
            with ui.clipped(self.box):
                ui.fill(self.box_of(spot).inset(-2 - line), "#3d6be0", 6, line)


def show_part(ui: Ui, area: Box, progress: Progress, part: Spot) -> View:
    form, view = progress.kept.form, View(part, area.fitting(part.width, part.height))
    leaf, per_mm = form.leaves[part.page], view.scale * ui.unit
    picture = ui.cached(
        (leaf, part, per_mm, id(form.content)), lambda: surface_of(render(form.content, leaf, per_mm, part))
    )
    with ui.clipped(view.box):
        ui.surface.blit(picture, ui.pixels(view.box))
        for spot in progress.replaced(part.page):
            button = spot.width < 2 * spot.height and spot.height < 2 * BORDER_MM  # It may be round.
            ui.fill(view.box_of(spot).inset(view.scale * (spot.height / 3.5 if button else 0.5)), "white")
        for block in progress.blocks(part.page):
            sprite = ui.cached((block.lines, block.place, per_mm), partial(_sprite, block, per_mm, progress))
            put(ui, sprite, view.box.x - part.left * view.scale, view.box.y - part.top * view.scale)
    ui.fill(view.box, ui.theme.edge, line=1)
    return view


def close_up(ui: Ui, area: Box, progress: Progress) -> View:
    """The present blank, with its question. It follows the pen where they do not both fit."""
    blank, ink = progress.blank, progress.written(progress.blank)[0]
    whole, first = progress.kept.form.leaves[blank.page].whole, blank.spots[0]
    spots = [spot for spot in blank.spots if spot.page == blank.page]
    left, top = first.left - UNKNOWN_LABEL_MM[0] / (2 if blank.kind == "tick" else 1), first.top - UNKNOWN_LABEL_MM[1]
    asked = blank.asked or Spot(blank.page, max(left, 2 * BORDER_MM), top, first.left + UNKNOWN_LABEL_MM[0], first.top)
    wanted = around([*spots, asked])
    scale = min(max(area.width / (wanted.width + 2 * BORDER_MM), SCALES[0]), SCALES[1])
    width, height = area.width / scale, area.height / scale
    pen = next((extent(block) for page, block in reversed(ink) if page == blank.page), None)
    x = _start((wanted.left, wanted.right), pen.right if pen else first.left + 2 * BORDER_MM, width)
    y = _start((wanted.top, wanted.bottom), pen.bottom - BORDER_MM if pen else first.top + BORDER_MM, height)
    view = show_part(ui, area, progress, window(whole, x, y, width, height))
    for spot in [around(spots)] if blank.kind == "lines" and first.left <= spots[-1].left + 3 else spots:
        view.mark(ui, spot)
    return view


def page_buttons(ui: Ui, side: Box, progress: Progress, page: int, show: Callable[[int], object]) -> None:
    """Cut from the top of `side`, where there is any use for them."""

    def turn() -> None:
        progress.turn(page)
        show(page)

    count, buttons = len(progress.kept.form.leaves), list[tuple[str, Action | None]]()
    if count > 1:
        buttons.append((f"Show page {(page + 1) % count + 1}", bind(show, (page + 1) % count)))
    if progress.can_turn(page):
        buttons.append(("Turn it", turn))
    if buttons:
        ui.buttons(side.cut_top(), *buttons)


def window(whole: Spot, left: float, top: float, width: float, height: float) -> Spot:
    """Moved, or cut down, to lie on the page."""
    width, height = min(width, whole.width), min(height, whole.height)
    left, top = max(0, min(left, whole.width - width)), max(0, min(top, whole.height - height))
    return Spot(whole.page, left, top, left + width, top + height)


def _start(wanted: tuple[float, float], pen: float, length: float) -> float:
    start = (
        min(wanted[0] - BORDER_MM / 2, (sum(wanted) - length) / 2) if wanted[1] - wanted[0] < length else wanted[0] - 2
    )
    step = min(SLIDE_MM, length / 3)
    return start + max(0, -((start + length - pen - BORDER_MM) // step)) * step


def _sprite(block: Block, per_mm: float, progress: Progress) -> Sprite:
    ink = block.lines[0].ink
    return ink_sprite(replace(ink, xy=block.place.apply(ink.xy)), block.page, per_mm, progress.hand.dynamics)
