from pathlib import Path

import numpy as np
import pypdfium2
import pytest
from PIL import Image, ImageColor

from inkpad import FileError, Hand, InkpadError, Page, SettingError
from inkpad.page.templates import load_template
from inkpad.printing import colour_target
from inkpad.printing import spooler as printing
from inkpad.printing.setups import Setup, load_setup, save_setup
from inkpad.workflows.cards.scribe import Scribe

pytestmark = pytest.mark.usefixtures("spooler")


def note(paper="a6", **settings):
    return Hand.load().write("Hello there", Page(paper, **settings), seed=1).pdf()


def folded(*messages):
    scribe, template = Scribe(Hand.load()), load_template("card-a5")
    first, *others = (scribe.fill(template, {"front": f"To {text}", "message": text}, 1) for text in messages)
    return first.document(*others).pdf()


def seen(content, page=0, per_mm=4):
    return pypdfium2.PdfDocument(content)[page].render(per_mm * 25.4 / 72).to_pil().convert("RGB")


def ink_middle(content, page=0):
    return np.argwhere(np.asarray(seen(content, page))[..., 0] < 120).mean(0)[::-1] / 4


def test_a_job_goes_at_true_size_and_leaves_no_file(spooler):
    assert printing.can_print() and printing.list_printers() == ["desk", "hall"]
    assert printing.print_pdf(note(), "hall", 2) == "desk-1"
    assert {"hall", "2", "media=A6", "print-scaling=none", "sides=one-sided"} <= set(spooler.arguments())
    assert np.array_equal(seen(spooler.jobs[0]), seen(note())) and not list(Path().iterdir())


def test_a_wide_page_goes_in_left_edge_first_and_is_shifted(spooler):
    save_setup("desk", Setup(right=2, down=-3))
    printing.print_pdf(wide := note("220x110"))
    x, y = ink_middle(wide)
    assert ink_middle(spooler.jobs[0]) == pytest.approx((110 - y + 2, x - 3), abs=0.4)
    assert "media=Custom.110.0x220.0mm" in spooler.arguments()


def test_a_small_page_can_go_in_the_middle_of_plain_paper(spooler):
    printing.print_pdf(note(), paper="a4")
    assert ink_middle(spooler.jobs[0]) == pytest.approx(ink_middle(note()) + [52.5, 74.5], abs=0.4)
    assert np.asarray(seen(spooler.jobs[0]))[272:290, 208:212].min() < 250  # A crop mark.
    with pytest.raises(SettingError, match="larger"):
        printing.print_pdf(note("a3"), paper="a4")


def test_writing_that_the_printer_cannot_reach_is_refused(spooler, run):
    with pytest.raises(SettingError, match="from the edge"):
        printing.print_pdf(note(margin_mm=1))
    assert not spooler.jobs
    run("printer", "set", "--margin", 0)
    assert printing.print_pdf(note(margin_mm=1), "DESK")


def test_two_sides_on_a_duplex_printer_lie_back_to_back(spooler):
    spooler.has_duplex()
    printing.print_pdf(folded("Ann"))
    assert "sides=two-sided-long-edge" in spooler.arguments()
    # The message is behind the back of the card, not behind its front.
    assert ink_middle(spooler.jobs[0], 0)[1] > 148.5 > ink_middle(spooler.jobs[0], 1)[1]


def test_the_test_page_sets_up_manual_duplex(spooler, run):
    answers = "y", "21", "18.5", "n", "y", "n", "y", "n", "n"
    assert "face down, top edge first" in run("printer", "test", input="\n".join(answers)).output
    assert spooler.texts(2) == ["Back of sheet 1 TOP", "Back of sheet 2 TOP"]
    assert load_setup("desk") == Setup(1, -1, 1.5, 4.2, "down", "top", "manual", True, True)
    Path("cards.pdf").write_bytes(folded("Ann", "Bob"))
    with pytest.raises(printing.PrintError, match="two-sided"):
        printing.print_pdf(Path("cards.pdf").read_bytes())
    assert "left edge first" in run("print", "cards.pdf", input="y\n").output
    assert (spooler.texts(3), spooler.texts(4)) == (["To Ann", "To Bob"], ["Bob", "Ann"])
    assert ink_middle(spooler.jobs[3])[1] > 148.5


