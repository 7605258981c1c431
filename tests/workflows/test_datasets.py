import json
from pathlib import Path

import pytest
from PIL import Image

from inkpad import FileError, Hand, SettingError, TextError, write_dataset
from inkpad.ink.reading import read_samples
from inkpad.workflows import datasets


def records(folder, split="train"):
    return [json.loads(line) for line in Path(folder, split, "metadata.jsonl").read_text().splitlines()]


def pictures(folder):
    return [path.read_bytes() for path in sorted(Path(folder).rglob("*.png"))]


def test_each_line_has_its_text_its_picture_and_its_ink(run):
    Path("text.txt").write_text('Say "when" & <stop>\n\nCafé   noir\n', "utf-8")
    assert "3 lines" in run("dataset", "data", "--lines", 3, "-i", "text.txt").output
    assert [record["text"] for record in records("data")] == ['Say "when" & <stop>', "Café noir", 'Say "when" & <stop>']
    for record in records("data"):
        [sample], picture = read_samples(Path("data", record["ink"])), Image.open(f"data/train/{record['file_name']}")
        x, y = (sample.ink.xy * datasets.DPI / 25.4).astype(int).T
        under = [picture.convert("L").getpixel(point) < 230 for point in zip(x.tolist(), y.tolist(), strict=True)]
        assert sample.text == record["text"] and sum(under) > 0.9 * len(under)


def test_no_writer_is_in_two_splits(monkeypatch):
    monkeypatch.setattr(datasets, "LINES_PER_WRITER", 1)
    assert write_dataset("data", 20, text="hello", seed=0).lines == {"train": 18, "validation": 1, "test": 1}
    writers = [record["writer"] for split in ("train", "validation", "test") for record in records("data", split)]
    assert len(set(writers)) == len(set(pictures("data"))) == 20


def test_hugging_face_opens_it(monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    library = pytest.importorskip("datasets", reason="needs Hugging Face's datasets")
    write_dataset("data", 2, text="hello")
    opened = library.load_dataset("imagefolder", data_dir="data", cache_dir="cache")["train"]
    assert [(row["text"], row["image"].format) for row in opened] == [("hello", "PNG")] * 2


def test_a_persons_hand_is_used_only_if_named(samples):
    write_dataset("before", 2, seed=5)
    own = Hand.enroll("mine", *samples()).hand
    write_dataset("after", 2, seed=5)
    write_dataset("named", 2, seed=5, hands=[own])
    assert pictures("before") == pictures("after") != pictures("named")


def test_a_fault_leaves_nothing():
    with pytest.raises(TextError):
        write_dataset("data", 2, text="fine\n漢")
    with pytest.raises(SettingError):
        write_dataset("data", 0)
    assert not Path("data").exists()
    Path("data").mkdir()
    Path("data/own.txt").touch()
    with pytest.raises(FileError, match="not empty"):
        write_dataset("data", 1)
