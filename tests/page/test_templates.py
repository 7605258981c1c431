import io
import re
from pathlib import Path

import numpy as np
import pypdfium2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from pypdf import PdfReader, PdfWriter
from reportlab.pdfgen.canvas import Canvas

from inkpad import Hand, Ink, Sample, TextError
from inkpad.page.artwork import Artwork
from inkpad.page.imposing import Imposition
from inkpad.page.templates import envelope_for, load_template, own_folder, template_files
from inkpad.workflows.cards.scribe import Scribe

MM = 25.4 / 72
HEAD = 'format = 1\ntitle = "Mine"\n'
SHEETS = {
    "card-a6": (297, 210, 2),
    "card-a5": (297, 210, 2),
    "card-5x7": (297, 210, 2),
    "thank-you": (210, 297, 2),
    "birthday": (210, 297, 1),
    "card-precut": (148, 105, 1),
    "envelope-dl": (220, 110, 1),
    "envelope-c6": (162, 114, 1),
    "envelope-c5": (229, 162, 1),
    "envelope-a2": (146.05, 111.125, 1),
    "envelope-a7": (184.15, 133.35, 1),
    "envelope-10": (241.3, 104.775, 1),
}


@pytest.fixture
def scribe():
    return Scribe(Hand.load("demo-mixed"))


def own(text):
    Path("mine.toml").write_text(HEAD + text)
    return load_template("mine.toml")


def pixels(content, per_mm=2):
    pages = pypdfium2.PdfDocument(content)
    return [np.asarray(page.render(per_mm * MM).to_pil().convert("RGB")) for page in pages]


def marks(content):
    """The x of each upright mark and the y of each level one, as PDFium reads them."""
    paths = pypdfium2.PdfDocument(content)[0].get_objects([pypdfium2.raw.FPDF_PAGEOBJ_PATH], max_depth=1)
    boxes = np.array([path.get_bounds() for path in paths]).reshape(-1, 2, 2) * MM
    thin = np.ptp(boxes, axis=1) < 0.3
    return [np.unique(boxes.mean(1)[thin[:, axis], axis].round(2)) for axis in (0, 1)]


def test_every_template_fills_on_a4_and_letter_clear_of_the_edges(scribe):
    for name in template_files():
        template = load_template(name)
        for each in [template] if template.precut else [template, template.changed(paper="letter")]:
            card = scribe.example(each)
            for sheet in card.document(*[card] * Imposition.of(each).per_sheet).sheets:
                xy = np.concatenate([line.ink.xy for line in sheet.lines])
                assert xy.min() > 5 and (xy.max(0) < [sheet.width_mm - 5, sheet.height_mm - 5]).all(), name


@pytest.mark.parametrize("name", SHEETS)
def test_sheet_sizes(scribe, name):
    pages = PdfReader(io.BytesIO(scribe.example(load_template(name)).document().pdf())).pages
    box = pages[0].mediabox
    assert (box.width * MM, box.height * MM, len(pages)) == pytest.approx(SHEETS[name], abs=0.01)


@pytest.mark.parametrize(
    ("name", "across", "down"),
    [("card-a6", [105, 105], [148]), ("card-5x7", [127, 127], [177.8]), ("thank-you", [148], [105, 105])],
)
def test_panel_sizes_between_the_marks(scribe, name, across, down):
    xs, ys = marks(scribe.fill(load_template(name), {"front": "", "message": "hi"}).document().pdf())
    assert (np.diff(xs), np.diff(ys)) == (pytest.approx(across, abs=0.02), pytest.approx(down, abs=0.02))


def fold(sides, axis):
    """Fold paper's first half behind its second. Each of `sides` is a face as seen from the front, nearest first."""
    halves = [np.split(side, 2, axis) for side in sides]
    return [half[1] for half in halves] + [np.flip(half[0], axis) for half in reversed(halves)]


