"""Opens the kiosk."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

from inkpad.app.start import open_window
from inkpad.workflows.kiosk.config import load_config
from inkpad.workflows.kiosk.kiosk import Kiosk

if TYPE_CHECKING:
    from inkpad.app.kiosk.window import KioskApp


def open_kiosk(config: Path, *, windowed: bool = False, **pen: Any) -> "KioskApp":
    kiosk = Kiosk(load_config(config))
    if sys.platform != "win32":  # A crash must not write the visitor's ink to disk.
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    window = open_window(kiosk.settings.title, full_screen=not windowed)
    window.grab_keyboard = window.grab_mouse = not windowed
    from inkpad.app.kiosk.window import KioskApp

    return KioskApp(window, kiosk, **pen)
