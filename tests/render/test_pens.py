import io
from dataclasses import replace

import numpy as np
import pypdfium2
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from inkpad import Document, Hand, Ink, Page, SettingError
from inkpad.ink.dynamics import Dynamics, fit_dynamics
from inkpad.ink.geometry import step_lengths
from inkpad.ink.ink import Clipping
from inkpad.page.pens import PENS
from inkpad.page.sheets import Pasted
from inkpad.render.outlines import outlines
from inkpad.render.overlaps import with_overlaps
from inkpad.render.raster import draw, ink_cover
from inkpad.render.tracks import pen_track

points = st.tuples(st.integers(0, 60), st.integers(0, 60))
scribbles = st.lists(st.lists(points, min_size=1, max_size=8), min_size=1, max_size=3).map(
    lambda strokes: Ink.from_strokes([np.array(stroke) / 20 for stroke in strokes])
)


@pytest.fixture
def word():
    return Hand.load("demo-cursive").write("minimum fuss", Page("none"), seed=1).sheets[0].lines[0].ink


def winding(polygons, ends, at):
    total = np.zeros(len(at))
    for polygon in np.split(polygons @ [1, 1j], ends[:-1]):
        rays = polygon[:, None] - at @ [1, 1j]
        total += np.angle(np.roll(rays, -1, axis=0) * rays.conj()).sum(0)
    return np.rint(total / (2 * np.pi))


@given(scribbles, st.sampled_from(list(PENS)), st.sampled_from([2.5, 6.0]))
def test_outlines_have_no_holes_and_no_spikes(ink, pen, size):
    track = pen_track(ink, Page(pen=pen, size_mm=size), None)
    tones = list(outlines(track))
    inside = np.concatenate(
        [track.xy + 0.55 * track.radius[:, None] * way for way in ([1, 0.1], [-0.3, 1], [-1, -0.2])]
    )
    assert np.any([winding(xy, ends, inside) != 0 for _, xy, ends in tones], axis=0).all()
    corners = np.concatenate([xy for _, xy, _ in tones])
    fine = with_overlaps(track)
    assert (np.linalg.norm(corners[:, None] - fine.xy, axis=2) / fine.radius).min(1).max() < 1.25


@given(scribbles, st.sampled_from([1.0, 4.0, 12.0, 90.0]))
def test_pixels_cover_the_line_and_its_edge_is_not_cut(ink, scale):
    mask, corner = ink_cover(ink, Page(pen="felt"), scale)
    x, y = (np.floor(ink.xy * scale).astype(int) - corner).T
    assert (np.asarray(mask)[y, x] > 0).all()
    assert scale < 50 or max(np.asarray(mask)[[0, -1]].max(), np.asarray(mask)[:, [0, -1]].max()) < 100


@pytest.mark.parametrize("pen", PENS)
def test_a_stroke_is_the_same_alone_and_elsewhere(word, pen):
    page, last = Page(pen=pen), word.cut(word.ends[-2], word.ends[-1])
    together, alone = pen_track(word, page, None), pen_track(Ink(last.xy + 100, last.ends), page, None)
    assert np.allclose(together.radius[together.ends[-2] :], alone.radius, atol=1e-6)
    assert np.allclose(together.density[together.ends[-2] :], alone.density, atol=1e-6)


@pytest.mark.parametrize("pen", PENS)
def test_the_line_varies_about_the_pens_width_and_tapers_as_it_lifts(word, pen):
    track = pen_track(word, Page(pen=pen, pen_mm=0.4), None)
    stroke = Ink(track.xy, track.ends).stroke_of_point
    steps = step_lengths(track.xy, stroke)
    usual, long = np.average(track.radius, weights=steps), np.bincount(stroke, steps) > Page.size_mm
    assert 2 * usual == pytest.approx(0.4, rel=0.12)
    assert track.radius[track.ends[long] - 1].mean() < 0.9 * usual
    assert pen_track(Ink.from_strokes([[(0, 0)]]), Page(pen=pen, pen_mm=0.4), None).radius[0] > usual
    assert track.density.std() > 0.02


@pytest.mark.parametrize("pen", PENS)
def test_the_pdf_shows_what_the_pixels_do(pen):
    document = Hand.load().write("Many thanks", Page("70x20", pen=pen, colour="black"), seed=1)
    drawn = 255.0 - np.asarray(draw(document.printed[0], 508).convert("L"))
    seen = 255.0 - np.asarray(pypdfium2.PdfDocument(document.pdf())[0].render(508 / 72).to_pil().convert("L"))
    assert np.abs(drawn - seen[:400, :1400]).sum() < 0.3 * drawn.sum()