@pytest.mark.parametrize(("kind", "axes"), [("side", [1]), ("top", [0]), ("quarter", [0, 1])])
def test_folding_the_printed_sheet_gives_upright_panels_in_order(scribe, kind, axes):
    panels = ["front", "inside-cover", "inside", "back"]
    boxes = "".join(f'[[box]]\nname = "{panel}"\npanel = "{panel}"\ntext = "{panel}"\n' for panel in panels)
    card = scribe.fill(own(f'size = "50.8x76.2"\npaper = "precut"\nfold = "{kind}"\n{boxes}'), {})

    def render(document):
        return [page[: len(page) // 2 * 2, : page.shape[1] // 2 * 2] for page in pixels(document.pdf(), 5)]

    first, *second = render(card.document())
    stack = [first, np.flip(second[0], 1) if second else np.full_like(first, 255)]
    for axis in axes:
        stack = fold(stack, axis)
    front, cover, inside, back = stack if kind != "quarter" else [stack[i] for i in (0, 3, 4, 7)]
    opened = [front, np.flip(cover, axes[-1]), inside, np.flip(back, axes[-1] if kind != "top" else 1)]
    for got, wanted in zip(opened, render(card.faces()), strict=True):
        assert np.argwhere(got < 128).mean(0)[:2] == pytest.approx(np.argwhere(wanted < 128).mean(0)[:2], abs=1.5)


def test_many_to_a_sheet_with_backs_behind_their_fronts(scribe):
    template = own('size = "60x40"\nmany = true\n[[box]]\nname = "a"\n[[box]]\nname = "b"\npanel = "back"\n')
    cards = [scribe.fill(template, {"a": str(n), "b": str(n)}) for n in range(19)]
    front, back, *more = cards[0].document(*cards[1:]).sheets
    assert len(front.lines) == 18 and [len(sheet.lines) for sheet in more] == [1, 1]
    for one, other in zip(front.lines, back.lines, strict=True):
        (x, y), (behind_x, behind_y) = one.ink.xy.mean(0), other.ink.xy.mean(0)
        assert (x - 15) // 60 == (195 - behind_x) // 60 and abs(y - behind_y) < 5


@settings(max_examples=25)
@given(st.lists(st.sampled_from(["I", "love", "Wolverhampton", "jig\n", "\n"]), min_size=1, max_size=30), st.booleans())
def test_text_is_whole_and_inside_its_box_or_refused(words, wrap):
    text = "Dear " + " ".join(words)
    template = load_template("card-precut").changed({"at": [20, 10, 55, 45], "wrap": wrap, "size": 5, "align": "right"})
    try:
        card = Scribe(Hand.load("demo-cursive")).fill(template, text, 1)
    except TextError as error:
        assert "does not fit" in str(error) and len(words) > 2
        return
    lines = card.face().lines
    xy = np.concatenate([line.ink.xy for line in lines])
    assert [word.text for line in lines for word in line.words] == text.split()
    assert (xy >= [20, 10]).all() and (xy <= [75, 55]).all() and 1.5 <= card.blocks["message"][0].page.size_mm <= 5


def test_a_letter_sits_on_its_rules_and_runs_on(scribe):
    sheets = scribe.fill(load_template("letter-ruled"), "Dear Sam,\n\n" + "one more line\n" * 35).document().sheets
    assert len(sheets) == 2
    for sheet in sheets:
        rules, [block] = np.array([rule.place.y for rule in sheet.rules]), sheet.blocks
        assert all(np.abs(rules - line.baseline_mm - block.place.y).min() < 1e-6 for line in block.lines)


def test_a_kept_signature_is_placed(mine):
    hand = mine.keep_phrase(Sample("Gran", Ink.from_strokes([[(0, 0), (5, 3), (9, 0), (14, 3)]])))
    [line] = Scribe(hand).fill(load_template("gift-tag"), "[[gran]]").face().lines
    assert (line.text, len(line.ink.xy)) == ("Gran", 4)


@pytest.mark.parametrize("rotation", [0, 90])
def test_writing_into_a_form_keeps_its_size_text_and_place(run, rotation):
    canvas = Canvas("plain.pdf", (300, 400))
    canvas.drawString(30, 300, "Name:")
    canvas.rect(20, 20, 40, 90, fill=1)
    canvas.save()
    form = PdfWriter(clone_from="plain.pdf")
    form.pages[0].rotate(rotation)
    form.write("form.pdf")
    for output in ("filled.pdf", "filled.png"):
        run(
            "card",
            "Sam",
            "--background",
            "form.pdf",
            "--at",
            "60,60,30,12",
            "--colour",
            "red",
            "-o",
            output,
            "--dpi",
            51,
        )
    assert PdfReader("filled.pdf").pages[0].extract_text().split() == ["Name:", "Sam"]
    [blank], [filled] = (pixels(Path(name).read_bytes()) for name in ("form.pdf", "filled.pdf"))
    changed = np.argwhere(np.abs(blank.astype(int) - filled).max(2) > 60) / 2
    assert len(changed) and (changed >= 59).all() and (changed <= [72, 90]).all()
    middles = [np.argwhere(image[..., 0] < 60).mean(0) for image in (blank, np.asarray(Image.open("filled.png")))]
    assert middles[0] == pytest.approx(middles[1], abs=3)


@pytest.mark.parametrize("suffix", ["png", "jpg"])
def test_a_picture_bleeds_past_the_cut_but_not_the_fold(scribe, suffix):
    Image.new("RGB", (400, 100), (0, 0, 255)).save(f"blue.{suffix}")
    card = scribe.fill(load_template("card-a6").on(Artwork.read(f"blue.{suffix}")), "hi")
    blue = np.argwhere(pixels(card.document().pdf())[0][..., 0] < 30) / 2
    assert [*blue.min(0), *blue.max(0)] == pytest.approx([28, 148.5, 182, 256.5], abs=0.7)


@pytest.mark.parametrize(
    ("name", "paper", "envelope"),
    [
        ("birthday", "a4", "c6"),
        ("birthday", "letter", "a2"),
        ("card-5x7", "a4", "a7"),
        ("letter", "a4", "dl"),
        ("letter", "letter", "10"),
    ],
)
def test_the_matching_envelope(name, paper, envelope):
    assert envelope_for(load_template(name).changed(paper=paper)).name == f"envelope-{envelope}"


def test_a_copied_template_is_the_users_own(run):
    own_folder().mkdir(parents=True)
    run("templates", "copy", "Thank You", own_folder() / "ours")
    path = own_folder() / "ours.toml"
    path.write_bytes(path.read_text().replace("Thank you", "Merci à toi").replace("\n", "\r\n").encode("cp1252"))
    assert "ours" in run("templates").output
    run("card", r"Dear Sam,\nhello", "-t", "ours", "-o", "a.pdf")
    assert [page.extract_text().split() for page in PdfReader("a.pdf").pages] == [
        ["Merci", "à", "toi"],
        ["Dear", "Sam,", "hello"],
    ]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("hi -t nothing", "no template"),
        ("hi --box top=hi", "no box 'top'"),
        ("hi --box top", "NAME=TEXT"),
        ("hi --card-size a4", "does not fit a4"),
        ("hi --at 90,9,50,50", "does not fit a panel"),
        ("hi --at 1,2", "length 4"),
        ("hi --background bad.toml", "not a PDF or a picture"),
        ("hi -t bad.toml", "unknown field `colour`"),
        ("hi -t new.toml", "format 2"),
        (f"{'long' * 40} -t place-card", "does not fit the box"),
        ("-t card-a6", "no text"),
    ],
)
def test_bad_input_is_named(run, arguments, cause):
    Path("bad.toml").write_text(HEAD + "colour = 1")
    Path("new.toml").write_text("format = 2")
    result = run("card", *arguments.split(), "-o", "a.pdf")
    assert result.exit_code == 1 and cause in result.stderr and not Path("a.pdf").exists()


