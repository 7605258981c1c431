"""The app's icon, and its entry in a Linux desktop's menu."""

import io
import re
import sys
from pathlib import Path

import platformdirs
import pygame

from inkpad.app.kit import icons
from inkpad.app.kit.theme import CALM
from inkpad.errors import SettingError
from inkpad.storage import files

ENTRY = """[Desktop Entry]
Type=Application
Name=inkpad
Comment=Write cards and letters in your own handwriting
Exec={python} -m inkpad app %f
Icon={icon}
Terminal=false
Categories=Office;
StartupWMClass=inkpad
"""


def icon_picture(side: int) -> pygame.Surface:
    picture = pygame.Surface((side, side), pygame.SRCALPHA)
    pygame.draw.aacircle(picture, CALM.accent, (side / 2, side / 2), side / 2 - 1)
    pen = icons.icon_picture("pen", round(side * 0.6), CALM.on_accent)
    picture.blit(pen, pen.get_rect(center=picture.get_rect().center))
    return picture


def install_launcher() -> Path:
    if sys.platform in ("win32", "darwin"):
        program = Path(sys.executable).with_name("inkpad-app.exe" if sys.platform == "win32" else "inkpad-app")
        raise SettingError(f"launchers are made only on Linux; here, make a shortcut to {program}")
    icon = files.private_folder(files.home()) / "icon.png"
    entry = files.private_folder(platformdirs.user_data_path("applications")) / "inkpad.desktop"
    pygame.image.save(icon_picture(256), png := io.BytesIO(), "png")
    # The specification quotes an argument as a shell does, and then escapes the whole value once more.
    python = '"' + re.sub(r'["`$\\]', r"\\\g<0>", sys.executable).replace("%", "%%") + '"'
    text = ENTRY.format(python=python.replace("\\", "\\\\"), icon=str(icon.absolute()).replace("\\", "\\\\"))
    files.save_files([(icon, png.getvalue()), (entry, text.encode())], overwrite=True)
    return entry
