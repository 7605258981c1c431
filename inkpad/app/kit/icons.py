"""Line icons, as strokes of x, y pairs on a grid of 24."""

import pygame
from PIL import Image, ImageDraw

FINE = 4  # Drawn this much larger, then reduced.
LINE = 2.2
ICONS = {
    "left": [[15, 5, 8, 12, 15, 19]],
    "right": [[9, 5, 16, 12, 9, 19]],
    "up": [[5, 15, 12, 8, 19, 15]],
    "down": [[5, 9, 12, 16, 19, 9]],
    "plus": [[5, 12, 19, 12], [12, 5, 12, 19]],
    "minus": [[5, 12, 19, 12]],
    "tick": [[4, 13, 10, 18, 20, 6]],
    "cross": [[6, 6, 18, 18], [18, 6, 6, 18]],
    "erase": [[8, 5, 22, 5, 22, 19, 8, 19, 2, 12, 8, 5], [12, 9, 18, 15], [18, 9, 12, 15]],
    "enter": [[20, 5, 20, 14, 4, 14], [9, 9, 4, 14, 9, 19]],
    "shift": [[12, 3, 21, 13, 16, 13, 16, 20, 8, 20, 8, 13, 3, 13, 12, 3]],
    "folder": [[3, 5, 9, 5, 11, 8, 21, 8, 21, 19, 3, 19, 3, 5]],
    "page": [[6, 3, 14, 3, 19, 8, 19, 21, 6, 21, 6, 3], [9, 12, 16, 12], [9, 16, 16, 16]],
    "pen": [[4, 20, 5, 15, 16, 4, 20, 8, 9, 19, 4, 20], [13, 7, 17, 11]],
    "card": [[3, 6, 21, 6, 21, 19, 3, 19, 3, 6], [3, 7, 12, 14, 21, 7]],
    "heart": [[12, 21, 4, 12, 3, 8, 5, 5, 8, 4, 12, 8, 16, 4, 19, 5, 21, 8, 20, 12, 12, 21]],
    "print": [
        [7, 8, 7, 3, 17, 3, 17, 8],
        [7, 17, 3, 17, 3, 8, 21, 8, 21, 17, 17, 17],
        [7, 13, 17, 13, 17, 21, 7, 21, 7, 13],
    ],
}


def icon_picture(name: str, side: int, colour: str) -> pygame.Surface:
    mask, scale = Image.new("L", (side * FINE, side * FINE)), side * FINE / 24
    draw, radius = ImageDraw.Draw(mask), LINE * scale / 2
    for stroke in ICONS[name]:
        points = [(x * scale, y * scale) for x, y in zip(stroke[::2], stroke[1::2], strict=True)]
        draw.line(points, 255, round(2 * radius))
        for x, y in points:
            draw.ellipse((x - radius, y - radius, x + radius, y + radius), 255)
    return tinted(mask.reduce(FINE), colour)


def tinted(mask: Image.Image, colour: str) -> pygame.Surface:
    picture = Image.new("RGBA", mask.size, colour)
    picture.putalpha(mask)
    return surface_of(picture)


def surface_of(picture: Image.Image) -> pygame.Surface:
    # In the screen's own byte order, which blends several times faster.
    return pygame.image.frombytes(picture.convert("RGBA").tobytes("raw", "BGRA"), picture.size, "BGRA")
