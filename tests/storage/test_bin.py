"""A deletion can be undone, and what is erased is gone."""

import shutil
from pathlib import Path

import numpy as np
import pytest

import stored
from inkpad import Bin, Hand, Store
from inkpad.app.preferences import change_preferences, load_preferences
from inkpad.workflows.banking.bank import Bank
from inkpad.workflows.kiosk.study import Study
from inkpad.workflows.kiosk.vault import Vault


def everything(home):
    return [path for path in home.rglob("*") if path.is_file() and path.stat().st_size]


def test_a_deleted_hand_comes_back_as_it_was_and_replaces_nothing(mine, samples, run):
    content = Store().content("mine")
    run("hands", "delete", "mine", "--yes")
    assert Store().names() == [] and run("bin").output.split()[-2:] == ["hand", "mine"]
    Hand.enroll("mine", *samples("another hand"))
    assert "mine 2" in run("bin", "restore", "mine").output
    assert Store().content("mine 2") == content and run("bin").output == "The bin is empty.\n"


def test_a_deleted_phrase_comes_back_to_its_renamed_hand(mine, samples, run):
    [phrase] = samples("Love, Gran")
    mine.keep_phrase(phrase).forget_phrase("love, gran").rename("Gran")
    assert run("bin", "restore", 1).exit_code == 0
    assert np.array_equal(Hand.load("Gran").phrases[0].ink.xy, phrase.ink.xy) and not Bin().items()


def test_erasing_a_hand_leaves_no_cache_phrase_or_copy(samples, home, run):
    for erase in (["hands", "delete", "old", "--for-good"], ["bin", "erase", "old"], ["bin", "empty"]):
        Store().folder.mkdir(parents=True, exist_ok=True)
        shutil.copy(Path(__file__).parents[1] / "hand/data/format-1.hand", Store().path("old"))
        Hand.load("old").unfreeze().keep_phrase(samples("Gran")[0]).forget_phrase("Gran")
        shutil.copy(Path(__file__).parents[1] / "hand/data/format-1.hand", Store().path("other"))
        Hand.load("other").rename("gone").unfreeze()
        Hand.delete("gone", for_good=True)
        if erase[0] == "bin":
            Hand.delete("old")
        assert everything(home) and run(*erase, "--yes").exit_code == 0
        assert not everything(home)


@pytest.mark.parametrize("erase", ["hands delete Philippa --for-good", "bin erase Philippa", "bin empty"])
@pytest.mark.parametrize("shared_copy", [False, True])
def test_erasing_a_hand_takes_its_name_and_family_from_the_settings(mine, home, run, erase, shared_copy):
    Bank(mine).with_family(["Kept"])
    source = Hand.load("demo-round")
    source.export("round.hand")
    hand = Hand.import_file("round.hand" if shared_copy else source.back_up("."), "Philippa").unfreeze()
    Bank(hand).with_family(["Quentin"])
    change_preferences(hand="Philippa", switches=1)
    if erase.startswith("bin"):
        Hand.delete("Philippa")
    assert run(*erase.split(), "--yes").exit_code == 0
    assert not [path for path in everything(home) for word in (b"Philippa", b"Quentin") if word in path.read_bytes()]
    assert Bank(mine).choices.family == ("Kept",) and load_preferences(pytest.fail).switches == 1


def test_erasing_a_hand_keeps_the_banks_of_binned_and_damaged_ones(mine, samples):
    other = Hand.enroll("other", *samples(seed=1)).hand
    for hand in (mine, other):
        Bank(hand).with_family([hand.name])
    Hand.import_file(mine.back_up("."), "twin")
    Hand.delete("mine")
    Store().path("other").write_bytes(b"?")
    Hand.delete("twin", for_good=True)
    assert [Bank(hand).choices.family for hand in (mine, other)] == [("mine",), ("other",)]


def test_erasing_a_hand_clears_what_a_refused_enrolment_left(mine, ink_file, home, run):
    assert "2 writers" in run("enroll", "new", ink_file(), ink_file(hand="demo-cursive")).stderr
    run("bin", "empty", "--yes")
    assert everything(home / "reading")
    Hand.delete("mine", for_good=True)
    assert not everything(home)


def test_asking_for_a_deleted_hand_says_where_it_is(mine, run):
    Hand.delete("mine")
    for command in ("write hi -o a.pdf --hand Mine", "hands delete mine --for-good --yes"):
        assert "is in the bin; `inkpad bin restore" in run(*command.split()).stderr


def test_a_kiosk_forgets_by_overwriting(home):
    paths = [stored.kept_hand().path, stored.study_session().path]
    with paths[0].open("rb") as hand, paths[1].open("rb") as session:
        Vault(home / "kiosk", 30).erase(stored.CODE)
        Study(home / "kiosk").withdraw(stored.CODE)
        assert set(hand.read() + session.read()) == {0}
    assert not everything(home / "kiosk") and not Bin().items()


def test_the_app_puts_back_and_erases(mine, drive, home):
    draft = stored.draft()
    before, driver = draft.opened(), drive()
    driver.click("My handwriting", "Delete", "Delete it", "My writing", "Delete", "Delete it", "Bin")
    assert [item.kind for item in Bin().items()] == ["draft", "hand"] and not driver.overlaps()
    driver.click("Put back 2", "Put back")
    assert driver.app.hand.name == "mine" and draft.opened() == before
    driver.click("Back", "Delete", "Delete it", "Bin", "Erase", "Erase for good")
    assert not list(home.rglob("*.inkpad"))
