import io
from itertools import pairwise

import numpy as np
import pytest
from fontTools.ttLib import TTFont
from PIL import Image, ImageDraw, ImageFont

from inkpad import Hand, Ink, Sample, save_font

harfbuzz = pytest.importorskip("uharfbuzz")


@pytest.fixture(scope="module")
def cursive(tmp_path_factory):
    save_font(
        Hand.load("demo-cursive"), path := tmp_path_factory.mktemp("font") / "a.ttf", family="Gran's händ", seed=1
    )
    return path.read_bytes()


def shaped(content, text, **features):
    font, buffer = harfbuzz.Font(harfbuzz.Face(content)), harfbuzz.Buffer()
    buffer.add_str(text)
    buffer.guess_segment_properties()
    harfbuzz.shape(font, buffer, features)
    return [font.glyph_to_string(info.codepoint) for info in buffer.glyph_infos]


def test_neighbours_never_share_a_drawing(cursive):
    names = shaped(cursive, "eeeeeeee")
    assert all(one != other for one, other in pairwise(names)) and len(set(names)) >= 4
    assert len({name for name in shaped(cursive, "the cat and the dog and the hen") if name[0] == "t"}) >= 3
    assert set(shaped(cursive, "eeee", calt=False)) == {"e"}


def test_it_covers_the_hands_characters_and_carries_the_terms(cursive):
    assert ".notdef" not in shaped(cursive, "Łódź, Việt, ș, 5€ “ok” \u2013 ♡ {~}")
    names = TTFont(io.BytesIO(cursive))["name"]
    assert "non-commercial" in names.getDebugName(13) and names.getDebugName(1) == "Gran's händ"


def test_freetype_draws_a_joined_hand_joined(cursive):
    image = Image.new("L", (900, 200))
    ImageDraw.Draw(image).text((20, 0), "minimum", 255, ImageFont.truetype(io.BytesIO(cursive), 120))
    inked = np.flatnonzero(np.asarray(image).max(0) > 60)
    assert len(inked) > 200 and (np.diff(inked) > 1).sum() <= 2


def test_signatures_are_left_out_unless_asked_for(run, mine, tmp_path):
    mine.keep_phrase(Sample("Love, Gran", Ink.from_strokes([[(0, 0), (5, 3), (9, 0)]])))
    run("font")
    run("font", "--phrases", "-o", "signed.otf")
    assert [len(shaped((tmp_path / name).read_bytes(), "[[Love, Gran]]")) for name in ("mine.ttf", "signed.otf")] == [
        14,
        1,
    ]
    assert not any("phrase" in name for name in TTFont("mine.ttf").getGlyphOrder())