@pytest.mark.parametrize(
    ("which", "alert", "state"),
    [
        ("not-completed", "printer-stopped", "waiting"),
        ("not-completed", "job-completed-with-errors", "failed"),
        ("completed", "job-completed-successfully", "finished"),
        ("completed", "aborted-by-system", "failed"),
    ],
)
def test_a_jobs_state(spooler, which, alert, state):
    entry = "desk-{}   root   1024   Sat Jan  2 17:10:57 2027\n\tAlerts: {}\n\tqueued for desk\n".format
    (spooler.folder / which).write_text(entry(10, "aborted-by-system") + entry(1, alert))
    assert printing.job_state("desk-1") == state
    printing.cancel("desk-1")
    assert (spooler.folder / "cancelled").read_text() == "-x desk-1\n"


def test_faults_are_named(spooler, monkeypatch):
    with pytest.raises(FileError, match="not a PDF"):
        printing.print_pdf(b"Dear Sam")
    spooler.command("lp", "echo 'lp: Error - No default destination.' >&2; exit 1")
    for arguments, cause in (((), "No default destination"), (("-h",), "cannot be the name"), ((None, 0), "copies")):
        with pytest.raises(InkpadError, match=cause):
            printing.print_pdf(note(), *arguments)
    monkeypatch.setenv("PATH", "")
    assert not printing.can_print()


def test_with_no_print_command_a_viewer_opens(monkeypatch):
    opened = []
    monkeypatch.setattr("click.launch", lambda path: opened.append(Path(path).read_bytes()))
    printing.open_pdf(note())
    assert opened == [note()]


def print_and_scan(content, per_mm):
    """A simulated printer with dot gain and impure inks, on cream paper, and a noisy scanner."""
    inks = (1 - np.asarray(seen(content, per_mm=per_mm)) / 255) ** 0.8
    light = np.prod(1 - inks[..., None] * [[0.93, 0.3, 0.1], [0.12, 0.9, 0.35], [0.0, 0.08, 0.85]], axis=2)
    noise = np.random.default_rng(0).normal(0, 1.5, light.shape)
    return Image.fromarray((light * [248, 244, 232] + noise).clip(0, 255).astype(np.uint8))


def calibrate(run, angle):
    run("printer", "target", "-o", "target.pdf")
    page = print_and_scan(Path("target.pdf").read_bytes(), 3)
    page.rotate(angle, Image.Resampling.BILINEAR, expand=True, fillcolor=(30, 30, 30)).save("scan.jpg", quality=90)
    assert "colours calibrated" in run("printer", "calibrate", "scan.jpg").output


@pytest.mark.parametrize(
    ("colour", "angle", "raster"), [("#2a3f8f", 3, False), ("#8c2f39", 178, True), ("#2e6b4f", 95, False)]
)
def test_calibration_makes_a_simulated_printer_match(spooler, run, colour, angle, raster):
    document = Hand.load().write("mm", Page("60x40", colour=colour, size_mm=5, pen="felt", pen_mm=2), seed=1)
    content = document.save("note.pdf", raster=raster)[0].read_bytes()

    def looks(image):
        image.save("print.png")
        return np.array(ImageColor.getrgb(colour_target.ink_colour("print.png")))

    calibrate(run, angle)
    printing.print_pdf(content)
    wanted = looks(seen(content, per_mm=8))
    before, after = (np.abs(looks(print_and_scan(own, 8)) - wanted).max() for own in (content, spooler.jobs[0]))
    assert after <= 5 and before > 20


def test_a_scan_of_something_else_is_refused(run):
    Hand.load().write("hi", Page("a6", colour="red", pen_mm=5)).save("a.png")
    assert "cannot find the colour target" in run("printer", "calibrate", "a.png").stderr
    assert load_setup("desk") == Setup()