def test_gcode_draws_each_stroke_in_order_within_the_sheet(scribe, run):
    options = "--seed", 1, "--pen-up", "M5", "--pen-down", "M3 S90", "--pen-down", "G4 P0.1", "--feed", 900
    run("card", r"M2 (50%)!\nG28", "-t", "card-quarter", "-o", "a.gcode", *options)
    code = Path("a.gcode").read_text()
    [sheet] = scribe.fill(load_template("card-quarter"), "M2 (50%)!\nG28", 1).document().sheets
    strokes = re.findall(r"G0 (X.*\n)M3 S90\nG4 P0.1\nG1 F900\n((?:G1 .*\n)*)M5\n", code)
    drawn = [np.array(re.findall(r"X(\S+) Y(\S+)", "".join(stroke)), float) * [1, -1] + [0, 297] for stroke in strokes]
    wanted = [stroke for line in sheet.lines for stroke in line.ink.strokes]
    assert all(np.allclose(one, other, atol=0.001) for one, other in zip(drawn, wanted, strict=True))
    assert code.startswith("G21\nG90\nM5\n") and "G28" not in code and "!" not in code


def test_a_preview_that_keeps_its_lines_is_the_same_picture():
    scribe, template, drawn = Scribe(Hand.load()), load_template("birthday"), {}
    for text in ("Dear all,\nThank", "Dear all,\nThank you", "Dear\nThank you\nso much"):
        card = scribe.fill(template, text, seed=1)
        assert card.picture((300, 300), drawn=drawn).tobytes() == card.picture((300, 300)).tobytes()
        assert len(drawn) == len(text.splitlines())
