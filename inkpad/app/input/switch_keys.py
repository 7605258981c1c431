"""Which keys and buttons are switches, and telling a switch's key from the same key in text that a program sends."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import pygame

USUAL = {"key space": 0, "key return": 1, "key enter": 1}
LOOK_AHEAD_S = 0.06  # A key with more text this soon after it was part of that text.
RUN_ON_S = 0.5  # So is one that comes this soon after text.
MACHINE_S = 0.04  # No hand repeats a key this fast, so it is not a tremor to be ignored.
_MODIFIERS = pygame.KMOD_CTRL | pygame.KMOD_ALT | pygame.KMOD_GUI
_NEVER_TRIED = ("escape", "tab", "left", "right", "up", "down", "caps lock", "print screen", "")


def name_of(event: pygame.Event) -> str:
    """Such as "key f7", "mouse 6" or "joystick 2"."""
    if event.type == pygame.KEYDOWN:
        return f"key {pygame.key.name(event.key, use_compat=False).lower().replace('keypad enter', 'enter')}"
    return f"{'joystick' if event.type == pygame.JOYBUTTONDOWN else 'mouse'} {event.button}"


def may_be_switch(event: pygame.Event) -> bool:
    """Whether, pressed where it does nothing else, it is worth offering as one."""
    return not event.mod & _MODIFIERS and "".join(name_of(event).split()[1:2]) not in _NEVER_TRIED


def number_of(name: str, chosen: Sequence[str], switches: int) -> int | None:
    """0 for the first switch and 1 for the second. The usual keys stand in for any that was not chosen."""
    if name in chosen:
        return chosen.index(name)
    kind, _, button = name.partition(" ")
    usual = int(button) % 2 if kind == "joystick" else USUAL.get(name)
    return usual if usual is not None and (usual >= len(chosen) and (switches != 1 or not chosen)) else None


@dataclass
class HeldKey:
    name: str
    at: float
    text: str = ""


class KeyedText:
    """Holds a switch's key back for a moment, in case it opens some text."""

    def __init__(self) -> None:
        self.held: HeldKey | None = None
        self._typed_at, self._in_word = -math.inf, False

    def typed(self, text: str, now: float) -> None:
        self._typed_at, self._in_word = now, not text[-1:].isspace()

    def pressed(self) -> None:
        self._typed_at, self._in_word = -math.inf, False

    def carries_on(self, name: str, typing: bool, now: float) -> bool:
        """Some programs send a letter at a time, so a space that ends a word is text however late it comes."""
        return now - self._typed_at < RUN_ON_S or (typing and self._in_word and name == "key space")

    def is_machine(self, now: float) -> bool:
        return now - self._typed_at < MACHINE_S

    def due(self, now: float) -> HeldKey | None:
        if not (self.held and now >= self.held.at + LOOK_AHEAD_S):
            return None
        held, self.held = self.held, None
        return held
