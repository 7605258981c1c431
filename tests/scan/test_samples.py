import io
import subprocess
import sys
from collections import Counter
from pathlib import Path

import cv2
import numpy as np
import pillow_heif
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from PIL import Image, ImageDraw, ImageFont
from scipy.spatial import KDTree

from fake_paper import NOTE, draw, page_of, photographed, samples_in, save, written
from inkpad import Hand
from inkpad.errors import InkError
from inkpad.ink import geometry
from inkpad.scan import prompt_sheet
from inkpad.scan.lines.matching import likely_part
from inkpad.scan.lines.skeleton import centre_lines
from inkpad.scan.paper.cleaning import blots
from inkpad.scan.pictures import open_pictures

LINES = NOTE.splitlines()


def traced(rgb, text=NOTE):
    return samples_in(save(rgb), text)


def texts(samples):
    return [sample.text for sample in samples]


def test_a_picture_and_its_transcript_make_a_hand_that_keeps_no_location(run):
    exif = Image.Exif()
    exif[0x8825], exif[0x0112] = {1: "N", 27: "SECRETPLACE"}, 6
    save(np.rot90(page_of()), "page.jpg", exif=exif, quality=90)
    Path("page.txt").write_text(" ".join(LINES), "utf-16")
    result = run("enroll", "gran", "page.jpg", "--transcript", "page.txt")
    assert "Traced 13 words" in result.output
    hand = Hand.load("gran")
    assert texts(hand.sessions[0].samples) == LINES
    assert len(set(hand.seen) & set(NOTE)) >= 16
    for sample in hand.sessions[0].samples:
        assert Image.open(io.BytesIO(sample.clipping.png)).info == {}
    assert "enrolled before" in run("enroll", "gran", "page.jpg", "--text", NOTE).output


@pytest.mark.parametrize("hand", ["demo-print", "demo-cursive"])
def test_the_traced_pen_goes_where_the_real_one_went_and_the_same_way(hand):
    def steps(ink):
        xy, stroke, _ = geometry.resample(ink.xy, ink.stroke_of_point, 0.2)
        xy = xy - (xy.min(0) + xy.max(0)) / 2
        step = np.diff(xy, axis=0)[np.diff(stroke) == 0]
        heading = step / (np.linalg.norm(step, axis=1, keepdims=True) + 1e-9)
        return np.hstack([xy[1:][np.diff(stroke) == 0], 0.6 * heading])

    save(page_of(LINES[0], hand, 300 / 25.4), dpi=(300, 300))
    [sample] = samples_in("page.png", LINES[0])
    real, found = steps(written(LINES[0], hand)[0].ink), steps(sample.ink)
    assert (KDTree(found).query(real)[0] < 0.8).mean() > 0.85
    assert (KDTree(real).query(found)[0] < 0.8).mean() > 0.85
    assert 0.35 < sample.clipping.pen_mm < 0.6  # The line is 0.46 mm wide.


PAPERS = {
    "squared": lambda: page_of(ruling="squares"),
    "ruled and photographed": lambda: photographed(page_of(ruling="lines")),
    "white on blue": lambda: page_of(paper=(20, 30, 90), colour=(240, 240, 240)),
    "upside down": lambda: np.rot90(page_of(), 2),
    "askew": lambda: np.array(Image.fromarray(page_of()).rotate(17, 3, True, fillcolor=(250, 248, 240))),
}


@pytest.mark.parametrize("kind", PAPERS)
def test_every_word_is_found_on_awkward_paper(kind):
    samples = traced(PAPERS[kind]())
    assert texts(samples) == LINES
    assert int(samples[0].clipping.colour[1:3], 16) < 128


def test_one_word_is_enough_and_its_colour_is_kept(run):
    run("enroll", "gran", save(page_of("birthday", paper=(255, 235, 170), colour=(200, 20, 20))), "--text", "birthday")
    [sample] = Hand.load("gran").sessions[0].samples
    red, green, blue = bytes.fromhex(sample.clipping.colour[1:])
    assert red > 170 > 90 > max(green, blue)


def test_block_capitals_are_learned_as_capitals_however_they_were_typed():
    assert texts(traced(page_of("HAPPY BIRTHDAY GRAN"), "Happy birthday Gran")) == ["HAPPY BIRTHDAY GRAN"]


def test_print_and_words_that_differ_are_stepped_over():
    image = Image.fromarray(np.pad(page_of(), ((70, 0), (0, 0), (0, 0)), "edge"))
    ImageDraw.Draw(image).text((60, 20), "Greetings from Bath", "black", ImageFont.load_default(44))
    samples = traced(np.array(image), NOTE.replace("lovely ", "").replace("kind", "magnificent"))
    assert texts(samples) == ["Thank you for the flowers", "and the words you sent us"]


def test_pages_may_come_in_any_format_and_order_beside_pen_ink(run, ink_file):
    pillow_heif.register_heif_opener()
    first, second = (Image.fromarray(page_of(line)) for line in LINES)
    second.save("b.pdf", save_all=True, append_images=[Image.new("RGB", (300, 300), "white")], resolution=200)
    first.save("a.HEIC")
    result = run("enroll", "gran", "b.pdf", "a.HEIC", ink_file("with love"), "--text", NOTE)
    assert "page 2 of b.pdf: it is blank" in result.output
    assert sorted(texts(Hand.load("gran").sessions[0].samples)) == sorted([*LINES, "with love"])


