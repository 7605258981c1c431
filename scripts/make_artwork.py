"""Draw the backgrounds of the templates that come with inkpad.

python scripts/make_artwork.py
"""

import math
import random
from collections.abc import Callable

from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

from inkpad.page.templates import BUILT_IN

GREENS = ("#7f9f86", "#9db8a0", "#5f8371", "#b5c9ad")
PARTY = ("#e58b7b", "#f2c469", "#7fb2c4", "#a9c79d", "#c9a0c9")
GOLD, BERRY = "#d9b25f", "#d98c86"


def leaf(canvas: Canvas, x: float, y: float, degrees: float, length: float, colour: str) -> None:
    canvas.saveState()
    canvas.translate(x, y)
    canvas.rotate(degrees)
    canvas.scale(length, length)
    path = canvas.beginPath()
    path.moveTo(0, 0)
    path.curveTo(0.25, 0.3, 0.7, 0.22, 1, 0.04)
    path.curveTo(0.7, -0.2, 0.3, -0.22, 0, 0)
    canvas.setFillColor(colour, 0.88)
    canvas.drawPath(path, stroke=0, fill=1)
    canvas.restoreState()


def sprigs(canvas: Canvas, chance: random.Random) -> None:
    """Two boughs, which curve up from the bottom to make an open wreath."""
    across, down = 55, 36
    canvas.setLineWidth(0.35)
    canvas.setStrokeColor(GREENS[2])
    canvas.arc(77 - across, 56 - down, 77 + across, 56 + down, 122, 296)
    for side in (1, -1):
        for step in range(30):
            angle = math.radians(-87 + step * 5)
            x, y = 77 + side * across * math.cos(angle), 56 + down * math.sin(angle)
            heading = math.degrees(math.atan2(down * math.cos(angle), -side * across * math.sin(angle)))
            lean = (step < 29) * (-1) ** step * chance.uniform(28, 46)
            leaf(canvas, x, y, heading + lean, chance.uniform(10, 13.5) - step / 8, chance.choice(GREENS))
            if step % 4 == 1:
                out = math.radians(heading - lean * 1.9)
                canvas.setFillColor(chance.choice((BERRY, GOLD)), 1)
                for _ in range(3):
                    spot = (
                        x + 4.5 * math.cos(out) + chance.gauss(0, 1.1),
                        y + 4.5 * math.sin(out) + chance.gauss(0, 1.1),
                    )
                    canvas.circle(*spot, chance.uniform(0.6, 0.95), stroke=0, fill=1)


def balloons(canvas: Canvas, chance: random.Random) -> None:
    for _ in range(46):
        canvas.setFillColor(chance.choice(PARTY), 0.8)
        canvas.circle(chance.uniform(11, 94), chance.uniform(72, 137), chance.uniform(0.35, 0.9), stroke=0, fill=1)
    spots = ((33, 110), (52, 121), (72, 112), (43, 101), (62, 100))
    canvas.setLineWidth(0.2)
    canvas.setStrokeColor("#9a9a9a")
    for x, y in spots:
        canvas.bezier(x, y - 12, x, y - 22, 52.5, 80, 52.5 + (52.5 - x) / 9, 68)
    for (x, y), colour in zip(spots, PARTY, strict=True):
        path = canvas.beginPath()
        path.moveTo(x, y - 11.5)
        path.curveTo(x - 14, y - 5, x - 11, y + 11, x, y + 11)
        path.curveTo(x + 11, y + 11, x + 14, y - 5, x, y - 11.5)
        path.lineTo(x + 1.1, y - 13)
        path.lineTo(x - 1.1, y - 13)
        canvas.setFillColor(colour, 0.9)
        canvas.drawPath(path, stroke=0, fill=1)
        leaf(canvas, x - 6, y + 2.5, 55, 6, "#ffffff")


def stars(canvas: Canvas, chance: random.Random) -> None:
    """A band down the left, with a ring where the hole is punched."""
    canvas.setFillColor("#b8504b")
    canvas.rect(0, 0, 20, 51, stroke=0, fill=1)
    canvas.setFillColor("#ffffff")
    canvas.circle(10.5, 25.5, 2.6, stroke=0, fill=1)
    canvas.setFillColor("#f3dca2")
    for x, y in ((6, 6), (15, 11), (7, 16), (15.5, 34), (6.5, 37), (13, 44)):
        path, size, tilt = canvas.beginPath(), chance.uniform(1.5, 2.5), chance.random()
        for tip in range(10):
            reach, angle = size * (0.45 if tip % 2 else 1), tilt + tip * math.pi / 5
            (path.lineTo if tip else path.moveTo)(x + reach * math.cos(angle), y + reach * math.sin(angle))
        canvas.drawPath(path, stroke=0, fill=1)


def save(draw: Callable[[Canvas, random.Random], None], width: float, height: float) -> None:
    canvas = Canvas(str(BUILT_IN / f"{draw.__name__}.pdf"), (width * mm, height * mm), invariant=1)
    canvas.scale(mm, mm)
    draw(canvas, random.Random(4))
    canvas.save()


if __name__ == "__main__":
    save(sprigs, 154, 111)
    save(balloons, 105, 148.5)
    save(stars, 88, 51)
