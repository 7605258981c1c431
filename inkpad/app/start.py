"""Opens the window."""

import ctypes.util
import os
from pathlib import Path
from typing import Any

import pygame

from inkpad.app.kit.theme import WINDOW
from inkpad.app.launcher import icon_picture
from inkpad.app.preferences import load_preferences
from inkpad.app.screens.home import HomeScreen
from inkpad.app.screens.opening import open_file
from inkpad.app.screens.recovering import offer_rescue
from inkpad.app.window import Window
from inkpad.errors import NoWindowError
from inkpad.hand.store import Store
from inkpad.storage.files import clear_leftovers

SDL_SETTINGS = {
    "SDL_WINDOWS_DPI_AWARENESS": "permonitorv2",
    "SDL_TOUCH_MOUSE_EVENTS": "0",  # Fingers are read one by one, so that a palm can be told apart.
    "SDL_MOUSE_FOCUS_CLICKTHROUGH": "1",
    "SDL_VIDEO_ALLOW_SCREENSAVER": "1",
    "SDL_VIDEO_X11_WMCLASS": "inkpad",
    "SDL_FRAMEBUFFER_ACCELERATION": "0",  # Everything is drawn in memory; loading OpenGL only slows the start.
}
DESKTOP_SHARE = 0.8
SMALLEST_WINDOW = (800, 450)


def open_window(title: str = "inkpad", *, full_screen: bool = False) -> pygame.Window:
    if os.environ.get("WAYLAND_DISPLAY") or not os.environ.get("DISPLAY"):  # Only X11 is sure to have a plain buffer.
        os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "1")
    for name, value in SDL_SETTINGS.items():
        os.environ.setdefault(name, value)
    try:
        pygame.display.init()
        if pygame.display.get_driver() in ("offscreen", "dummy") and "SDL_VIDEODRIVER" not in os.environ:
            raise pygame.error("there is no screen")
        if pygame.display.get_driver() == "wayland" and not ctypes.util.find_library("wayland-egl"):
            raise pygame.error("Wayland needs libwayland-egl1, which is not installed")  # SDL would crash.
        pygame.font.init()
        pygame.joystick.init()
        room = min(side / least for side, least in zip(pygame.display.get_desktop_sizes()[0], WINDOW, strict=True))
        scale = max(min(1, room), DESKTOP_SHARE * room)
        size = round(WINDOW[0] * scale), round(WINDOW[1] * scale)
        window = pygame.Window(
            title, size, hidden=True, resizable=True, allow_high_dpi=True, fullscreen_desktop=full_screen
        )
    except pygame.error as error:
        raise NoWindowError(f"cannot open a window ({error})") from error
    window.minimum_size = SMALLEST_WINDOW
    window.set_icon(icon_picture(64))
    pygame.key.start_text_input()
    return window


def open_app(path: Path | None = None, **pen: Any) -> Window:
    clear_leftovers()
    faults: list[str] = []
    app = Window(open_window(), Store(), load_preferences(faults.append), **pen)
    app.open_file = lambda path: open_file(app, path)
    app.learn_from = lambda path: open_file(app, path, handwriting=True)
    app.offer_rescue = lambda error, path: offer_rescue(app, error, path)
    app.show(HomeScreen(app))
    for fault in faults:
        app.warn(fault)
    if path:
        app.act(lambda: open_file(app, path))
    return app


def start() -> None:
    """The entry point that opens no console on Windows."""
    open_app().run()
