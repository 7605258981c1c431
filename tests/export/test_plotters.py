import re
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pygame
import pypdfium2
import pytest
from PIL import Image

from inkpad import Hand, Page, Plotter, SettingError
from inkpad.app.kit.handwriting import ink_sprite
from inkpad.ink.ink import COLOUR
from inkpad.page.pens import colour_code


def moves(path):
    return np.array(re.findall(r"X(\S+\.\d+) Y(\S+)", Path(path).read_text()), float)


@pytest.mark.parametrize(
    ("options", "scale", "shift"),
    [
        ("", (1, -1), (0, 40)),
        ("--flip y", (1, 1), (0, 0)),
        ("--flip x", (-1, -1), (60, 40)),
        ("--origin top-left", (1, -1), (0, 0)),
        ("--origin centre --flip xy", (-1, 1), (30, -20)),
        ("--offset 10 -2.5", (1, -1), (10, 37.5)),
    ],
)
def test_origin_and_flip(run, options, scale, shift):
    run("write", "Hi", "--page", "60x40", "--seed", 1, "-o", "a.gcode", *options.split())
    [line] = (hand := Hand.load()).write("Hi", hand.page(paper="60x40"), seed=1).sheets[0].lines
    assert np.allclose(moves("a.gcode"), line.ink.xy * scale + shift, atol=0.001)


def test_start_and_end_code_are_sent_as_given_and_the_text_never(run):
    codes = "--start-code", "G28", "--start-code", "M220 S50 (50%)", "--end-code", "M84"
    run("write", "M112 (!)", "-o", "a.gcode", *codes)
    code = Path("a.gcode").read_text()
    assert code.startswith("G28\nM220 S50 (50%)\nG21\nG90\nG0 Z3\n") and code.endswith("G0 Z3\nM84\nM2\n")
    assert "M112" not in code and "!" not in code


@pytest.mark.parametrize("wrong", [{"origin": "middle"}, {"flip": "z"}, {"offset": (np.nan, 0)}, {"start": "Ω"}])
def test_a_wrong_setting_is_refused(wrong):
    with pytest.raises(SettingError):
        Plotter(**wrong)


@pytest.fixture
def two_inks():
    """Blue on the left of each line, and red on the right."""
    document = Hand.load("demo-print").write("mum mum\nmum mum", Page("60x40", colour="blue"), seed=1)
    [sheet], lines = document.sheets, []
    for line in sheet.lines:
        right = line.ink.xy[line.ink.ends - 1, 0][line.ink.stroke_of_point] > line.words[1].left_mm - 1
        lines.append(replace(line, ink=replace(line.ink, channels={COLOUR: right * colour_code((255, 0, 0))})))
    return replace(document, sheets=(replace(sheet, lines=tuple(lines)),))


def test_a_second_ink_shows_in_pixels_outlines_and_the_window(two_inks):
    sprite, _ = ink_sprite(two_inks.sheets[0].lines[0].ink, two_inks.page, 10)
    shown = Image.frombytes("RGBA", sprite.size, pygame.image.tobytes(sprite, "RGBA"))
    for image in (
        Image.open(two_inks.save("a.png")[0]),
        pypdfium2.PdfDocument(two_inks.pdf())[0].render(4).to_pil(),
        Image.alpha_composite(Image.new("RGBA", shown.size, "white"), shown),
    ):
        redness = np.asarray(image.convert("RGB"), int) @ [1, 0, -1]
        assert np.nonzero(redness < -150)[1].max() < np.nonzero(redness > 150)[1].min()


def test_a_plotter_changes_pen_once(two_inks):
    first, second = two_inks.save("a.gcode")[0].read_text().split("G0 Z3\n(change to pen 2: ff0000)\nM0\n")
    assert first.count("G1 Z0") + second.count("G1 Z0") == sum(len(own.ink.ends) for own in two_inks.sheets[0].lines)
    layers = ElementTree.parse(two_inks.save("a.svg")[0]).findall("{*}g")
    assert [(layer.get("stroke"), len(layer)) for layer in layers] == [("#0000ff", 2), ("#ff0000", 2)]
