"""A save is all or nothing, and leaves nothing behind."""

import errno
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from inkpad import FileError, Hand, Page
from inkpad.storage import files
from inkpad.workflows.editor.drafts import saved_drafts

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
OLD = {"a": b"old a", "b": b"old b", "stale": b"old stale"}
NEW = {"a": b"new a", "b": b"new b", "c": b"new c"}
SAVE = f"""
import itertools, os, sys
from pathlib import Path
from inkpad.storage import files
steps, last, signal = itertools.count(1), int(sys.argv[1]), int(sys.argv[2])
def stopping(call):
    def step(*arguments, **options):
        if next(steps) == last:
            os.kill(os.getpid(), signal)
        return call(*arguments, **options)
    return step
for name in ("fsync", "replace", "link", "unlink"):
    setattr(os, name, stopping(getattr(os, name)))
new = [(Path("out", name), content) for name, content in {NEW}.items()]
files.save_files(new, overwrite=True, remove=[Path("out/stale")])
"""


def put(contents):
    (out := Path("out")).mkdir(exist_ok=True)
    for name, content in contents.items():
        (out / name).write_bytes(content)


def held():
    return {path.name: path.is_file() and path.read_bytes() for path in Path("out").iterdir()}


def stopped_at(step, how):
    return subprocess.run([sys.executable, "-c", SAVE, str(step), str(int(how))]).returncode


@posix_only
@pytest.mark.parametrize(("step", "left"), [(1, OLD), (5, OLD), (10, OLD), (12, OLD), (13, OLD), (16, NEW)])
def test_a_killed_save_is_undone_and_cleared_by_the_next_command(step, left, run, home):
    put(OLD)
    home.mkdir()
    assert stopped_at(step, signal.SIGKILL) == -signal.SIGKILL
    assert any(name.endswith(".part") for name in held())
    run("templates")
    assert held() == left and not list(home.iterdir())


@posix_only
@pytest.mark.parametrize("step", [2, 11])
def test_a_terminated_save_clears_up_at_once(step, home):
    put(OLD)
    home.mkdir()
    assert stopped_at(step, signal.SIGTERM) == -signal.SIGTERM
    assert held() == OLD and not list(home.iterdir())


@posix_only
def test_a_save_in_the_same_folder_clears_up_and_spares_what_was_saved_since(monkeypatch, tmp_path):
    put(OLD)
    stopped_at(12, signal.SIGKILL)
    Path("out/a").write_bytes(b"changed by hand")
    monkeypatch.setenv("INKPAD_HOME", str(tmp_path / "another machine"))
    files.save_file(Path("out/d"), b"d", overwrite=False)
    assert held() == OLD | {"a": b"changed by hand", "d": b"d"}


@pytest.mark.parametrize("links", [True, False])
def test_a_file_that_cannot_be_replaced_undoes_the_others(monkeypatch, links):
    def refuse(*_):
        raise PermissionError(errno.EACCES, "in use")

    put(OLD)
    replace = os.replace
    monkeypatch.setattr(os, "replace", lambda new, to: (refuse if Path(to).name == "c" else replace)(new, to))
    monkeypatch.setattr(os, "link", os.link if links else refuse)
    with pytest.raises(FileError, match="in use"):
        files.save_files([(Path("out", name), content) for name, content in NEW.items()], overwrite=True)
    assert held() == OLD


def test_a_running_save_is_not_a_leftover():
    def contents():
        yield Path("out/a"), NEW["a"]
        (other := threading.Thread(target=files.clear_leftovers)).start()
        other.join()
        files.save_file(Path("out/c"), NEW["c"], overwrite=False)
        yield Path("out/b"), NEW["b"]

    put({})
    files.save_files(contents(), overwrite=False)
    assert held() == NEW


def test_fewer_sheets_leave_none_of_the_earlier_ones():
    def save(lines, name="out/x.svg"):
        Hand.load("demo-print").write("hello\n" * lines, Page("60x24", margin_mm=4), seed=0).save(name, overwrite=True)

    put({})
    save(3)
    assert len(held()) == 3
    save(1, "out/x-4.svg")
    save(2)
    assert sorted(held()) == ["x-1.svg", "x-2.svg", "x-4.svg"]
    save(1)
    assert sorted(held()) == ["x-4.svg", "x.svg"]


@posix_only
def test_erasing_overwrites_but_spares_a_linked_backup():
    put(OLD)
    os.link("out/b", "backup")
    with open("out/a", "rb") as still_open:
        files.erase(Path("out"))
        assert still_open.read() == bytes(len(OLD["a"]))
    assert not Path("out").exists() and Path("backup").read_bytes() == OLD["b"]


@posix_only
def test_a_terminated_app_keeps_the_last_key_that_was_typed(monkeypatch):
    script = """
import os, threading
from inkpad.app.start import open_app
from inkpad.app.screens.write.editor import new_letter
from inkpad.storage import autosave
autosave.SAVE_DELAY_S = 5
app = open_app()
app.prefer(contrast=True)
new_letter(app).editor.insert("last words")
threading.Timer(1, os.kill, (os.getpid(), 15)).start()
app.run()
"""
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
    assert [saved.title for saved in saved_drafts()] == ["last words"]
