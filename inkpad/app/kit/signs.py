"""Shows a character that the app's own font may lack, such as an emoji."""

import functools

import pygame
from PIL import Image

from inkpad.app.kit.box import Box
from inkpad.app.kit.ui import Ui

SYSTEM_FONTS = (
    *("dejavusans", "segoeui", "arialunicodems"),  # For other alphabets.
    *("notocoloremoji", "segoeuiemoji", "applecoloremoji", "symbola"),
    *("notosanscjksc", "microsoftyahei", "pingfangsc", "droidsansfallback"),
)
FONT_PIXELS = 96
NO_SUCH_CHARACTER = "\U0010ffff"


def show_sign(ui: Ui, box: Box, character: str) -> None:
    """On a tile that marks it as not handwritten. It is a question mark if none of the system's fonts has it."""
    ui.panel(box, ui.theme.paper, "#c2500a", 5)
    if picture := _picture(character):
        ui.picture(box.inset(3), ("sign", character), lambda _: picture)
    else:
        ui.text(box, "?", colour="#c2500a", align="centre", bold=True)


@functools.lru_cache(256)
def _picture(character: str) -> Image.Image | None:
    for path in filter(None, map(pygame.font.match_font, SYSTEM_FONTS)):
        font = pygame.font.Font(path, FONT_PIXELS)
        if character.isprintable() and font.metrics(character) not in ([None], font.metrics(NO_SUCH_CHARACTER)):
            drawn = font.render(character, True, "black")
            picture = Image.frombytes("RGBA", drawn.get_size(), pygame.image.tobytes(drawn, "RGBA"))
            return picture.crop(picture.getbbox())
    return None
