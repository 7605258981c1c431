"""What inkpad 0.2.0 stored opens whole."""

import os
import shutil
from pathlib import Path

import pytest
from pypdf import PdfReader

from inkpad import DamagedError, Hand, Store, rescue
from inkpad.app.preferences import load_preferences
from inkpad.page.phrases import Phrase
from inkpad.printing.setups import load_setup
from inkpad.workflows.cards.typed_cards import saved_cards
from inkpad.workflows.editor.drafts import read_draft
from inkpad.workflows.kiosk.config import load_config
from inkpad.workflows.kiosk.kiosk import Kiosk
from inkpad.workflows.kiosk.study import Study
from inkpad.workflows.merge.jobs import load_job
from stored import OUTSIDE, flipped


@pytest.fixture(autouse=True, params=[Path(__file__).parent / "data", OUTSIDE / "released"], ids=["own", "outside"])
def specimens(request, tmp_path, home):
    if not (source := request.param / "0.2.0").is_dir():
        pytest.skip("needs further files that inkpad 0.2.0 stored")
    shutil.copytree(source, tmp_path, copy_function=shutil.copyfile, dirs_exist_ok=True)
    for folder, _, _ in os.walk(tmp_path):
        Path(folder).chmod(0o700)


def test_a_hand():
    hand = Hand.load("specimen")
    pen, paper, excluded, taught = hand.sessions
    assert [session.excluded for session in hand.sessions] == [False, False, True, False]
    assert pen.letters and excluded.letters and all(sample.clipping for sample in paper.samples)
    assert {sample.text for sample in taught.samples} == {"\N{GREEK SMALL LETTER OMICRON}"} <= set(hand.seen)
    assert [phrase.text for phrase in hand.phrases] == ["Love, Gran"]
    assert hand.write("Hi [[Love, Gran]]").sheets[0].lines[0].text == "Hi Love, Gran"


def test_a_draft_a_card_and_preferences(drive, home):
    assert (load_preferences().contrast, load_preferences().scale) == (True, 1.25)
    driver = drive()
    driver.click("My writing", "Hi Jo (birthday)")
    assert driver.app.screen.texts == {"message": "Hi Jo", "front": "Happy\nbirthday!"}
    driver.drop(next(home.glob("drafts/*.inkpad")))
    editor = driver.app.screen.editor
    assert editor.text == "Dear Sam,\nThank you. [[Love, Gran]]"
    assert [isinstance(item.word, Phrase) for item in editor.manuscript.items if item.word] == [False] * 4 + [True]


def test_a_job(run):
    job = load_job("cards.inkjob")
    assert len(job.entries) == len(job.templates) == 2
    assert run("job", "export", "cards.inkjob", "-o", "x.pdf").exit_code == 0
    written = " ".join(page.extract_text() for path in Path().glob("x*.pdf") for page in PdfReader(path).pages)
    typed = " ".join(text for entry in job.entries for texts in entry.texts for text in texts.values())
    assert {"Ann", "Bob"} < {word.strip("[],") for word in typed.split()} <= set(written.replace(",", "").split())


def test_a_printer_setup():
    setup = load_setup("desk")
    assert (setup.right, setup.duplex) == (1.5, "manual") and len(setup.colours) > 100


def test_a_template_and_a_tablet_profile(run):
    assert run("card", "hi", "-t", "template.toml", "--hand", "demo-print", "-o", "x.pdf").exit_code == 0
    assert PdfReader("x.pdf").pages[0].extract_text().strip() == "hi"
    assert "Specimen tablet" in run("tablets", "--profiles").output


@pytest.mark.parametrize("settings", ["kiosk-init.toml", "kiosk.toml"])
def test_a_kiosks_settings(settings):
    assert Kiosk(load_config(Path(settings))).admits_staff("4071")


def test_a_kiosks_counts_vault_and_study(run):
    assert run("kiosk", "counts").output.splitlines()[1:] == ["2027-01-04,1,1,0,0,1,0,0,0,1"]
    assert run("kiosk", "copy", "W64W-YXA7-FEAA", "x.hand").exit_code == 0
    assert Hand.import_file("x.hand").seen
    [session] = (study := Study(Path("kiosk"))).sessions()
    assert study.knows("MFMY-6HHN-MXPF") and {sample.text for sample in session.samples} == {"minimum", "lullaby"}
    assert run("kiosk", "export", "out").exit_code == 0 and list(Path("out").glob("*/*.inkml"))


def test_reading_changes_nothing_that_was_stored(run, drive, home):
    def stored():
        paths = [*home.glob("hands/*"), *home.glob("drafts/*"), *home.glob("cards/*"), *Path().glob("*.inkjob")]
        return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in paths}

    shutil.copy(Path(__file__).parent / "hand/data/format-1.hand", home / "hands/old.hand")
    before = stored()
    for name in ("old", "specimen"):
        assert run("write", "hello", "--hand", name, "-o", f"{name}.pdf").exit_code == 0
    assert run("job", "list", "cards.inkjob").exit_code == 0
    drive().click("My writing", "Hi Jo (birthday)", "Back", "Dear Sam, Thank you. [[Love, Gran]]", "Back")
    assert stored() == before


def test_a_changed_card_takes_the_place_of_the_early_one(drive, home):
    driver = drive()
    driver.click("My writing", "Hi Jo (birthday)")
    driver.type("e")
    driver.click("Back")
    assert [saved.title for saved in saved_cards()] == ["Hi Joe (birthday)"]


@pytest.mark.parametrize("spoil", [lambda whole: b"Think".join(whole.rsplit(b"Thank", 1)), lambda whole: whole[:-40]])
def test_damage_to_an_early_draft_is_noticed_and_its_words_rescued(spoil, home):
    [path] = home.glob("drafts/*")
    path.write_bytes(spoil(path.read_bytes()))
    with pytest.raises(DamagedError):
        read_draft(path, Store(), Hand.load())
    assert "read them over" in rescue(path).lost[-1]
    text = read_draft(path, Store(), Hand.load())[0].manuscript.text
    assert text.replace("Think", "Thank").strip() == "Dear Sam,\nThank you. [[Love, Gran]]"


def test_a_flipped_bit_in_a_hand_is_mended(home):
    ink, path = Hand.load("specimen").samples[0].ink.xy, home / "hands/specimen.hand"
    path.write_bytes(flipped(path.read_bytes(), 8 * 200))
    assert rescue(path).lost == () and (Hand.load("specimen").samples[0].ink.xy == ink).all()
