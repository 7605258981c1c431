"""Make the pictures of docs/blending.md and docs/teaching.md from the demo hands.

python scripts/make_likeness_pictures.py
"""

from pathlib import Path

import font_roboto
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from inkpad import Hand, Page, Store
from inkpad.glyphs.codec import upright
from inkpad.glyphs.warping import warp_onto
from inkpad.hand.blending import Blend
from inkpad.ink.ink import Array
from inkpad.runtime.models import current_models
from inkpad.style.character_matrix import estimate_matrix
from inkpad.style.mixing import Mixer
from inkpad.style.style import Style
from inkpad.synthesis.bending import bend_templates
from inkpad.text import alphabet

DOCS = Path(__file__).parents[1] / "docs"
X_HEIGHT, SMOOTHING, INK, LABEL = 44, 3, "#1c2a5e", "#666666"  # Pixels, before the picture is reduced.
SHARES = (0, 0.25, 0.5, 0.75, 1)


class Figure:
    """Lengths are in x-heights, with y down."""

    def __init__(self, width: float, height: float) -> None:
        self.image = Image.new("RGB", (round(width * X_HEIGHT), round(height * X_HEIGHT)), "white")
        self.pen, self.font = ImageDraw.Draw(self.image), ImageFont.truetype(font_roboto.font_files["Roboto"], X_HEIGHT)

    def label(self, x: float, y: float, text: str) -> None:
        self.pen.text((x * X_HEIGHT, y * X_HEIGHT), text, LABEL, self.font, "ls")

    def ink(self, x: float, y: float, strokes: list[Array]) -> None:
        for stroke in strokes:
            points = ((stroke + [x, y]) * X_HEIGHT).tolist()
            self.pen.line(points, INK, 6, "curve")
            for end in (points[0], points[-1]):
                self.pen.circle(end, 3, INK)

    def save(self, name: str) -> None:
        self.image.reduce(SMOOTHING).quantize(48).save(DOCS / name, optimize=True)


def written(hand: Hand, text: str) -> list[Array]:
    [line] = hand.write(text, Page("none"), seed=0).sheets[0].lines
    return [(stroke - [line.ink.xy[:, 0].min(), line.baseline_mm]) / Page.size_mm for stroke in line.ink.strokes]


def letter(style: Style, character: str, seed: int = 0) -> Array:
    """(1, POINTS, 2) an upright, unjoined letter of one stroke."""
    own, token = style.templates, alphabet.tokens(character)[0]
    rows = np.flatnonzero((own.token == token) & (own.pieces == 1))
    chosen = rows[[np.argmin(own.joins[rows].sum(1))]]
    noise = np.random.default_rng(seed).normal(size=(1, 12)).astype(np.float32)
    tokens = np.array([[alphabet.EDGE, token, alphabet.EDGE]])
    return bend_templates(style, chosen, tokens, noise, 0.0, current_models()).points


def slanted(drawing: Array, style: Style) -> list[Array]:
    return list(upright(drawing, -style.habits.slant) * [1, -1])


def draw_blends() -> None:
    figure, blend = Figure(72, 34), Blend([Hand.load("demo-round"), Hand.load("demo-cursive")])
    for x, by in ((7, "writer"), (40, "character")):
        figure.label(x, 1.5, f"By {by} vector")
        for row, share in enumerate(SHARES):
            figure.label(1, 5 + 3.6 * row, f"{share:.0%}")
            figure.ink(x, 5 + 3.6 * row, written(blend.preview([1 - share, share], by), "all our best wishes"))
    figure.label(7, 24, "Between characters")
    style = Hand.load("demo-print").style
    for number, pair in enumerate(("ad", "nh", "co", "ec")):
        first, last = (letter(style, character) for character in pair)
        last = warp_onto(first, last, np.ones(1, int))
        for step, share in enumerate(np.linspace(0, 1, 9)):
            x, y = 8 + 33 * (number % 2) + 2.6 * step, 27.5 + 4 * (number // 2)
            figure.ink(x, y, slanted(first + share * (last - first), style))
    figure.save("blending.png")


def draw_borrowing() -> None:
    """A turned "h", from the samples of random blends, for demo hands that never wrote it."""
    names, random = Store().demo_names(), np.random.default_rng(0)
    styles = [Hand.load(name).style for name in names]
    mixer = Mixer(styles, current_models())
    donors = [mixer.by_writer(shares) for shares in random.dirichlet(np.full(len(styles), 0.3), 100)]
    drawings = [[0, 1] - letter(donor, "h", seed) for seed, donor in enumerate(donors)]
    figure = Figure(60, 19)
    for column, (name, style) in enumerate(zip(names, styles, strict=True)):
        figure.label(11 + 7 * column, 1.5, name.removeprefix("demo-"))
        figure.ink(12.5 + 7 * column, 16.5, slanted([0, 1] - letter(style, "h"), style))
    figure.label(1, 16.5, "Its own h, turned")
    for row, count in enumerate((1, 10, 100)):
        figure.label(1, 4.5 + 4 * row, f"{count} sample{'s' * (count > 1)}")
        matrix = estimate_matrix(np.array([donor.writer for donor in donors[:count]]), drawings[:count])
        for column, style in enumerate(styles):
            figure.ink(12.5 + 7 * column, 4.5 + 4 * row, slanted(matrix.drawing_for(style.writer), style))
    figure.save("borrowing.png")


if __name__ == "__main__":
    draw_blends()
    draw_borrowing()
