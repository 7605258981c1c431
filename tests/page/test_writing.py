import string
import unicodedata
from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from inkpad import Hand, Ink, Page, Sample, SettingError, Store, TextError
from inkpad.hand.enrolment import Learner
from inkpad.ink import geometry
from inkpad.runtime.models import current_models
from inkpad.seeding import word_keys
from inkpad.text.alphabet import CHARACTERS

DEMOS = Store().demo_names()
PROSE = "Jolly giggling pygmy yaks gaily jog by high hilly fjords, flipping fluffy kelp (Åland). "
LATIN = "".join(
    chr(code) for code in [*range(0xA1, 0x180), *range(0x218, 0x21C), *range(0x1EA0, 0x1EFA)] if code != 0xAD
)


def lines_of(text, page=None, hand="demo-mixed", **options):
    document = Hand.load(hand).write(text, page, **{"seed": 0} | options)
    return [line for sheet in document.sheets for line in sheet.lines]


def words_of(words, hand="demo-print", neatness=0.4):
    return Hand.load(hand).writer(neatness).write(words, word_keys(words, 0))


def test_the_same_seed_gives_the_same_ink_and_no_seed_differs():
    first, again, other, unseeded = (lines_of("with love", seed=seed)[0].ink.xy for seed in (7, 7, 8, None))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other) and not np.array_equal(first, unseeded)


@pytest.mark.parametrize("neatness", [0, 1])
def test_a_repeated_word_is_never_drawn_the_same(neatness):
    ends = [word.ink.xy[[0, -1]] / word.width for word in words_of(["so"] * 30, neatness=neatness)]
    assert min(np.abs(a - b).max() for a, b in combinations(ends, 2)) > 1e-4


def test_a_word_does_not_depend_on_its_neighbours():
    [alone], (_, among, _) = words_of(["héllo"], "demo-cursive"), words_of(["¿well", "héllo", "x²"], "demo-cursive")
    assert np.allclose(alone.ink.xy, among.ink.xy, atol=1e-3)


def test_neatness_evens_the_writing():
    rough, neat = (np.std([word.width for word in words_of(["minimum"] * 60, neatness=n)]) for n in (0, 1))
    assert neat < 0.7 * rough


@pytest.mark.parametrize("hand", DEMOS)
def test_what_is_written_reads_back_as_its_text_and_no_other(hand):
    [line], learner = lines_of("Warm wishes for 2031", hand=hand), Learner(current_models())
    assert learner.fit(Sample(line.text, line.ink)) > -1
    assert learner.fit(Sample("Cold regards to 5678", line.ink)) < -2


@pytest.mark.parametrize("hand", DEMOS)
def test_every_character_leaves_ink_of_a_sane_size(hand):
    characters = list(CHARACTERS + LATIN + "€♡\u2019“”\u2013—…")
    for character, word in zip(characters, words_of(characters, hand), strict=True):
        assert len(word.ink.ends) and np.abs(word.ink.xy).max() < 5, character


def test_an_accent_replaces_the_dot_and_stands_above():
    dotted, acute, diaeresis, dotless, e = words_of(["i", "í", "ï", "\u0131", "É"])
    assert [len(word.ink.ends) for word in (dotted, acute, diaeresis, dotless)] == [2, 2, 3, 1]
    *body, accent = e.ink.strokes
    assert accent[:, 1].max() < np.concatenate(body)[:, 1].min()


def test_text_as_word_processors_save_it():
    clean = lines_of("“Zoë\u2019s café” \u2013 yes…\nnext — line")
    messy = lines_of(
        "\ufeff" + unicodedata.normalize("NFD", "“Zoë\u2019s ca\u00adfé”\u00a0\u2013 yes… \r\nnext — line\r\n")
    )
    assert [line.ink.xy.tolist() for line in messy] == [line.ink.xy.tolist() for line in clean]


def test_tabs_indent_and_blank_lines_separate():
    first, second, third = lines_of("one\n\tone\n\none")
    assert second.words[0].left_mm > first.words[0].left_mm + 8
    assert third.baseline_mm - second.baseline_mm == pytest.approx(2 * (second.baseline_mm - first.baseline_mm))


