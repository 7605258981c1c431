"""Damage is noticed, what is sound is rescued, and a newer file is left alone."""

import io
import json
import random
import zipfile
from pathlib import Path

import msgspec
import numpy as np
import pytest

import stored
from inkpad import Bin, DamagedError, FileError, Hand, InkpadError, NewerError, Store, rescue
from inkpad.app.preferences import change_preferences, load_preferences
from inkpad.hand.record import FORMAT
from inkpad.printing.setups import Setup, load_setup, save_setup
from inkpad.storage.salvage import salvage
from inkpad.workflows.cards import typed_cards
from inkpad.workflows.editor import drafts
from inkpad.workflows.kiosk.ledger import Ledger
from inkpad.workflows.merge.jobs import load_job


def zeroed(path, member, share=0.5):
    """A block of a member is lost, as on a failing disk."""
    with zipfile.ZipFile(path) as archive:
        own = archive.getinfo(member)
    content, at = path.read_bytes(), own.header_offset + 30 + len(member) + int(share * own.compress_size)
    path.write_bytes(content[:at] + bytes(24) + content[at + 24 :])


def newer(path):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    head = next(iter(members))
    codec = msgspec.json if head.endswith("json") else msgspec.msgpack
    members[head] = members[f"spare/{head}"] = codec.encode(codec.decode(members[head]) | {"version": 99})
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path.read_bytes()


@pytest.mark.parametrize("kind", stored.EVERY_KIND)
def test_nothing_opens_changed_or_is_rewritten_by_reading(kind):
    file, chance = kind(), random.Random(0)
    whole, right = file.path.read_bytes(), file.opened()
    for trial in range(12):
        file.path.write_bytes(damaged := stored.spoilt(whole, chance, cut=trial % 4 == 0))
        try:
            assert file.opened() == right
        except InkpadError as error:
            assert "damaged" in str(error) or "newer" in str(error)
        assert file.path.read_bytes() == damaged


@pytest.mark.parametrize("kind", stored.RESCUABLE)
def test_a_flipped_bit_is_mended(kind):
    file, chance = kind(), random.Random(1)
    whole, right = file.path.read_bytes(), file.opened()
    for trial in range(4):
        file.path.write_bytes(stored.spoilt(whole, chance, cut=False))
        assert rescue(file.path, f"{trial}").lost == ()
        file.path.write_bytes(Path(f"{trial}").read_bytes())
        assert file.opened() == right


def test_a_flipped_bit_is_mended_in_compressed_ink_as_earlier_versions_stored_it():
    ink = np.arange(300.0).tobytes()
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("ink/1.f64", ink)
    assert salvage(stored.flipped(stream.getvalue(), 8 * 300), FORMAT).sound == {"ink/1.f64": ink}


def test_a_hand_loses_only_the_line_that_was_damaged(run):
    path = stored.hand().path
    zeroed(path, "ink/1.f64", 0.9)
    damaged = path.read_bytes()
    assert "`inkpad rescue`" in run("write", "hi", "--hand", "gran", "-o", "x.pdf").stderr
    assert "Lost: the ink of “over a very lazy dog today”" in run("rescue", "gran").output
    hand = Hand.load("gran")
    assert [sample.text for sample in (*hand.samples, *hand.phrases)] == ["the quick brown fox jumps", "Love, Gran"]
    [original] = Bin().items()
    assert hand.frozen and (original.kind, original.binned.path.read_bytes()) == ("damaged hand", damaged)


def test_a_hand_with_no_ink_left_still_writes_with_its_letters():
    path, seen = stored.hand().path, Hand.load("gran").seen
    for share in (0.1, 0.9):
        zeroed(path, "ink/1.f64", share)
    assert len(rescue(path).lost) == 2
    assert not Hand.load("gran").samples and Hand.load("gran").seen == seen


def test_a_draft_that_was_cut_short_keeps_its_words_and_page():
    path = stored.draft().path
    path.write_bytes(path.read_bytes()[:2000])
    assert "written again" in rescue(path).lost[0]
    manuscript = drafts.read_draft(path, Store(), Hand.load())[0].manuscript
    assert (manuscript.text, manuscript.page.paper) == (stored.LETTER, "a5")


