"""What surrounds every screen: header, notice, keyboard, and the marks of focus, scanning and dwell."""

import math
import time
from functools import partial

import pygame

from inkpad.app.input.controls import Controls
from inkpad.app.kit.box import Box
from inkpad.app.kit.keyboard import Keyboard, Manner
from inkpad.app.kit.theme import BODY, GAP, LARGE, MARGIN, RADIUS, RAIL, SMALL
from inkpad.app.kit.ui import PADDING, Target, Ui
from inkpad.app.screens.ease import EaseScreen
from inkpad.app.shell import App, Task

RING = 4
JOB_SHOWN_AFTER_S = 0.25  # A quick job should not flash a panel.


def draw(app: App, ui: Ui, controls: Controls, keyboard: Keyboard) -> None:
    screen, area = app.screen, Box(0, 0, *ui.size).inset(MARGIN, MARGIN - 6)
    rail = area.cut_right(RAIL) if app.preferences.dwell_s else None
    header = area.cut_top() if screen.has_header else None
    if screen.typing and (app.preferences.needs_keyboard or not app.personal):
        keyboard.taught, scanning = app.hand.style.taught if app.personal else "", bool(app.switches)
        manner = Manner(scanning, scanning and app.preferences.likely_letters and bool(keyboard.predictor), bool(rail))
        keyboard.draw(ui, area, screen.typing, manner, screen.enter, screen.keys)
    if app.notice:  # After the keyboard, whose keys must not move under a resting pointer.
        text = ui.worded(app.notice.text)
        strip = area.cut_top(min(96, 16 + 28 * math.ceil(ui.text_width(text) / (area.width - 80) + 1e-3)))
        ui.panel(strip, ui.theme.bad if app.notice.bad else ui.theme.good)
        ui.text(strip.inset(PADDING, 4), text)
    ui.scope = type(screen).__name__
    screen.build(ui, area)
    if header:
        _header(app, ui, header)
    if rail:
        _rail(app, ui, rail)
    # The screen's own things come first for Tab; scanning finds the keyboard by itself.
    ui.targets.sort(key=lambda target: target.on_keyboard)
    if ui.composing and ui.caret:
        box = Box(ui.caret.x, ui.caret.bottom + 4, ui.text_width(ui.composing) + 2 * PADDING, 44)
        ui.panel(box, ui.theme.tint)
        ui.text(box, ui.composing, align="centre")
    if app.job:
        _job(ui, Box(0, 0, *ui.size), app.job)
        ui.targets, ui.writing = [], None
    else:
        _marks(app, ui, controls)


def _header(app: App, ui: Ui, box: Box) -> None:
    screen, ui.scope = app.screen, "header"
    if len(app.screens) > 1:
        ui.button(box.cut_left(124, 2 * GAP), "Back", screen.leave, icon="left")
    ease = None if isinstance(screen, EaseScreen) else ("Ease of use", lambda: app.show(EaseScreen(app)))
    if tools := screen.tools():
        ui.buttons(box, *tools, primary=-1)
        return
    if ease:
        ui.button(box.cut_right(160), *ease)
    ui.text(box, ui.worded(screen.title), LARGE, bold=True)


def _rail(app: App, ui: Ui, box: Box) -> None:
    """For a gaze: a pause, and somewhere to look that does nothing."""
    ui.scope, paused = "rail", app.paused
    toggle = partial(setattr, app, "paused", not paused)
    if paused:
        ui.targets = []
    ui.button(box.cut_top(RAIL, 2 * GAP), "Go on" if paused else "Pause", toggle, "primary" if paused else "plain")
    ui.fill(box, ui.theme.edge, RADIUS, ui.theme.edge_width)
    ui.label(
        box.inset(6), "Paused. Look where you like." if paused else "Rest your eyes here", SMALL, "centre", quiet=True
    )


def _job(ui: Ui, window: Box, job: Task) -> None:
    if (wait_s := job.started + JOB_SHOWN_AFTER_S - time.monotonic()) > 0:
        return ui.again_in(wait_s)
    ui.surface.fill((200, 200, 200), special_flags=pygame.BLEND_RGB_MULT)
    ui.panel(box := window.middle(520, 150))
    box = box.inset(MARGIN)
    if job.share is not None:
        ui.meter(box.cut_bottom(24), job.share)
    ui.label(box, job.label, BODY + 2, "centre")


def _marks(app: App, ui: Ui, controls: Controls) -> None:
    now = time.monotonic()
    if app.switches:
        controls.scanner.see(ui.targets, app.screen.typing)
        _ring(ui, controls.scanner.lit)
        if app.switches == 1:
            ui.again_in(controls.scanner.due_at(app.preferences.scan_s) - now)
    if controls.shows_focus and (focused := controls.focus.among(ui.targets)):
        _ring(ui, [focused])
    if controls.keyed.held:
        ui.again_in()
    pointer, dwell = controls.pointer, controls.pointer.dwell
    if pointer.place and app.pen.in_use and not pointer.writing:
        centre = (pointer.place[0] * ui.unit, pointer.place[1] * ui.unit)
        pygame.draw.aacircle(ui.surface, ui.theme.paper, centre, 8 * ui.unit)
        pygame.draw.aacircle(ui.surface, ui.theme.focus, centre, 6 * ui.unit)
    if dwell.target:  # Round its edge: a mark that followed the pointer would lead the eyes away.
        box, share = dwell.target.box, min(dwell.share, 1)
        ui.fill(box, ui.theme.focus, RADIUS, 2)
        ui.fill(box.inset(RADIUS, 5).cut_bottom(7).middle(max(7, share * (box.width - 2 * RADIUS))), ui.theme.focus, 3)
    if dwell.moving:
        ui.again_in(1 / 30)


def _ring(ui: Ui, targets: list[Target]) -> None:
    if targets:
        left, top = min(target.box.x for target in targets), min(target.box.y for target in targets)
        right, bottom = max(target.box.right for target in targets), max(target.box.bottom for target in targets)
        ui.fill(Box(left, top, right - left, bottom - top).inset(-RING - 2), ui.theme.focus, RADIUS + RING + 2, RING)
