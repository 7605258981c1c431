"""What surrounds every screen: header, notice, keyboard, and the marks of focus, scanning and dwell."""

import math
import time

import pygame

from inkpad.app.input.controls import Controls
from inkpad.app.kit.box import Box
from inkpad.app.kit.keyboard import Keyboard
from inkpad.app.kit.theme import BODY, GAP, LARGE, MARGIN, RADIUS
from inkpad.app.kit.ui import PADDING, Target, Ui
from inkpad.app.screens.ease import EaseScreen
from inkpad.app.shell import App, Task

RING = 4
JOB_SHOWN_AFTER_S = 0.25  # A quick job should not flash a panel.
DWELL_RADIUS = 22


def draw(app: App, ui: Ui, controls: Controls, keyboard: Keyboard) -> None:
    screen, area = app.screen, Box(0, 0, *ui.size).inset(MARGIN, MARGIN - 6)
    header = area.cut_top() if screen.has_header else None
    if screen.typing and (app.preferences.needs_keyboard or not app.personal):
        keyboard.taught = app.hand.style.taught if app.personal else ""
        keyboard.draw(ui, area, screen.typing, bool(app.switches), screen.enter, screen.keys)
    if app.notice:  # After the keyboard, whose keys must not move under a resting pointer.
        text = ui.worded(app.notice.text)
        strip = area.cut_top(min(96, 16 + 28 * math.ceil(ui.text_width(text) / (area.width - 80) + 1e-3)))
        ui.panel(strip, ui.theme.bad if app.notice.bad else ui.theme.good)
        ui.text(strip.inset(PADDING, 4), text)
    ui.scope = type(screen).__name__
    screen.build(ui, area)
    if header:
        _header(app, ui, header)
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
        controls.scanner.see(ui.targets)
        _ring(ui, controls.scanner.lit)
        if app.switches == 1:
            ui.again_in(controls.scanner.due_at(app.preferences.scan_s) - now)
    if controls.shows_focus and (focused := controls.focus.among(ui.targets)):
        _ring(ui, [focused])
    if not (place := controls.pointer.place):
        return
    centre = (place[0] * ui.unit, place[1] * ui.unit)
    if app.pen.in_use and not controls.pointer.writing:
        pygame.draw.aacircle(ui.surface, ui.theme.paper, centre, 8 * ui.unit)
        pygame.draw.aacircle(ui.surface, ui.theme.focus, centre, 6 * ui.unit)
    if share := controls.pointer.dwelt(app.preferences.dwell_s, now):
        pygame.draw.aacircle(ui.surface, ui.theme.focus, centre, DWELL_RADIUS * ui.unit, max(1, round(2 * ui.unit)))
        pygame.draw.aacircle(ui.surface, ui.theme.focus, centre, DWELL_RADIUS * ui.unit * min(share, 1))
        ui.again_in(1 / 30)


def _ring(ui: Ui, targets: list[Target]) -> None:
    if targets:
        left, top = min(target.box.x for target in targets), min(target.box.y for target in targets)
        right, bottom = max(target.box.right for target in targets), max(target.box.bottom for target in targets)
        ui.fill(Box(left, top, right - left, bottom - top).inset(-RING - 2), ui.theme.focus, RADIUS + RING + 2, RING)
