import itertools
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import reportlab

from fake_paper import page_of, save
from inkpad import Hand, Page
from inkpad.glyphs.codec import POINTS
from inkpad.runtime.sessions import Session
from inkpad.scan.lines.lettering import LABELS
from inkpad.scan.lines.strips import SPACE
from inkpad.text.alphabet import CHARACTERS

torch = pytest.importorskip("torch", reason="needs the train extra")

from inkpad.glyphs.warping import warp_onto  # noqa: E402
from inkpad.training.corpus import read_corpus  # noqa: E402
from inkpad.training.line_pipeline import kept_lines  # noqa: E402
from inkpad.training.loop import fit  # noqa: E402


def test_warping_undoes_a_change_of_pace():
    def loop(share):
        return np.column_stack([share + np.cos(6 * share) / 2, np.sin(6 * share)])[None].astype(np.float32)

    even, hurried = loop(np.linspace(0, 1, POINTS)), loop(np.linspace(0, 1, POINTS) ** 1.3)
    assert np.abs(warp_onto(even, hurried, np.array([1])) - even).mean() < np.abs(hurried - even).mean() / 3


def test_a_stopped_run_goes_on_from_its_checkpoint(monkeypatch):
    monkeypatch.setattr("inkpad.training.loop.SAVE_EVERY_S", 0)
    seen = []

    def train(stop_at):
        network = torch.nn.Linear(1, 1)

        def loss_at(done, _):
            seen.append((done, network.bias.item()))
            if done > stop_at:
                raise KeyboardInterrupt
            return network.bias.square().sum()

        fit(network, lambda: loss_at, 1.0, Path("net.npz"))

    with pytest.raises(KeyboardInterrupt):
        train(stop_at=0.3)
    stopped = len(seen)
    train(stop_at=1)
    assert seen[stopped] == seen[stopped - 1]


def test_a_packed_corpus_is_read_with_y_down():
    columns = {"dx": [0, 50, 50, 0], "dy": [0, 100, 0, 0], "letter": [-1] * 4, "stroke_points": [2, 1, 1]}
    np.savez("corpus.npz", **columns, sample_strokes=[2, 1], text=["ab", "c"], writer=["x", "y"])
    first, second = read_corpus(Path("corpus.npz"))
    assert [stroke.tolist() for stroke in first.sample.ink.strokes] == [[[0, 0], [1, -2]], [[2, -2]]]
    assert (second.writer, second.sample.text) == ("y", "c")


def test_models_trained_on_a_folder_of_ink_enrol_and_write(run, monkeypatch, ink_file):
    words, mine = "\n".join(["dog", "old", "good", "log", "gold"] * 6), ink_file("good\nold\ndog", seed=9)
    for hand in ("demo-print", "demo-round", "demo-italic"):
        Path("ink", hand).mkdir(parents=True)
        Hand.load(hand).write(words, Page("none"), seed=0).save(Path("ink", hand, "words.inkml"))
    assert run("train", "ink", "-o", "ink", "--minutes", 0.9).exit_code == 1
    assert run("train", "ink", "-o", "new", "--minutes", 0.9).exit_code == 0
    assert "another run" in run("train", "ink", "-o", "new", "--minutes", 5).stderr
    monkeypatch.setenv("INKPAD_MODELS", str(Path("new").resolve()))
    [line] = Hand.enroll("mine", mine).hand.write("go lo").sheets[0].lines
    assert 8 < np.ptp(line.ink.xy[:, 0]) < 30
    assert "cannot write 'z'" in run("write", "zoo", "-o", "a.pdf").stderr


def test_a_line_reader_is_trained_from_pages_ink_and_fonts(run, ink_file):
    for folder in ("ink", "pages", "fonts/print"):
        Path(folder).mkdir(parents=True)
    shutil.copy(ink_file(), "ink")
    shutil.copy(Path(reportlab.__file__).parent / "fonts" / "Vera.ttf", "fonts/print")
    rows, columns, _ = (page := page_of("a few words on one line")).shape
    line = {"text": "a few words on one line", "baseline": [[48, rows - 50], [columns - 48, rows - 50]]}
    Path("pages/lines.jsonl").write_text(json.dumps({"file": "a.png", "writer": "a", "lines": [line]}))
    command = ("train", "ink", "--pages", "pages", "--fonts", "fonts", "-o", "new", "--minutes", 0.02)
    assert "a.png" in run(*command).stderr
    save(page, "pages/a.png")
    assert run(*command).exit_code == 0
    [example] = kept_lines(Path("new/work"))
    placed = example.classes[(example.classes >= 0) & (example.classes < SPACE)] // 2
    assert "words" in "".join(CHARACTERS[token] for token, _ in itertools.groupby(placed))
    labels, *_ = Session(Path("new/lines.onnx").read_bytes())({"strip": np.zeros((1, 48, 200), np.float32)})
    assert labels.shape == (1, 50, len(LABELS))