def test_a_job_from_elsewhere_is_left_as_it_is_and_only_its_damaged_row_is_written_again():
    path = stored.job().path
    before = load_job(path)
    zeroed(path, "rows/3")
    damaged, done = path.read_bytes(), rescue(path)
    assert done.lost == ("the ink of row 3, which was written again",) and path.read_bytes() == damaged
    assert [entry.inks for entry in load_job(done.path).entries] == [entry.inks for entry in before.entries]


def test_rescue_changes_nothing_that_is_whole_or_hopeless(run):
    path = stored.hand().path
    assert "not damaged" in run("rescue", "gran").stderr
    path.write_bytes(b"PK")
    with pytest.raises(FileError, match="nothing in"):
        rescue(path)
    assert path.read_bytes() == b"PK" and not Bin().items()


@pytest.mark.parametrize("kind", stored.RESCUABLE)
def test_a_newer_file_is_left_alone(kind):
    file = kind()
    content = newer(file.path)
    for action in (file.opened, lambda: rescue(file.path)):
        with pytest.raises(NewerError):
            action()
    assert file.path.read_bytes() == content


@pytest.mark.parametrize(
    "spoil", [newer, lambda path: zeroed(path, "ink/1.f64"), lambda path: zeroed(path, "hand.json")]
)
def test_a_frozen_hand_that_cannot_be_opened_is_backed_up_and_never_deleted(spoil, run):
    spoil(path := stored.hand().path)
    content = path.read_bytes()
    assert run("hands", "delete", "gran", "--yes").exit_code == 1
    assert "just as it is" in run("hands", "backup", "gran", ".").stderr
    assert path.read_bytes() == next(Path().glob("gran *.hand")).read_bytes() == content


def test_a_damaged_hand_that_is_not_frozen_can_be_deleted(mine):
    zeroed(Store().path("mine"), "ink/1.f64")
    Hand.delete("mine")
    assert [item.title for item in Bin().items()] == ["mine"]


def test_newer_settings_are_never_overwritten(home):
    paths = [kind().path for kind in (stored.preferred, stored.printer, stored.counts)]
    for path in paths:
        table = json.loads(path.read_text())
        path.write_text(json.dumps(table | {next(iter(table)): 2, "more": True}))
    before, told = [path.read_bytes() for path in paths], []
    assert load_preferences(told.append).switches == 1 and "newer" in told[0]
    change_preferences(contrast=True)
    Ledger(home / "kiosk").count("visits")
    with pytest.raises(NewerError):
        save_setup("desk", Setup())
    assert [path.read_bytes() for path in paths] == before


def test_damaged_settings_fall_back_on_their_spare_and_are_kept(home, caplog):
    path = stored.printer().path
    path.write_text(edited := path.read_text().replace("1.5", "7.5"))
    assert load_setup("desk").right == 1.5 and "damaged" in caplog.text
    save_setup("desk", Setup(right=2))
    assert path.with_suffix(".damaged").read_text() == edited
    path.write_text("{")
    next(path.parent.glob(".*.spare")).unlink()
    with pytest.raises(DamagedError):
        load_setup("desk")


def test_two_writers_of_settings_lose_nothing(home):
    first, second = Ledger(home), Ledger(home)
    for ledger in (first, second, first):
        ledger.count("visits")
    assert Ledger(home).today["visits"] == 3


def test_a_newer_card_is_listed_and_outlives_another_on_its_template(drive, home):
    home.joinpath("cards").mkdir(parents=True)
    (path := home / "cards/birthday.json").write_text(content := '{"format": 2, "texts": {"message": "Mine"}}')
    driver = drive()
    driver.click("Write a card", "birthday")
    driver.type("Hi")
    driver.click("Back", "Back", "My writing", "(from a newer inkpad)")
    assert "newer inkpad" in driver.notice and path.read_text() == content
    assert len(typed_cards.saved_cards()) == 2


def test_the_app_offers_to_rescue_what_it_cannot_open(drive):
    for path, member in ((stored.hand().path, "ink/1.f64"), (stored.card().path, "ink")):
        zeroed(path, member)
    driver = drive()
    assert "“gran” cannot be opened" in driver.notice
    driver.click("Hands", "gran", "Rescue it")
    assert driver.app.hand.name == "gran" and "Rescued in part" in driver.notice
    driver.click("Back", "My writing", "Hi Jo (note-card)", "Rescue it")
    assert driver.app.screen.texts == {"message": "Hi Jo"}