@pytest.mark.parametrize(("hand", "size"), [("demo-cursive", 2.5), ("demo-mixed", 2.0)])
def test_a_full_page_of_pdf_is_under_500_kb(hand, size):
    text = "We walked along the river to the old mill, and had our lunch there. " * 35
    document = Hand.load(hand).write(text, Page(pen="fountain", size_mm=size), seed=1)
    assert len(document.sheets) > 1
    assert len(Document(document.sheets[:1], document.page, 1).pdf()) < 500_000


def test_a_hands_own_pressure_and_speed_are_learned(word):
    rising = np.diff(word.xy[:, 1], prepend=0) < 0
    steps = np.hypot(*np.diff(word.xy, axis=0, prepend=0).T)
    ink = replace(word, channels={"F": np.where(rising, 900.0, 300.0), "T": np.cumsum(steps * np.where(rising, 9, 30))})
    fitted = fit_dynamics([word, *[ink] * 5])
    assert fitted.pressure[1] < -0.3 and fitted.speed[1] < -0.3
    up, down = (pen_track(Ink.from_strokes([[(0, 0), (0, y)]]), Page(), fitted).radius.mean() for y in (-9, 9))
    assert up > 1.3 * down


@pytest.mark.parametrize("value", [0.0, 1.0, np.nan])
def test_channels_that_say_nothing_leave_the_usual_dynamics(word, value):
    flat = np.full(len(word.xy), value)
    assert fit_dynamics([replace(word, channels={"F": flat, "T": flat}), Ink.from_strokes([])]) == Dynamics()


def test_a_clipping_replaces_its_strokes_except_for_a_plotter():
    document = Hand.load().write("Gran", Page("50x30", colour="blue"), seed=1)
    [sheet], picture = document.sheets, io.BytesIO()
    Image.new("RGBA", (4, 4), "red").save(picture, "PNG")
    pasted = Pasted(Clipping(picture.getvalue(), 30, 20, 10, 5, "#ff0000", 0.3, 1), range(len(sheet.lines[0].ink.ends)))
    signed = replace(document, sheets=(replace(sheet, lines=(replace(sheet.lines[0], pasted=(pasted,)),)),))
    shown = (
        Image.open(signed.save("a.png", dpi=254)[0]),
        pypdfium2.PdfDocument(signed.pdf())[0].render(254 / 72).to_pil(),
    )
    for image in shown:
        assert image.getpixel((350, 225)) == (255, 0, 0) and np.asarray(image)[..., 0].min() > 250
    assert "<image" in signed.save("a.svg", outlines=True)[0].read_text()
    assert signed.save("b.svg")[0].read_bytes() == document.save("c.svg")[0].read_bytes()


def test_a_huge_line_drawn_stroke_by_stroke_looks_the_same(monkeypatch):
    document = Hand.load("demo-print").write("Many thanks", Page("70x20"), seed=1)
    whole = np.asarray(draw(document.printed[0], 300), float)
    monkeypatch.setattr("inkpad.render.dabs.MOST_PIXELS", 0)
    assert np.abs(np.asarray(draw(document.printed[0], 300)) - whole).sum() < 0.03 * whole.sum()


def test_backdrops():
    document = Hand.load().write("Gran", Page("50x30", colour="teal"), seed=1)
    clear = np.asarray(Image.open(document.save("a.png", backdrop="transparent")[0]))
    assert clear[0, 0, 3] == 0 and (clear[clear[..., 3] > 0][:, :3] == (0, 128, 128)).all()
    assert 0.5 < np.asarray(Image.open(document.save("b.png", backdrop="textured")[0]))[-50:, :, 1].std() < 5
    with pytest.raises(SettingError, match="made of pixels"):
        document.save("a.pdf", backdrop="textured")


def test_naming_a_pen_gives_an_svg_of_outlines(run, tmp_path):
    for name, options in (("a", ""), ("b", "--pen Felt"), ("c", "--pen felt --centre-lines")):
        run("write", "hi", "-o", f"{name}.svg", *options.split())
    assert ['fill="none"' in (tmp_path / f"{name}.svg").read_text() for name in "abc"] == [True, False, True]