def test_deep_transparent_and_many_paged_files_give_the_same_pixels():
    grey = page_of("so")[..., 0]
    save(grey.astype(np.uint16) * 257, "deep.tif")
    save(np.dstack([0 * grey, 255 - grey]), "clear.png")
    save(grey, "two.tiff", save_all=True, append_images=[Image.fromarray(grey)])
    pictures = [picture for name in ("deep.tif", "clear.png", "two.tiff") for picture in open_pictures(name)]
    assert [np.abs(picture.rgb[..., 1] - grey.astype(int)).max() for picture in pictures] == [0] * 4


def test_a_photographed_prompt_sheet_needs_no_transcript(run):
    run("sheet", "-o", "sheet.pdf")
    assert run("sheet", "-o", "sheet.pdf").exit_code == 1
    rgb = cv2.resize(next(open_pictures("sheet.pdf")).rgb, (210 * 6, 297 * 6), interpolation=cv2.INTER_AREA)
    for row in (1, 2):
        [line] = written(prompt_sheet.PAGES[0][row])
        rule = (
            (297 - prompt_sheet.HEIGHT) / 2 + prompt_sheet.FIRST_ROW + row * prompt_sheet.ROW_PITCH + prompt_sheet.RULE
        )
        draw(rgb, [6 * (stroke + [20, rule - line.baseline_mm]) for stroke in line.ink.strokes], pen=2)
    assert texts(traced(np.rot90(photographed(rgb)), None)) == list(prompt_sheet.PAGES[0][1:3])


def cut_short(name):
    content = Path(save(page_of(), name)).read_bytes()
    Path(name).write_bytes(content[: len(content) // 2])
    return name


def huge():
    Image.new("1", (12000, 11000)).save("huge.png")
    return "huge.png"


def landscape():
    noise = np.random.default_rng(0).random((24, 32, 3))
    return save((255 * cv2.resize(noise, (400, 300), interpolation=cv2.INTER_CUBIC).clip(0, 1)).astype(np.uint8))


@pytest.mark.parametrize(
    ("make", "text", "message"),
    [
        (lambda: save(photographed(np.full((300, 400, 3), 240, np.uint8))), NOTE, "no handwriting"),
        (landscape, NOTE, "no handwriting"),
        (lambda: save(page_of()), "Minutes of the annual general meeting, and your budget", "does not match"),
        (lambda: save(cv2.resize(page_of(), None, fx=0.17, fy=0.17, interpolation=cv2.INTER_AREA)), NOTE, "too small"),
        (lambda: save(cv2.GaussianBlur(page_of(), (0, 0), 5)), NOTE, "too blurred"),
        (lambda: cut_short("page.jpg"), NOTE, "cut short"),
        (lambda: cut_short("page.pdf"), NOTE, "cut short"),
        (huge, NOTE, "120 million pixels"),
    ],
)
def test_a_bad_picture_gets_one_message_and_changes_nothing(run, home, make, text, message):
    result = run("enroll", "gran", make(), "--text", text)
    assert (result.exit_code, len(result.output.splitlines())) == (1, 1)
    assert message in result.output
    assert not list(home.rglob("*.hand"))


def test_an_endless_transcript_is_refused_before_any_picture_is_read():
    with pytest.raises(InkError, match="100,000 characters"):
        samples_in(cut_short("page.jpg"), "word " * 30_000)


def test_a_page_is_looked_for_only_in_its_part_of_a_long_transcript():
    filler = [f"w{number}" for number in range(3000)]
    part = likely_part([*filler, *NOTE.split(), *filler], "Thamk you for the lovcly flowers and tha kind wordo")
    assert " ".join(LINES) in " ".join(part)
    assert len(part) < 200


@given(arrays(np.uint8, (14, 14), elements=st.integers(0, 1), fill=st.nothing()))
def test_centre_lines_reach_every_mark_and_meet_at_their_nodes(mask):
    edges, (labels, stats) = centre_lines(mask), blots(mask)
    places = {}
    for edge in edges:
        for node, xy in ((edge.first, edge.xy[0]), (edge.last, edge.xy[-1])):
            assert np.allclose(places.setdefault(node, xy), xy)
    assert {labels[round(y), round(x)] for x, y in places.values()} == set(range(1, len(stats)))


def test_imaging_libraries_load_only_for_a_picture():
    code = "import sys, inkpad.cli.commands.enroll, inkpad.cli.commands.sheet; sys.exit('cv2' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_real_page_with_crossings_out_is_traced(shared):
    page = shared / "data/scans/w0420_s01_pWOZ_r01.png"
    transcript = page.with_suffix(".txt").read_text()
    samples = samples_in(page, " ".join(transcript.split()))
    for found, line in zip(texts(samples), transcript.splitlines(), strict=True):
        assert Counter(found.split()) <= Counter(line.split())
    assert len(" ".join(texts(samples)).split()) >= 63