def test_a_non_breaking_space_holds():
    assert all(line.text.startswith("Dr") for line in lines_of("Dr\u00a0Whitby " * 30, Page("a6")))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no text"),
        (" \n\u200b\t", "no text"),
        ("fine\nsnow ☃ 日", r"'☃' \(U\+2603 SNOWMAN\) on line 2, '日'"),
        ("a\x1b[0m", "U\\+001B on line 1"),
        ("a\x1fb", "U\\+001F"),
        ("a\udce9", "U\\+DCE9"),
        ("x" * 1_000_001, "limit"),
    ],
    ids=range(7),
)
def test_bad_text_is_named(text, message):
    with pytest.raises(TextError, match=message):
        lines_of(text)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.text(string.printable[:97] + " " * 12 + "éÅ—", min_size=1, max_size=300).filter(str.strip),
    st.sampled_from(["left", "centre", "right"]),
    st.floats(1.5, 6),
    st.sampled_from(DEMOS),
)
def test_all_the_text_is_set_within_the_margins(text, align, size_mm, hand):
    page = Page("a6", margin_mm=(5, 20, 15, 10), size_mm=size_mm, align=align)
    lines = lines_of(text, page, hand)
    assert "".join(word.text for line in lines for word in line.words) == "".join(text.split())
    xy = np.concatenate([line.ink.xy for line in lines])
    assert (xy.min(0) >= (10, 5)).all() and (xy.max(0) <= (105 - 20, 148 - 15)).all()


def test_a_very_long_word_wraps_over_pages():
    document = Hand.load().write("abcdefghij" * 150, Page("a6"))
    assert len(document.sheets) > 2
    assert "".join(line.text for sheet in document.sheets for line in sheet.lines) == "abcdefghij" * 150


@pytest.mark.parametrize(("align", "edge"), [("right", np.max), ("centre", lambda x: (x.min() + x.max()) / 2)])
def test_alignment(align, edge):
    edges = [edge(line.ink.xy[:, 0]) for line in lines_of("a\nmuch longer line", Page(align=align))]
    assert edges == pytest.approx([189 if align == "right" else 105] * 2, abs=0.5)


def test_size_is_the_height_of_small_letters():
    [line] = lines_of("ocean sourness", Page(size_mm=5), "demo-print")
    assert np.median([np.ptp(stroke[:, 1]) for stroke in line.ink.strokes]) == pytest.approx(5, rel=0.2)


@pytest.mark.parametrize("hand", ["demo-print", "demo-cursive"])
def test_lines_never_touch_even_when_squeezed(hand):
    page = Page("none", line_spacing=0.5)
    for above, below in pairwise(lines_of("\n".join([PROSE[:40], PROSE[40:]] * 3), page, hand, neatness=0)):
        a, b = (geometry.resample(ink.xy, ink.stroke_of_point, 0.3)[0] for ink in (above.ink, below.ink))
        assert np.linalg.norm(a[:, None] - b, axis=2).min() > page.pen_width_mm


def test_spacing_follows_the_writer(samples):
    [line] = samples("we like wide open spaces here")
    lefts = np.array([word.left_mm for word in lines_of(line.text, Page("none"), "demo-print")[0].words])
    moved = [s + [4 * np.searchsorted(lefts - 1.5, s[:, 0].mean()), 0] for s in line.ink.strokes]
    usual, wide = Hand.enroll("usual", line), Hand.enroll("wide", Sample(line.text, Ink.from_strokes(moved)))
    assert wide.hand.style.page.word_gap > usual.hand.style.page.word_gap + 0.4


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"paper": "b17"}, "unknown paper"),
        ({"paper": "1x1"}, "side of the paper"),
        ({"margin_mm": 120}, "no room"),
        ({"margin_mm": -1}, "margin"),
        ({"size_mm": float("nan")}, "writing size"),
        ({"colour": '"/><script>'}, "unknown colour"),
        ({"align": "up"}, "alignment"),
        ({"paper": "20x200", "size_mm": 30}, "wider than the line"),
        ({"paper": "400x20", "size_mm": 30}, "taller than the page"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(SettingError, match=message):
        lines_of("Why", Page(**settings))


@pytest.mark.parametrize(
    ("paper", "size"), [(" A5", (148, 210)), ("5 x 7 in", (127, 177.8)), ("10,5X15cm", (105, 150))]
)
def test_paper_as_people_type_it(paper, size):
    assert Page(paper).paper_mm == pytest.approx(size)
    assert Page(paper, landscape=True).paper_mm == pytest.approx(size[::-1])
