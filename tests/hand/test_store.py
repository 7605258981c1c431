import errno
import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest

from inkpad import FileError, Hand, HandError, Ink, Sample, Store
from inkpad.hand.enrolment import style_key
from inkpad.runtime.models import current_models

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions and signals")


def ink_of(hand):
    return hand.write("a quick test 42", seed=1).sheets[0].lines[0].ink.xy


def rewrite(path, change):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in change(members).items():
            archive.writestr(name, content)


def test_raw_ink_is_kept_exactly(samples):
    [line] = samples("remember me")
    channels = {"T": np.arange(len(line.ink.xy)) * 10.0 + 1.7e12, "F": np.linspace(0.2, 1, len(line.ink.xy))}
    Hand.enroll("new", Sample(line.text, Ink(line.ink.xy, line.ink.ends, channels)))
    [kept] = Hand.load("new").sessions[0].samples
    assert np.array_equal(kept.ink.xy, line.ink.xy) and np.array_equal(kept.ink.ends, line.ink.ends)
    assert all(np.array_equal(kept.ink.channels[name], values) for name, values in channels.items())


def test_a_file_made_from_the_format_description_opens(samples):
    [line] = samples("from the manual")
    sample = {"text": line.text, "channels": [], "strokes": [len(stroke) for stroke in line.ink.strokes]}
    session = {"date": "2027-01-02T10:00:00+00:00", "excluded": False, "samples": [sample]}
    with zipfile.ZipFile("old.hand", "w") as archive:
        archive.writestr(
            "hand.json", json.dumps({"format": "inkpad-hand", "version": 1, "frozen": True, "sessions": [session]})
        )
        archive.writestr("ink/1.f64", line.ink.xy.astype("<f8").tobytes())
    hand = Hand.import_file("old.hand")
    assert (hand.name, hand.frozen, hand.sessions[0].date.year, hand.seen) == ("old", True, 2027, "aefhlmnortu")


def test_back_up_rename_delete_and_import(mine):
    backup = mine.back_up(".")
    mine.rename("Gran Ó'Neil")
    assert Store().names() == ["Gran Ó'Neil"]
    Hand.delete("gran ó'neil")
    assert Store().names() == []
    assert np.allclose(ink_of(Hand.import_file(backup)), ink_of(mine), atol=0.05)


def test_nothing_is_replaced_unasked(mine, samples):
    other = Hand.enroll("other", *samples("another hand")).hand
    mine.export("mine.hand")
    for action in (lambda: other.rename("Mine"), lambda: Hand.import_file("mine.hand")):
        with pytest.raises(HandError, match="already a hand"):
            action()
    with pytest.raises(FileError, match="exists"):
        other.export("mine.hand")
    assert Hand.load("mine").seen == mine.seen


def test_an_excluded_session_leaves_no_trace_until_restored(mine, samples):
    both = Hand.enroll("mine", *samples("shaky later writing", "demo-cursive")).hand
    assert np.array_equal(ink_of(both.exclude(2)), ink_of(mine))
    with pytest.raises(HandError, match="no usable ink"):
        both.exclude(1)
    with pytest.raises(HandError, match="no session 3"):
        both.exclude(3)
    assert np.allclose(both.restore(2).style.writer, both.style.writer)
    assert not np.allclose(both.style.writer, mine.style.writer)


def test_a_frozen_hand_refuses_change(mine, samples):
    mine.freeze()
    more = samples("more ink")
    for action in (lambda: Hand.enroll("mine", *more), lambda: mine.exclude(1), lambda: Hand.delete("mine")):
        with pytest.raises(HandError, match="frozen"):
            action()
    mine.unfreeze()
    assert Hand.enroll("mine", *more).added == 1


@pytest.mark.parametrize(
    "name", ["../x", "a/b", "a\\b", "", ".hidden", "-x", "nul", "x" * 61, "a\0b", "a\nb", "demo-mine"]
)
def test_unsafe_names_are_refused(name, samples, tmp_path):
    with pytest.raises(HandError, match="name"):
        Hand.enroll(name, *samples("hello"))
    assert not list(tmp_path.rglob("*.hand"))


