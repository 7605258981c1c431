import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from pypdf import PdfReader

from inkpad import Hand, Page, Store


def test_from_ink_to_card(run, ink_file):
    enrolled = run("enroll", "gran", ink_file())
    assert "Added 2 samples to gran" in enrolled.output and "Seen: abcdefghijklmnopqrstuvwxyz\n" in enrolled.output
    assert "in gran" in run("write", "Happy birthday!", "-o", "card.pdf").output
    assert PdfReader("card.pdf").pages[0].extract_text().split() == ["Happy", "birthday!"]


def test_the_command_writes_what_python_does(run):
    options = "--page A6 --landscape --margin 5,6,7,8 --size 4 --align centre --colour teal --pen-width 0.3"
    run("write", "Hello there", "-o", "a.svg", "--hand", "demo-print", "--seed", 5, "--neatness", 1, *options.split())
    page = Page("a6", landscape=True, margin_mm=(5, 6, 7, 8), size_mm=4, align="centre", colour="teal", pen_mm=0.3)
    Hand.load("demo-print").write("Hello there", page, seed=5, neatness=1).save("b.svg")
    assert Path("a.svg").read_bytes() == Path("b.svg").read_bytes()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["“Café” \u2013 it\u2019s £5…\r\nBye", "Zoë"])
def test_text_from_an_argument_a_file_or_a_pipe(run, encoding, text):
    Path("note.txt").write_bytes(text.encode(encoding))
    run("write", text, "-o", "0.svg", "--seed", 1)
    run("write", "--input", "note.txt", "-o", "1.svg", "--seed", 1)
    run("write", "-o", "2.svg", "--seed", 1, input=text.encode(encoding))
    assert len({Path(f"{n}.svg").read_bytes() for n in range(3)}) == 1


def test_managing_a_hand(run, mine, ink_file):
    run("enroll", "mine", ink_file("later writing"))
    for step in ("exclude mine 2", "freeze mine", "rename mine ours", "backup ours ."):
        assert run("hands", *step.split()).exit_code == 0
    assert run("hands", "import", next(Path().glob("ours *.hand")), "--name", "copy").exit_code == 0
    assert "2 sessions, frozen" in run("hands").output.splitlines()[0]
    shown = run("hands", "show", "copy").output
    assert "excluded" in shown and Path("copy-specimen.png").stat().st_size > 10_000
    assert "copy-specimen-2.png" in run("hands", "show", "copy").output
    for step in ("unfreeze copy", "restore copy 2"):
        assert run("hands", *step.split()).exit_code == 0
    assert not Hand.load("copy").sessions[1].excluded
    assert run("hands", "delete", "copy", input="n\n").exit_code == 1
    assert Store().names() == ["copy", "ours"]
    run("hands", "delete", "copy", "--yes")
    assert Store().names() == ["ours"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("write -o a.pdf", "no text"),
        ("write hi -o a.doc", "cannot tell the format"),
        ("write hi -o a.inkml --raster", "only strokes"),
        ("write hi -o nowhere/a.pdf", "No such file"),
        ("write hi -o a.pdf --hand nobody", "no hand called"),
        ("write hi -o a.pdf --hand ../x", "cannot be a hand's name"),
        ("write hi -o a.pdf --neatness 2", "neatness must be"),
        ("write hi -o a.pdf --margin wide", "margin"),
        ("write hi -o a.png --dpi 0", "dpi must be"),
        ("write hi -i note.txt -o a.pdf", "not both"),
        ("write -i missing.txt -o a.pdf", "cannot read missing.txt"),
        ("write 🎂 -o a.pdf", "BIRTHDAY CAKE"),
        ("enroll x missing.inkml", "cannot read"),
        ("hands import .", "cannot read"),
        ("hands delete demo-print --yes", "demo hands"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_nothing(run, arguments, cause):
    result = run(*arguments.split())
    assert result.exit_code == 1
    [message] = result.stderr.splitlines()
    assert cause in message
    assert {path.name for path in Path().iterdir()} <= {"home"}


def test_missing_models_are_named(run, monkeypatch, tmp_path):
    monkeypatch.setenv("INKPAD_MODELS", str(tmp_path))
    assert "cannot read the model" in run("write", "hi", "-o", "a.pdf").stderr


def test_writing_needs_no_torch_and_leaves_no_telemetry(tmp_path):
    script = "import sys, inkpad; inkpad.Hand.load().write('hi').save('a.pdf'); sys.exit('torch' in sys.modules)"
    (user := tmp_path / "user").mkdir()
    subprocess.run([sys.executable, "-c", script], check=True, env={"HOME": str(user), "INKPAD_HOME": str(user)})
    assert not list(user.iterdir())


def test_likeness_on_writers_that_the_models_never_saw(shared):
    pytest.importorskip("rapidfuzz")
    command = [sys.executable, shared / "judge/judge.py", "--no-read", "--command", f"{sys.executable} -m inkpad"]
    scores = json.loads(subprocess.run(command, check=True, capture_output=True, env=os.environ).stdout)["written"]
    assert scores["writer_id"] >= 0.88 and scores["style_distance"] <= 0.615


def test_backslash_n_starts_a_line_only_on_the_command_line(run):
    run("write", r"Dear Sam,\nThanks", "-o", "typed.pdf")
    run("write", "-o", "piped.pdf", input=r"C:\new")
    typed, piped = (PdfReader(name).pages[0].extract_text().split() for name in ("typed.pdf", "piped.pdf"))
    assert (typed, piped) == (["Dear", "Sam,", "Thanks"], [r"C:\new"])
