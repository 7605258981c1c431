import io
from itertools import pairwise

import numpy as np
import pytest
from fontTools.ttLib import TTFont
from PIL import Image, ImageDraw, ImageFont
from scipy import ndimage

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


def drawn(content, text):
    image = Image.new("L", (1400, 300))
    ImageDraw.Draw(image).text((60, 20), text, 255, ImageFont.truetype(io.BytesIO(content), 120))
    return np.asarray(image) > 60


def test_the_words_of_a_joined_hand_hold_together(cursive):
    for word in ("minimum", "whites", "birthday", "jackdaws", "sphinx", "quartz", "coffee", "verybig", "crème"):
        marks, _ = ndimage.label(drawn(cursive, word), np.ones((3, 3)))
        widest = max(across.stop - across.start for _, across in ndimage.find_objects(marks))
        assert widest > 0.85 * np.ptp(np.nonzero(marks)[1]) > 100, word


def test_a_missing_character_shows_and_rules_and_scripts_have_their_places(cursive):
    font = TTFont(io.BytesIO(cursive))
    own, post = font["OS/2"], font["post"]
    assert shaped(cursive, "☃") == [".notdef"] and drawn(cursive, "☃").sum() > 300
    assert own.sTypoDescender < post.underlinePosition < 0 < post.underlineThickness == own.yStrikeoutSize
    assert 0 < own.yStrikeoutPosition < own.sxHeight < own.sCapHeight
    assert 0 < own.ySubscriptYOffset < own.ySuperscriptYOffset < own.ySuperscriptYSize == own.ySubscriptXSize < 2048


def test_signatures_are_left_out_unless_asked_for(run, mine, tmp_path):
    mine.keep_phrase(Sample("Love, Gran", Ink.from_strokes([[(0, 0), (5, 3), (9, 0)]])))
    run("font")
    run("font", "--phrases", "-o", "signed.otf")
    assert [len(shaped((tmp_path / name).read_bytes(), "[[Love, Gran]]")) for name in ("mine.ttf", "signed.otf")] == [
        14,
        1,
    ]
    assert not any("phrase" in name for name in TTFont("mine.ttf").getGlyphOrder())