def test_with_no_name_the_only_hand_is_meant(samples):
    assert Hand.load().name.startswith("demo-")
    Hand.enroll("one", *samples())
    assert Hand.load().name == "one"
    Hand.enroll("two", *samples())
    with pytest.raises(HandError, match="none was named"):
        Hand.load()


def test_damage_anywhere_is_reported_or_harmless(mine, home):
    path, [first, _] = home / "hands/mine.hand", mine.sessions[0].samples
    whole = path.read_bytes()
    for at in [*range(0, 60, 7), *range(100, len(whole), len(whole) // 12), *range(len(whole) - 220, len(whole), 9)]:
        path.write_bytes(damaged := whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1 :])
        try:
            assert np.array_equal(Hand.load("mine").sessions[0].samples[0].ink.xy, first.ink.xy)
        except HandError:
            assert path.read_bytes() == damaged


def test_a_damaged_hand_is_not_enrolled_over(mine, samples, home, run):
    (home / "hands/mine.hand").write_bytes(b"PK")
    with pytest.raises(HandError, match="damaged"):
        Hand.enroll("mine", *samples("hello"))
    assert (home / "hands/mine.hand").read_bytes() == b"PK"
    assert "damaged" in run("hands").output


def test_a_newer_format_is_left_alone(mine, home):
    rewrite(
        home / "hands/mine.hand", lambda m: m | {"hand.json": m["hand.json"].replace(b'"version": 2', b'"version": 3')}
    )
    with pytest.raises(HandError, match="newer inkpad"):
        Hand.load("mine")


def test_a_style_from_other_models_is_learned_again(mine, home):
    rewrite(
        home / "hands/mine.hand",
        lambda members: {name.replace("style/", "style/old"): c for name, c in members.items()},
    )
    assert np.allclose(Hand.load("mine").style.writer, mine.style.writer, atol=0.02)
    assert Store().read("mine", style_key(current_models())).style


def test_demo_hands_are_varied_current_and_fixed():
    store = Store()
    styles = [store.read(name, style_key(current_models())).style for name in store.demo_names()]
    assert len(styles) >= 6 and all(styles)
    strokes = [
        len(Hand.load(n).write("unnumbered meadows", seed=0).sheets[0].lines[0].ink.ends) for n in store.demo_names()
    ]
    assert min(strokes) <= 6 and max(strokes) >= 16
    with pytest.raises(HandError):
        Hand.load("demo-print").unfreeze()


@posix_only
def test_hands_are_private(mine, home):
    mine.export("mine.hand")
    assert not any(path.stat().st_mode & 0o077 for path in [home, *home.rglob("*"), Path("mine.hand")])


def test_a_full_disk_loses_nothing(mine, samples, home, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = {path: path.read_bytes() for path in home.glob("hands/*")}
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(FileError, match="No space left"):
        Hand.enroll("mine", *samples("more ink"))
    assert {path: path.read_bytes() for path in home.glob("hands/*")} == before


@posix_only
def test_a_kill_during_a_save_loses_nothing_and_blocks_nothing(mine, ink_file, home):
    path = ink_file("more ink")
    script = (
        f"import os, inkpad; os.fsync = lambda _: os.kill(os.getpid(), 9); inkpad.Hand.enroll('mine', {str(path)!r})"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == -9
    assert len(Hand.load("mine").sessions) == 1
    assert Hand.enroll("mine", path).added == 1
    assert not list(home.rglob("*.part"))


def test_enrolments_at_once_all_land(ink_file):
    paths = [ink_file(text) for text in ("first words", "second thoughts", "third time")]
    running = [subprocess.Popen([sys.executable, "-m", "inkpad", "enroll", "busy", path]) for path in paths]
    assert [process.wait() for process in running] == [0, 0, 0]
    assert len(Hand.load("busy").sessions) == 3
