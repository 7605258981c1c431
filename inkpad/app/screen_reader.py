"""Shows each frame's controls to screen readers and voice control, through AccessKit, and takes their commands."""

import sys
import zlib
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import accesskit
import pygame
from accesskit import Action, Node, Role

from inkpad.app.kit.box import Box
from inkpad.app.kit.ui import Target, takes_presses

WINDOW, NOTICE = 1, 2
MOST_SPOKEN = 4000  # Characters of a text, round its caret.


@dataclass(frozen=True)
class Scene:
    title: str
    notice: str
    targets: Sequence[Target]
    labels: Sequence[tuple[Box, str]]
    focus: Target | None
    pixels_per_point: float


class ScreenReader:
    """It costs nothing until an assistive program asks. On Windows, make it before the window is shown."""

    def __init__(self, window: pygame.Window, wake: Callable[[], None]) -> None:
        self._window, self._wake = window, wake
        self._scene = Scene(window.title, "", (), (), None, 1.0)
        self._adapter: Any
        self._requests: deque[tuple[Any, int]] = deque()
        if sys.platform != "linux" and not window.handle:  # There is no screen.
            self._adapter = None
        elif sys.platform == "win32":
            self._adapter = accesskit.windows.SubclassingAdapter(window.handle, self._tree, self._asked)
        elif sys.platform == "darwin":
            accesskit.macos.add_focus_forwarder_to_window_class("SDLWindow")
            self._adapter = accesskit.macos.SubclassingAdapter.for_window(window.handle, self._tree, self._asked)
        else:
            self._adapter = accesskit.unix.Adapter(self._tree, self._asked, lambda: None)

    def show(self, scene: Scene) -> None:
        self._scene = scene
        if self._adapter and (events := self._adapter.update_if_active(self._tree)):
            events.raise_events()
        if sys.platform == "linux":
            (left, top), (width, height) = self._window.position, self._window.size
            bounds = accesskit.Rect(left, top, left + width, top + height)
            self._adapter.set_root_window_bounds(bounds, bounds)
            self._adapter.update_window_focus_state(self._window.focused)

    def requests(self) -> Iterator[tuple[Target, bool]]:
        """Each target that was asked for, and whether to press it or only move the focus there."""
        while self._requests:
            action, asked = self._requests.popleft()
            for target in self._scene.targets:
                if _id_of(self._scene, target) == asked and action in (Action.CLICK, Action.FOCUS):
                    yield target, action == Action.CLICK

    def _asked(self, request: Any) -> None:
        """It may be called on any thread."""
        self._requests.append((request.action, request.target))
        self._wake()

    def _tree(self) -> Any:
        scene, nodes = self._scene, {}
        controls = [target for target in scene.targets if takes_presses(target)]
        for box, text in scene.labels:
            if all(text != target.name for target in controls):
                nodes[_id(f"label {box.x} {box.y}")] = _label(text, _bounds(box, scene))
        children = [*nodes, *(_id_of(scene, target) for target in controls), NOTICE]
        for target in controls:
            nodes |= _control(target, scene)
        nodes[NOTICE], nodes[WINDOW] = _label(scene.notice), Node(Role.WINDOW)
        nodes[NOTICE].set_live(accesskit.Live.POLITE)
        nodes[WINDOW].set_label(scene.title)
        nodes[WINDOW].set_children(list(dict.fromkeys(children)))
        update = accesskit.TreeUpdate(_id_of(scene, scene.focus) if scene.focus in controls and scene.focus else WINDOW)
        update.tree = accesskit.Tree(WINDOW)
        update.nodes.extend(nodes.items())
        return update


def _label(text: str, bounds: Any = None) -> Any:
    node = Node(Role.LABEL)
    node.set_value(text)
    if bounds:
        node.set_bounds(bounds)
    return node


def _control(target: Target, scene: Scene) -> dict[int, Any]:
    own, buffer = _id_of(scene, target), target.typing
    node = Node(Role.BUTTON if not buffer else Role.MULTILINE_TEXT_INPUT if buffer.lines else Role.TEXT_INPUT)
    node.set_label(target.name.removeprefix("key ").removeprefix("word ") if target.on_keyboard else target.name)
    node.set_bounds(bounds := _bounds(target.box, scene))
    node.add_action(Action.CLICK)
    node.add_action(Action.FOCUS)
    if target.on is not None:
        node.set_toggled(accesskit.Toggled.TRUE if target.on else accesskit.Toggled.FALSE)
    if not buffer:
        return {own: node}
    start = max(0, buffer.caret - MOST_SPOKEN // 2)
    text, run = buffer.text[start : start + MOST_SPOKEN], Node(Role.TEXT_RUN)
    text = "•" * len(text) if target.secret else text
    run.set_value(text)
    run.set_bounds(bounds)
    run.set_character_lengths([len(character.encode()) for character in text])
    ends = (accesskit.TextPosition(own + 1, max(0, min(at - start, len(text)))) for at in (buffer.anchor, buffer.caret))
    node.set_text_selection(accesskit.TextSelection(*ends))
    node.set_children([own + 1])
    return {own: node, own + 1: run}


def _id_of(scene: Scene, target: Target) -> int:
    """A command meant for a control that has since changed must not press its successor."""
    return _id(f"{scene.title} {target.key} {target.name}")


def _id(name: str) -> int:
    return (zlib.crc32(name.encode()) + 1) * 4


def _bounds(box: Box, scene: Scene) -> Any:
    return accesskit.Rect(*(side * scene.pixels_per_point for side in (box.x, box.y, box.right, box.bottom)))
