import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pypdfium2
import pytest
from PIL import Image, ImageColor

from inkpad import FileError, Hand, InkpadError, Page, Printer, PrintError, SettingError
from inkpad.page.templates import load_template
from inkpad.printing import colour_target, cups
from inkpad.printing.setups import Setup, load_setup, save_setup
from inkpad.workflows.cards.scribe import Scribe
from real_cups import driver, wait_until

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
    assert [printer.name for printer in Printer.all()] == ["desk", "hall"]
    assert Printer("hall").print(note(), 2) == [1]
    wanted = {"hall", "copies=2", "media=iso_a6_105x148mm", "print-scaling=none", "sides=one-sided"}
    assert wanted <= set(spooler.arguments())
    assert ink_middle(spooler.jobs[0]) == pytest.approx(ink_middle(note()), abs=0.3) and not list(Path().iterdir())


def test_a_wide_page_goes_in_left_edge_first_and_is_shifted(spooler):
    save_setup("desk", Setup(right=2, down=-3))
    Printer().print(wide := note("220x110"))
    x, y = ink_middle(wide)
    assert ink_middle(spooler.jobs[0]) == pytest.approx((110 - y + 2, x - 3), abs=0.4)
    assert "media=Custom.110.0x220.0mm" in spooler.arguments()


def test_a_small_page_can_go_in_the_middle_of_plain_paper(spooler):
    Printer().print(note(), paper="a4")
    assert ink_middle(spooler.jobs[0]) == pytest.approx(ink_middle(note()) + [52.5, 74.5], abs=0.4)
    assert np.asarray(seen(spooler.jobs[0]))[272:290, 208:212].min() < 250  # A crop mark.
    with pytest.raises(SettingError, match="larger"):
        Printer().print(note("a3"), paper="a4")


def test_writing_that_the_printer_cannot_reach_is_refused(spooler, run):
    with pytest.raises(SettingError, match="from the edge"):
        Printer().print(note(margin_mm=1))
    assert not spooler.jobs
    run("printer", "set", "--margin", 0)
    assert Printer("DESK").print(note(margin_mm=1))


def test_two_sides_on_a_duplex_printer_lie_back_to_back(spooler):
    spooler.install(driver(duplexer=True))
    Printer().print(folded("Ann"))
    assert "sides=two-sided-long-edge" in spooler.arguments()
    # The message is behind the back of the card, not behind its front.
    assert ink_middle(spooler.jobs[0], 0)[1] > 148.5 > ink_middle(spooler.jobs[0], 1)[1]


def test_the_test_page_sets_up_manual_duplex(spooler, run):
    answers = "y", "21", "18.5", "n", "y", "n", "y", "n", "n"
    assert "face down, top edge first" in run("printer", "test", input="\n".join(answers)).output
    assert spooler.texts(2) == ["Back of sheet 1 TOP", "Back of sheet 2 TOP"]
    assert load_setup("desk") == Setup(1, -1, 1.5, 4.2, "down", "top", "manual", True, True)
    Path("cards.pdf").write_bytes(folded("Ann", "Bob"))
    with pytest.raises(PrintError, match="two-sided"):
        Printer().print(Path("cards.pdf").read_bytes())
    assert "left edge first" in run("print", "cards.pdf", input="y\n").output
    assert (spooler.texts(3), spooler.texts(4)) == (["To Ann", "To Bob"], ["Bob", "Ann"])
    assert ink_middle(spooler.jobs[3])[1] > 148.5


def test_a_driver_that_lists_two_sides_with_no_duplexer_is_not_believed(spooler):
    subprocess.run(["ppdc", "-l", "en", "/usr/share/cups/drv/sample.drv"], check=True, capture_output=True)
    generic = Path("ppd/generic.ppd").read_text()
    for fitted, passes in ((False, ("fronts", "backs")), (True, ("both",))):
        spooler.install(generic.replace("DefaultOption1: False", f"DefaultOption1: {fitted}"))
        assert Printer().plan(folded("Ann")).passes == passes


def test_a_size_that_the_printer_lacks_is_placed_truly_or_refused(spooler, run):
    spooler.install(driver(["Letter", "A4"], any_size=False))
    Path("card.pdf").write_bytes(card := note("5x7in"))
    assert "in the middle of 216 x 279 mm" in run("print", "card.pdf").output
    assert ink_middle(spooler.jobs[0]) == pytest.approx(ink_middle(card) + [44.45, 50.8], abs=0.4)
    assert "media=na_letter_8.5x11in" in spooler.arguments() and Printer().plain_paper == "letter"
    Path("poster.pdf").write_bytes(note("a3"))
    assert "no paper of 297 x 420 mm" in run("print", "poster.pdf").stderr and len(spooler.jobs) == 1


def test_a_jobs_state(spooler):
    def states():
        return [job.state for job in sorted(cups.own_jobs(), key=lambda job: job.number)]

    spooler.fault("jam")
    numbers = [Printer().print(note())[0] for _ in range(2)]
    assert states() == ["waiting", "waiting"]
    subprocess.run(["cancel", str(numbers[1])], check=True)
    spooler.fault("jam", on=False)
    assert len(spooler.jobs) == 1 and states() == ["finished", "failed"]
    spooler.fault("broken")
    Printer().print(note())
    wait_until(lambda: states() == ["finished", "failed", "failed"])


def test_the_language_of_the_system_changes_nothing(spooler):
    Path("note.pdf").write_bytes(note())
    chinese = os.environ | dict.fromkeys(("LANG", "LANGUAGE", "LC_MESSAGES"), "zh_CN.UTF-8")
    subprocess.run([sys.executable, "-m", "inkpad", "print", "note.pdf"], env=chinese, check=True)
    assert spooler.arguments()[0] == "desk"


def test_faults_are_named(spooler):
    with pytest.raises(FileError, match="not a PDF"):
        Printer().print(b"Dear Sam")
    for name, copies, cause in (("-h", 1, "no printer called '-h'"), (None, 0, "copies")):
        with pytest.raises(InkpadError, match=cause):
            Printer(name).print(note(), copies)
    spooler.stop()
    assert not Printer.all()
    with pytest.raises(PrintError, match="no default printer"):
        Printer().print(note())


def test_with_no_printer_a_viewer_opens(spooler, drive, monkeypatch):
    opened = []
    monkeypatch.setattr("click.launch", lambda path: opened.append(Path(path).read_bytes()))
    spooler.stop()
    driver = drive()
    driver.click("Write a letter")
    driver.type("Hi")
    driver.click("Print", "Print it")
    assert opened[0].startswith(b"%PDF") and "opened as a PDF" in driver.notice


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
    Printer().print(content)
    wanted = looks(seen(content, per_mm=8))
    before, after = (np.abs(looks(print_and_scan(own, 8)) - wanted).max() for own in (content, spooler.jobs[0]))
    assert after <= 5 and before > 20


def test_a_scan_of_something_else_is_refused(run):
    Hand.load().write("hi", Page("a6", colour="red", pen_mm=5)).save("a.png")
    assert "cannot find the colour target" in run("printer", "calibrate", "a.png").stderr
    assert load_setup("desk") == Setup()
