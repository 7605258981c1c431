from dataclasses import replace
from itertools import pairwise

import cv2
import numpy as np
import pypdfium2
import pytest

from fake_paper import NOTE, save, written
from inkpad import Hand, Ink, Page, Sample
from inkpad.ink.ink import Clipping
from inkpad.render.measuring import measure
from inkpad.render.overlaps import with_overlaps
from inkpad.render.raster import draw
from inkpad.render.tracks import pen_track
from inkpad.workflows.editor.editor import Editor

PER_MM, FINE = 12, 4


def hand_from(width=lambda step: 0.4, cover=lambda step: 0.6, colour=(0, 0, 0), speckle=0.0):
    """From a picture whose line has a width in mm and a cover for each unit step, drawn by other code than inkpad's."""
    strokes = [stroke * PER_MM * FINE for line in written() for stroke in line.ink.strokes]
    fine = np.zeros((np.concatenate(strokes).max(0)[::-1] + 150).astype(int), np.uint8)
    for start, stop in (pair for stroke in strokes for pair in pairwise(stroke)):
        step = (stop - start) / (np.hypot(*(stop - start)) + 1e-9)
        tips = (np.rint(own).astype(int).tolist() for own in (start, stop))
        cv2.line(fine, *tips, round(255 * cover(step)), round(width(step) * PER_MM * FINE))
    covered = cv2.resize(fine, None, fx=1 / FINE, fy=1 / FINE, interpolation=cv2.INTER_AREA) / 255
    covered *= 1 + speckle * np.random.default_rng(0).normal(size=covered.shape)
    rgb = (255 - covered[..., None] * np.subtract(255, colour)).clip(0, 255).astype(np.uint8)
    return Hand.enroll("gran", save(rgb, dpi=(PER_MM * 25.4,) * 2), text=NOTE).hand


def pixels(hand, **settings):
    document = hand.write("Many happy returns", hand.page(paper="none", **settings), seed=1)
    return np.asarray(draw(document.printed[0], PER_MM * 25.4, document.dynamics).convert("RGB"), float)


def core(rgb):
    """The colour of the middle of the line."""
    darkness = 255 - rgb.mean(2)
    return np.median(rgb[cv2.erode(np.uint8(darkness > 40), np.ones((3, 3))) > 0], axis=0)


def line_along(hand, step):
    track = pen_track(Ink.from_strokes([[(0, 0), 9 * np.array(step)]]), hand.page(), hand.dynamics)
    return 2 * np.median(track.radius), np.median(track.density)


def test_colour_darkness_and_width_are_matched_and_a_chosen_ink_is_strong():
    hand = hand_from(colour=(20, 30, 160))
    assert core(pixels(hand)) == pytest.approx((114, 120, 198), abs=16)
    assert hand.page().pen_mm == pytest.approx(0.4, rel=0.15) and hand.dynamics.pen.grain < 0.25
    assert core(pixels(hand, colour="black")).max() < 70
    assert hand.page(size_mm=1).pen_mm < 0.25 and hand.page(size_mm=20).pen_mm > 1


def test_faded_ink_is_written_darker():
    assert 110 < core(pixels(hand_from(cover=lambda step: 0.2))).mean() < 155


def test_pencil_keeps_its_grain():
    assert hand_from(cover=lambda step: 0.45, speckle=0.3).dynamics.pen.grain > 0.45


def test_a_nib_keeps_its_thick_and_thin_in_strokes_that_it_never_made():
    hand = hand_from(width=lambda step: 0.2 + 0.35 * step[1] ** 2)
    assert line_along(hand, (0, 1))[0] > 1.6 * line_along(hand, (1, 0))[0]


def test_dark_downstrokes_show_in_a_pdf_and_go_with_a_shared_hand():
    hand_from(cover=lambda step: 0.4 + 0.45 * step[1] ** 2).export("gran.hand")
    hand = Hand.import_file("gran.hand", "copy")
    assert line_along(hand, (0, 1))[1] > 1.4 * line_along(hand, (1, 0))[1]
    seen = np.asarray(
        pypdfium2.PdfDocument(hand.write("the kind flowers", hand.page(paper="none"), seed=1).pdf())[0]
        .render(12)
        .to_pil()
        .convert("L")
    )
    inside = seen[cv2.erode(np.uint8(seen < 230), np.ones((5, 5))) > 0]
    assert np.ptp(np.percentile(inside, [10, 90])) > 60


def test_each_letter_keeps_the_pressure_that_it_was_written_with(samples):
    def pressed(sample):
        return replace(
            sample, ink=replace(sample.ink, channels={"F": np.where(sample.ink.xy[:, 0] < middle, 900.0, 300.0)})
        )

    [line] = samples("common cocoa with steel hills")
    middle = line.ink.xy[:, 0].min() + 0.46 * np.ptp(line.ink.xy[:, 0])
    hand = Hand.enroll("mine", pressed(line)).hand
    inks = (hand.write(word, Page("none"), neatness=0, seed=1).sheets[0].lines[0].ink for word in ("coma", "lies"))
    heavy, light = (pen_track(ink, Page(), hand.dynamics) for ink in inks)
    assert heavy.radius.mean() > 1.15 * light.radius.mean() and heavy.density.mean() > light.density.mean() + 0.15


def test_outlines_darken_only_where_the_pen_crossed_or_went_back():
    strokes = [[(0, 5), (20, 5)], [(5, 0), (5, 10)], [(30, 0), (30, 10), (30, 5)]]
    track = pen_track(Ink.from_strokes(strokes), Page(), None)
    pooled = with_overlaps(replace(track, density=np.full(len(track.xy), 0.5)))
    (x, y), darker = pooled.xy.T, pooled.density > 0.52
    crossing, retrace = np.hypot(x - 5, y - 5) < 0.4, (x == 30) & (y > 4.6)
    assert darker[crossing].any() and darker[retrace].mean() > 0.8 and not darker[~crossing & ~retrace].any()


@pytest.mark.parametrize("png", [b"", b"\x89PNG\r\n\x1a\n cut short"])
def test_a_clipping_that_shows_nothing_leaves_the_usual_pen(samples, png):
    [line], clipping = samples("the quick brown fox"), Clipping(png, 0, 0, 50, 10, "#000000", 0.3, 1)
    assert measure(line.ink, clipping) is None
    assert Hand.enroll("mine", Sample(line.text, line.ink, clipping=clipping)).hand.page().pen == "ballpoint"


def test_the_editor_takes_each_hands_own_pen_unless_one_was_chosen():
    gran, demo = hand_from(), Hand.load("demo-print")
    editor = Editor.blank(demo, demo.page())
    editor.restyle(hand=gran)
    assert editor.manuscript.page == gran.page()
    editor.restyle(page=replace(editor.manuscript.page, colour="red"))
    editor.restyle(hand=demo)
    assert editor.manuscript.page == demo.page(colour="red")
