"""A hand learns how its writer sets a page, and sets its own that way."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from PIL import Image

from inkpad import Hand, Ink, Page, Sample, Scribe, Store, emphasise, load_template
from inkpad.hand.record import Record
from inkpad.ink.ink import Guides
from inkpad.page.habits import USUAL_PAGE, PageHabits

PROSE = (
    "We went down to the harbour early, and watched the little boats come in on the tide. The men were "
    "mending nets on the wall, and a dog ran round them all morning. Later we had tea in the garden under "
    "the old pear tree, and talked until it was too dark to see our cups or find the way back to the house. "
)


def hand_with(habits):
    demo = Hand.load("demo-print")
    return Hand("made", Record(style=replace(demo.style, page=habits)), Store(), demo.models)


def page_by(hand, text=PROSE, neatness=0, seed=0, **settings):
    return hand.write(text, hand.page(**settings), neatness=neatness, seed=seed).sheets[0].lines


def learned(lines, name="mine", **details):
    return Hand.enroll(name, *(Sample(line.text, Ink(line.ink.xy, line.ink.ends), **details) for line in lines)).hand


def slopes(lines):
    return np.array([np.polyfit(*line.ink.xy.T, 1)[0] for line in lines[:-1]])


@pytest.mark.parametrize(
    "habits",
    [
        PageHabits(size_mm=3.4, pitch=3.3, slope=-0.04, word_gap=0.8, margin_creep=0.6, bow=0.9),
        PageHabits(size_mm=2.0, pitch=6.0, slope=0.03, word_gap=3.0, margin_wander=1.2, gap_spread=0.35, bow=-0.9),
    ],
)
def test_pen_ink_gives_back_the_habits_that_it_was_written_with(habits):
    hand = learned(page_by(hand_with(habits), PROSE * 2))
    found = Hand.load("mine").style.page
    assert found == hand.style.page
    for name in ("size_mm", "pitch", "word_gap"):
        assert getattr(found, name) == pytest.approx(getattr(habits, name), rel=0.12), name
    assert found.slope == pytest.approx(habits.slope, abs=0.005)
    assert found.bow == pytest.approx(habits.bow, abs=0.45)
    assert (found.margin_creep > 0.15) == bool(habits.margin_creep)
    assert (found.margin_wander > 0.5) == bool(habits.margin_wander)
    assert (found.gap_spread > 0.22) == bool(habits.gap_spread)


@pytest.mark.parametrize(("dpi", "size_mm", "slope"), [((200, 200), 3.5, -0.04), (None, 2.8, 0)])
def test_a_scan_gives_its_size_and_slope_and_a_photo_only_its_proportions(dpi, size_mm, slope):
    writer, text = hand_with(PageHabits(size_mm=3.5, pitch=5, slope=-0.04)), PROSE[:150]
    writer.write(text, writer.page(paper="200x130"), neatness=0, seed=0).save("made.png", dpi=200)
    Image.fromarray(np.asarray(Image.open("made.png").convert("RGB"))).save("page.png", **{"dpi": dpi} if dpi else {})
    found = Hand.enroll("mine", "page.png", text=text).hand.style.page
    assert (found.size_mm, found.pitch) == pytest.approx((size_mm, 5), rel=0.15)
    assert found.slope == pytest.approx(slope, abs=0.01)


def test_ink_written_to_guide_lines_shows_only_its_gaps():
    lines = page_by(hand_with(PageHabits(size_mm=3.5, pitch=6, slope=0.03, word_gap=2.6)))
    found = learned(lines, guides=Guides(0, 3.5)).style.page
    assert (found.size_mm, found.pitch, found.slope) == (Page.size_mm, 0, 0) and found.word_gap > 2.2


def test_lines_from_separate_boxes_show_no_pitch(samples):
    apart = [samples(text)[0] for text in ("we went down to the harbour", "and watched the little boats")]
    assert Hand.enroll("mine", *apart).hand.style.page.pitch == 0


def test_options_and_templates_override_the_hand_and_small_paper_limits_it():
    hand = hand_with(PageHabits(size_mm=4, pitch=5, slope=-0.04))
    assert [hand.page(**own).size_mm for own in ({}, {"size_mm": 2}, {"paper": "a6"})] == [4, 2, 2.8]
    assert np.diff([line.baseline_mm for line in page_by(hand, line_spacing=1.5)]) == pytest.approx(30)
    assert np.abs(slopes(page_by(hand, rule_mm=10))).max() < 0.01
    letter = Scribe(hand).fill(load_template("letter"), "Hello", 0)
    card = Scribe(hand).fill(load_template("birthday"), {"front": "Hello"}, 0)
    assert (letter.blocks["message"][0].page.size_mm, card.blocks["front"][0].page.size_mm) == (4, 6.5)


def test_neatness_straightens_the_page():
    hand = hand_with(replace(USUAL_PAGE, slope=-0.04, margin_wander=1))
    rough, neat = (page_by(hand, PROSE * 2, neatness) for neatness in (0, 1))
    assert slopes(rough).mean() == pytest.approx(-0.04, abs=0.012) and abs(slopes(neat).mean()) < 0.013
    assert np.std([line.words[0].left_mm for line in neat]) < 0.5 * np.std([line.words[0].left_mm for line in rough])


def test_a_line_takes_after_the_one_above():
    strays = slopes(page_by(hand_with(PageHabits(slope_spread=0.02)), PROSE * 10, paper="210x2000"))
    assert np.corrcoef(strays[:-1], strays[1:])[0, 1] > 0.3


def test_a_line_end_is_squeezed_left_short_or_run_on():
    def written(**habit):
        lines = page_by(hand_with(PageHabits(**habit)), PROSE * 6, paper="210x2000")[:-1]
        return np.array([line.ink.xy[:, 0].max() for line in lines]), [word for line in lines for word in line.words]

    (plain, words), (squeezed, narrowed) = written(), written(squeeze=0.25)
    shares = [(b.right_mm - b.left_mm) / (a.right_mm - a.left_mm) for a, b in zip(words, narrowed, strict=False)]
    assert max(*plain, *squeezed) < 189 and 0.74 < min(shares) < 0.95 and np.median(shares) == pytest.approx(1)
    assert written(short=8)[0].mean() < plain.mean() - 4
    assert 190 < written(run_on=8)[0].max() < 198


@pytest.mark.parametrize("slope", [-0.1, 0.1])
@pytest.mark.parametrize("paper", ["a4", "90x60"])
def test_the_wildest_hand_keeps_within_margins_that_were_set(slope, paper):
    wild = replace(
        USUAL_PAGE, slope=slope, slope_spread=0.025, bow=10 * slope, bow_spread=0.4, pitch=3, pitch_spread=0.3
    )
    hand = hand_with(replace(wild, margin_creep=10 * slope, margin_wander=2, run_on=9, word_tilt=slope, growth=slope))
    page = hand.page(paper=paper, margin_mm=5)
    sheets = hand.write(emphasise(PROSE * 5, underline=True), page, neatness=0, seed=1).sheets
    xy = np.concatenate([line.ink.xy for sheet in sheets for line in sheet.lines])
    assert (xy.min(0) >= 5).all() and (xy.max(0) <= np.subtract(page.paper_mm, 5)).all()
    assert all(a.right_mm < b.left_mm for line in sheets[0].lines for a, b in pairwise(line.words))
