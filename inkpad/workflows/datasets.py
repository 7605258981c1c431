"""Labelled lines in made-up hands, for training a handwriting recogniser."""

import json
import secrets
import textwrap
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from inkpad.document import Document
from inkpad.errors import FileError, TextError
from inkpad.export import FORMATS
from inkpad.hand.blending import MOST_HANDS, Blend
from inkpad.hand.hand import SEED_RANGE, Hand
from inkpad.hand.store import Store
from inkpad.page.settings import Page, check_range
from inkpad.render.finish import Finish
from inkpad.storage.files import PathLike, reporting, save_files
from inkpad.text import language, spelling

MOST_LINES = 200_000
LINES_PER_WRITER = 20
HELD_OUT = {9: "validation", 19: "test"}  # Of each twenty writers. No writer is in two splits.
LINE_CHARACTERS, MADE_UP_WORDS = 48, (3, 8)
DPI, MARGIN_MM = 300, 1.5
SIZES_MM, NEATNESS = (2.0, 3.2), (0.0, 0.6)  # Each writer's x-height and neatness lie within these.
PENS = ("ballpoint", "ballpoint", "fountain", "felt", "pencil")
COLOURS = ("#1b2a57", "#101010", "#2038a0", "#30303a")
CONCENTRATION = 0.5  # Of the shares of a blend. Below 1, a writer is mostly like one or two hands.


@dataclass(frozen=True)
class Dataset:
    """What `write_dataset` made."""

    folder: Path
    lines: dict[str, int]  # In each split.
    writers: int
    seed: int


def write_dataset(
    folder: PathLike,
    lines: int = 1000,
    *,
    text: str | None = None,
    hands: Sequence[Hand] = (),
    seed: int | None = None,
    progress: Callable[[float], object] = lambda share: None,
) -> Dataset:
    """Write each line as a PNG and as InkML, in a new or empty folder that Hugging Face opens as an `imagefolder`.

    Each writer is a new blend of `hands`, or with none given, of the demo hands. The lines come from `text`, in turn
    and again from its start; with none, they are made up of common English words.
    """
    folder, seed = Path(folder), secrets.randbelow(SEED_RANGE) if seed is None else seed
    check_range("the number of lines", lines, 1, MOST_LINES)
    random = np.random.default_rng(abs(seed))
    texts = _made_up(lines, random) if text is None else _wrapped(text, lines)
    hands = hands or [Hand.load(name) for name in Store().demo_names()]
    groups = [texts[start : start + LINES_PER_WRITER] for start in range(0, lines, LINES_PER_WRITER)]
    splits = [HELD_OUT.get(writer % 20, "train") for writer in range(len(groups))]
    records: dict[str, list[str]] = {split: [] for split in splits}

    def contents() -> Iterator[tuple[Path, bytes]]:
        for writer, documents in enumerate(_documents(groups, hands, random)):
            for number, document in enumerate(documents):
                label = " ".join(line.text for line in document.sheets[0].lines)
                stem, split = f"{writer:05}-{number:02}", splits[writer]
                for suffix in (".png", ".inkml"):
                    made = FORMATS[suffix].files(document.printed, document.dynamics, Finish(dpi=DPI))
                    yield folder / split / f"{stem}{suffix}", next(made)
                record = {"file_name": f"{stem}.png", "text": label, "writer": writer, "ink": f"{split}/{stem}.inkml"}
                records[split].append(json.dumps(record) + "\n")
            progress((writer + 1) / len(groups))
        yield from ((folder / split / "metadata.jsonl", "".join(own).encode()) for split, own in records.items())

    with reporting(f"save {folder}"):
        if folder.exists() and any(folder.iterdir()):
            raise FileError(f"{folder} is not empty; name a new folder")
        new = [path for path in (folder, *(folder / split for split in records)) if not path.exists()]
        for path in new:
            path.mkdir(mode=0o700)
    try:
        save_files(contents(), overwrite=False)
    except BaseException:
        for path in reversed(new):
            with suppress(OSError):
                path.rmdir()
        raise
    return Dataset(folder, {split: len(own) for split, own in records.items()}, len(groups), seed)


def _documents(
    groups: Sequence[list[str]], hands: Sequence[Hand], random: np.random.Generator
) -> Iterator[list[Document]]:
    """For each group of lines, a new writer with a pen of their own."""
    size = min(max(len(hands), 2), MOST_HANDS)
    blends = [Blend([*hands, *hands][start : start + size]) for start in range(0, len(hands), size)]
    rare = {sign: word for texts in groups for text in texts for word in text.split() for sign in word}
    for blend in blends:  # A character that cannot be written should stop it now, not after an hour.
        blend.preview([1] * size).write("\n".join(set(rare.values())), Page("none"))
    for texts in groups:
        hand = blends[random.integers(len(blends))].preview(random.dirichlet([CONCENTRATION] * size).tolist())
        pen, colour = str(random.choice(PENS)), str(random.choice(COLOURS))
        page = Page("none", margin_mm=MARGIN_MM, size_mm=random.uniform(*SIZES_MM), pen=pen, colour=colour)
        neatness = random.uniform(*NEATNESS)
        yield [hand.write(text, page, neatness=neatness, seed=int(random.integers(SEED_RANGE))) for text in texts]


def _wrapped(text: str, count: int) -> list[str]:
    rows = (" ".join(spelling.visible(row).split()) for row in text.splitlines())
    if not (lines := [line for row in rows for line in textwrap.wrap(row, LINE_CHARACTERS)]):
        raise TextError("the text has no words")
    return [lines[number % len(lines)] for number in range(count)]


def _made_up(count: int, random: np.random.Generator) -> list[str]:
    """With capitals, numbers and stops among the words, so that a recogniser meets them."""
    words = sorted({*language.common_words(), *language.WORD.findall(" ".join(language.lines("prompts")))})

    def word() -> str:
        chosen, chance = words[random.integers(len(words))], random.random()
        chosen = str(random.integers(3000)) if chance < 0.04 else chosen.capitalize() if chance < 0.2 else chosen
        return chosen + (str(random.choice(list(",,,...!?;:"))) if random.random() < 0.15 else "")

    return [" ".join(word() for _ in range(random.integers(*MADE_UP_WORDS))) for _ in range(count)]
