"""Opens the kiosk."""

import sys
from pathlib import Path
from typing import Any

from inkpad.app.kiosk.attract import AttractScreen
from inkpad.app.kiosk.window import KioskApp
from inkpad.app.start import open_window
from inkpad.workflows.kiosk.config import load_config
from inkpad.workflows.kiosk.kiosk import Kiosk


def open_kiosk(config: Path, *, windowed: bool = False, **pen: Any) -> KioskApp:
    kiosk = Kiosk(load_config(config))
    if sys.platform != "win32":  # A crash must not write the visitor's ink to disk.
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    window = open_window(kiosk.settings.title, full_screen=not windowed)
    window.grab_keyboard = window.grab_mouse = not windowed
    return KioskApp(window, kiosk, AttractScreen, **pen)
