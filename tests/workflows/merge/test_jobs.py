"""A job is kept whole, and holds only what shows."""

import errno
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from inkpad.workflows.merge.jobs import load_job

GUESTS = "name,street,town,note\nAnn,1 High St,York,owes us money\nBob,2 Low Rd,Hull,\nCy,3 Mid Way,Ely,\n"


@pytest.fixture
def merge(run):
    Path("out").mkdir()

    def merge(*options, guests=GUESTS, text="Dear {name}", template="note-card"):
        Path("secret-list.csv").write_text(guests)
        usual = ("--hand", "demo-print", "-t", template, "--text", text, "-o", "out/cards.pdf", "--force")
        return run("merge", "secret-list.csv", *usual, *options)

    return merge


def held():
    return {path.name: path.read_bytes() for path in Path("out").iterdir()}


def test_edits_at_once_are_all_kept(merge):
    merge()
    edit = [sys.executable, "-m", "inkpad", "job", "edit", "out/cards.inkjob"]
    running = [subprocess.Popen([*edit, str(row), "--text", f"Changed {row}"]) for row in (2, 3, 4)]
    assert [process.wait() for process in running] == [0, 0, 0]
    texts = [entry.texts[0]["message"] for entry in load_job("out/cards.inkjob").entries]
    assert texts == ["Changed 2", "Changed 3", "Changed 4"]


def test_a_photo_is_encoded_once_however_often_the_job_is_edited(merge, run):
    Image.fromarray(np.random.default_rng(0).integers(0, 256, (301, 333, 3), np.uint8)).save("photo.jpg")
    merge("--background", "photo.jpg", "--bleed", "3")
    photo = load_job("out/cards.inkjob").templates[0].backgrounds["front"].content
    assert run("job", "edit", "out/cards.inkjob", 2, "--text", "Changed").exit_code == 0
    assert load_job("out/cards.inkjob").templates[0].backgrounds["front"].content == photo
    run("job", "export", "out/cards.inkjob", "-o", "again.pdf")
    assert photo in Path("again.pdf").read_bytes() and photo in Path("out/cards.pdf").read_bytes()


def test_with_room_for_the_pdf_alone_nothing_changes(merge, monkeypatch):
    def fsync(descriptor):
        synced.append(descriptor)
        if len(synced) > 1:
            raise OSError(errno.ENOSPC, "No space left on device")

    merge()
    before, synced = held(), []
    monkeypatch.setattr(os, "fsync", fsync)
    assert "No space left" in merge(text="Hello {name}").stderr
    assert held() == before


def test_a_merge_made_again_leaves_none_of_the_earlier_files(merge):
    merge("--each", "--address", r"{name}\n{street}\n{town}")
    assert len(held()) == 7
    Path("out/cards-2019.pdf").write_bytes(b"another year's")
    merge("--each", guests="name\nAnne\n")
    assert sorted(held()) == ["cards-2-Anne.pdf", "cards-2019.pdf", "cards.inkjob"]


def test_a_job_holds_no_unused_cell_path_or_wording(merge, run):
    run("templates", "copy", "birthday", "mine.toml")
    Path("balloons.pdf").rename("for-my-eyes.pdf")
    design = Path("mine.toml").read_text().replace("balloons", "for-my-eyes").replace("Happy", "Replaced")
    Path("mine.toml").write_text(design)
    assert merge("--box", "front=Hooray", template="mine.toml").exit_code == 0
    job = held()["cards.inkjob"]
    assert b"Dear Ann" in job
    assert not [word for word in (b"owes", b"High St", b"secret-list", b"for-my-eyes", b"Replaced") if word in job]


def test_a_name_that_was_edited_out_leaves_the_job(merge, run):
    merge(guests="name\nAnnabel\nBob\n")
    run("job", "edit", "out/cards.inkjob", 2, "--text", "Dear friend")
    assert b"Annabel" not in held()["cards.inkjob"]


def test_a_merge_names_the_letters_that_were_made_up(merge, mine):
    assert "Z" not in mine.seen
    said = merge("--hand", "mine", guests="name\nZed\n", text="{name}").stdout
    assert "Made up, since mine has none of its own: Z" in said
