"""Turns the window's events into presses and typing, by whichever means the person uses."""

import math
import time
from collections.abc import Hashable

import pygame

from inkpad.app.input import editing_keys, switch_keys
from inkpad.app.input.focus import Focus
from inkpad.app.input.pointer import Pointer
from inkpad.app.input.scanning import Scanner
from inkpad.app.input.touch import Touches
from inkpad.app.kit.ui import Action, Target, Ui
from inkpad.app.shell import App
from inkpad.tablet.resampling import Resampler
from inkpad.tablet.samples import PenSample

ARROWS = {pygame.K_LEFT: (-1, 0), pygame.K_RIGHT: (1, 0), pygame.K_UP: (0, -1), pygame.K_DOWN: (0, 1)}
ENTER = (pygame.K_RETURN, pygame.K_KP_ENTER)
POINTER_IDLE_S = 5.0  # Many switches send clicks. One from a mouse that has lain still this long is a switch.
SCREEN_POINTS_PER_MM = 5.5  # Gives a mouse's or finger's ink a usual size.
PALM = "Please lift your palm from the screen, and use one finger or the pen."
_MOUSE = (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP)
_FINGERS = (pygame.FINGERDOWN, pygame.FINGERMOTION, pygame.FINGERUP)


class Controls:
    def __init__(self, app: App, ui: Ui) -> None:
        self.app, self.ui = app, ui
        self.focus, self.scanner, self.pointer = Focus(), Scanner(), Pointer(ui, self._click)
        self.shows_focus = False  # Only while the keyboard is what moves it.
        self.keyed = switch_keys.KeyedText()
        self._touches, self._resampler = Touches(), Resampler()
        self._pressed_at: dict[Hashable, float] = {}
        self._keys_down: set[int] = set()
        self._drops_text = self._mouse_down = False
        self._mouse_used_at = -math.inf
        self._joysticks: dict[int, pygame.joystick.JoystickType] = {}

    def new_screen(self) -> None:
        self.focus, self.ui.composing = Focus(), ""
        self.scanner.restart(time.monotonic())
        self.pointer.cancel()

    def handle(self, event: pygame.Event, now: float, points_per_window_unit: float) -> None:
        if event.type == pygame.KEYDOWN:
            self._key(event, now)
        elif event.type == pygame.KEYUP:
            self._keys_down.discard(event.key)
            self._drops_text = False
        elif event.type == pygame.TEXTINPUT:
            self.ui.composing = ""
            if (held := self.keyed.held) and self._drops_text:
                held.text += event.text
            elif not self._drops_text:
                self._type(event.text, now)
        elif event.type == pygame.TEXTEDITING:
            self.ui.composing, self._drops_text = event.text, False
        elif event.type in _MOUSE:
            self._mouse(event, now, points_per_window_unit)
        elif event.type in _FINGERS:
            self._finger(event, now)
        elif event.type == pygame.MOUSEWHEEL:
            self.app.screen.scroll(-event.precise_y)
        elif event.type == pygame.JOYDEVICEADDED:
            self._joysticks[event.device_index] = pygame.joystick.Joystick(event.device_index)
        elif event.type == pygame.JOYBUTTONDOWN:
            self._button(switch_keys.name_of(event), now)
        elif event.type == pygame.WINDOWLEAVE and not self._mouse_down:
            self.pointer.place = None

    def tick(self, now: float) -> None:
        """Move what moves with time."""
        if held := self.keyed.due(now):
            self._button(held.name, now)
        if self.app.switches == 1 and not self.keyed.held and now >= self.scanner.due_at(self.app.preferences.scan_s):
            self.scanner.advance(now)
        self.pointer.rest(self.app.preferences.dwell_s, now)

    def attended(self) -> Target | None:
        """What a screen reader should be on."""
        if self.app.switches and len(lit := self.scanner.lit):
            return lit[0]
        typing = (own for own in self.ui.targets if own.typing and own.typing is self.app.screen.typing)
        return self.focus.among(self.ui.targets) or next(typing, None)

    def command(self, target: Target, presses: bool) -> None:
        """From a screen reader or voice control."""
        self.focus.key, self.shows_focus = "" if target.on_keyboard else target.key, True
        if presses or target.typing:
            self.app.act(target.press)

    def _repeated(self, what: Hashable, now: float) -> bool:
        if now - self._pressed_at.get(what, -math.inf) < self.app.preferences.repeat_s:
            return True
        self._pressed_at = {what: now}
        return False

    def _click(self, target: Target, action: Action) -> None:
        self.shows_focus = self.app.trying_switch = False
        self.keyed.pressed()
        if not self._repeated(target.key, time.monotonic()):
            self.focus.key = target.key if target.typing else ""
            self.app.act(action)

    def _number_of(self, name: str) -> int | None:
        return switch_keys.number_of(name, self.app.switch_keys, self.app.switches)

    def _button(self, name: str, now: float) -> None:
        self.keyed.pressed()
        if learn := self.app.screen.learns_switch:
            self.app.act(lambda: learn(name))
        elif not self.app.switches:
            self.app.tried_switch = name if self._number_of(name) is None else ""
            self._switch(0, now)
        elif (number := self._number_of(name)) is not None:
            self._switch(number, now)

    def _switch(self, number: int, now: float) -> None:
        """Of two switches, the first moves on and the second chooses."""
        if self._repeated(("switch", number), now):
            return
        if not self.app.switches:
            self.app.screen.unclaimed_switch()
        elif self.app.switches == 2 and number == 0:
            self.scanner.advance(now)
        elif target := self.scanner.choose(now):
            self.app.act(target.press)

    def _is_switch(self, event: pygame.Event, typing: bool, in_use: bool, now: float) -> bool:
        name = switch_keys.name_of(event)
        if self.app.screen.learns_switch:
            return event.key != pygame.K_ESCAPE
        if self.keyed.carries_on(name, typing, now) and _makes_text(event.key):
            return False
        if self.app.switches:
            return self._number_of(name) is not None
        return not in_use and switch_keys.may_be_switch(event)

    def _key(self, event: pygame.Event, now: float) -> None:
        key, held, screen = event.key, event.key in self._keys_down, self.app.screen
        self._keys_down.add(key)
        focused = self.focus.among(self.ui.targets)
        typing = focused.typing if focused else screen.typing
        # A key's text follows it as an event of its own.
        self._drops_text = True
        if self._is_switch(event, bool(typing), bool(focused or typing), now):
            return None if held else self._hold(event, now)
        presses = key == pygame.K_ESCAPE or (
            key in (pygame.K_SPACE, *ENTER) and not (typing and (typing.lines or key == pygame.K_SPACE))
        )
        if held and (presses or self.app.preferences.repeat_s):
            return
        if self._repeated(key, now) and not self.keyed.is_machine(now):
            return
        self._drops_text, self.app.trying_switch = presses, False
        if self.ui.composing:
            return
        if key == pygame.K_ESCAPE:
            self.app.act(screen.leave)
        elif key == pygame.K_TAB or (key in ARROWS and not typing):
            self._move_focus(key, bool(event.mod & pygame.KMOD_SHIFT))
        elif key in ENTER and typing:
            self._type("", now)
            self.app.act(screen.enter)
        elif presses and focused:
            self.app.act(focused.press)
        elif not screen.shortcut(key, event.mod) and typing:
            self.app.act(lambda: editing_keys.edit(typing, key, event.mod, self.app.personal))

    def _move_focus(self, key: int, backwards: bool) -> None:
        targets, screen = self.ui.targets, self.app.screen
        if not self.focus.key and screen.typing:
            self.focus.key = next((target.key for target in targets if target.typing is screen.typing), "")
        if key == pygame.K_TAB:
            self.focus.step(targets, -1 if backwards else 1)
        else:
            self.focus.towards(targets, *ARROWS[key])
        self.shows_focus = True
        if (focused := self.focus.among(targets)) and focused.typing:
            screen.type_in(focused.typing)

    def _hold(self, event: pygame.Event, now: float) -> None:
        name, held = switch_keys.name_of(event), self.keyed.held
        if not _makes_text(event.key):
            self._button(name, now)
        elif held and held.name != name:  # Two different keys at once are text.
            self._type("\n" * (event.key in ENTER), now)
            self._drops_text = False
        elif not held:
            self.keyed.held = switch_keys.HeldKey(name, now, "\n" * (event.key in ENTER))

    def _type(self, text: str, now: float) -> None:
        text, self.keyed.held = (self.keyed.held.text if self.keyed.held else "") + text, None
        self.keyed.typed(text or "\n", now)
        if text and (typing := self.app.screen.typing):
            self.focus.key = ""
            self.app.act(lambda: typing.insert(text))

    def _mouse(self, event: pygame.Event, now: float, points_per_window_unit: float) -> None:
        x, y = (side * points_per_window_unit for side in event.pos)
        if event.type == pygame.MOUSEMOTION:
            self.app.pen.sighted(x, y)
            if self.pointer.place:  # The first only says where the pointer lay when the window opened.
                self._mouse_used_at = now
        elif event.button > pygame.BUTTON_RIGHT:
            is_switch = event.type == pygame.MOUSEBUTTONDOWN and event.button >= pygame.BUTTON_X1
            return self._button(switch_keys.name_of(event), now) if is_switch else None
        elif event.type == pygame.MOUSEBUTTONDOWN and self._clicks_as_switch(event.button, now):
            return self._switch(event.button != pygame.BUTTON_LEFT, now)
        elif event.button == pygame.BUTTON_LEFT:
            self._mouse_down = event.type == pygame.MOUSEBUTTONDOWN
            self._mouse_used_at = now if self._mouse_down else self._mouse_used_at
        self._point(x, y, self._mouse_down, now)

    def _clicks_as_switch(self, button: int, now: float) -> bool:
        if self.app.pen.in_use:
            return False
        if self.app.switches:
            return button != pygame.BUTTON_LEFT or now - self._mouse_used_at > POINTER_IDLE_S
        return self._mouse_used_at == -math.inf and not (self.pointer.target or self.ui.writing)

    def _finger(self, event: pygame.Event, now: float) -> None:
        touches, finger, (width, height) = self._touches, event.finger_id, self.ui.size
        place = (event.x * width, event.y * height)
        if event.type == pygame.FINGERDOWN:
            touches.land(finger, place, now)
            if touches.leader == finger:
                self.pointer.lift()
            if touches.palm and not self.pointer.writing:  # A notice would move the paper under the finger.
                self.app.warn(PALM)
        touches.move(finger, place)
        lifts = event.type == pygame.FINGERUP
        if touches.leader == finger and not self.app.pen.in_use:
            if lifts and touches.unmeant(finger, now, self.pointer.writing):
                self.pointer.cancel()
            self._point(*place, not lifts, now)
            if lifts:
                self.pointer.lift()
        if lifts:
            touches.lift(finger)

    def _point(self, x: float, y: float, down: bool, now: float) -> None:
        if self.app.pen.in_use:
            return
        sample = PenSample(now * 1000, x, y, down)
        resampled = self._resampler.feed(sample)
        for point in resampled if self.pointer.writing else [sample]:
            self.pointer.feed(point, SCREEN_POINTS_PER_MM)


def _makes_text(key: int) -> bool:
    """Other keys have codes beyond Unicode's, or below a space's."""
    return key in ENTER or (pygame.K_SPACE <= key < 0x110000 and key != pygame.K_DELETE)
