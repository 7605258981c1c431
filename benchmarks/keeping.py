"""What damage and kills do to stored files. It needs Linux or macOS."""

import itertools
import logging.handlers
import os
import random
import shutil
import signal
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import stored
from inkpad import Bin, Hand, InkpadError, Store, rescue
from inkpad.app import preferences
from inkpad.hand.record import unpack
from inkpad.storage import files
from inkpad.storage.autosave import Autosaver
from inkpad.workflows.editor import drafts
from inkpad.workflows.merge import jobs
from rig import timed

DAMAGED, RESCUED, KILLS = 1000, 200, 200
LONGEST_RUN_S = 0.06  # Before a kill. It spans several saves.
EARLY_DRAFT = next(Path(__file__).parents[1].glob("tests/data/0.2.0/home/drafts/*"))
WARNINGS = logging.handlers.BufferingHandler(100)

Saving = tuple[Callable[[int], object], Callable[[], object]]  # Saves version 0 or 1; opens what is there.


def rows() -> Iterator[tuple[str, str]]:
    logging.getLogger("inkpad").addHandler(WARNINGS)
    made = [kind() for kind in stored.EVERY_KIND]
    yield f"{DAMAGED:,} files of {len(made)} kinds, with a flipped bit or a cut end", _damage(made, DAMAGED)
    early, demo = Path(shutil.copy(EARLY_DRAFT, "early")), Hand.load("demo-print")
    control = stored.Stored(early, lambda: drafts.pack(drafts.read_draft(early, Store(), demo)[0]))
    yield "The same, to 200 drafts that 0.2.0 saved with no checksum", _damage([control], 200)
    for cut, harm in enumerate(("a flipped bit", "a cut end")):
        yield f"Rescue {RESCUED // 2} hands, drafts, cards and jobs with {harm}", _rescues(made, bool(cut))
    yield f"{KILLS} kills during saves of six kinds", _kills(list(_savings(made)), KILLS)
    plain = Path("plain")
    control_saving: Saving = lambda version: plain.write_bytes(bytes([version]) * 2_000_000), plain.read_bytes
    yield "The same, 20 times, to a plain write", _kills([control_saving], 20)
    for count in (10, 100):
        contents = [(Path(f"{number}.svg"), bytes(50_000)) for number in range(count)]
        yield (
            f"Save {count:,} files of 50 kB over earlier ones",
            timed(lambda own=contents: files.save_files(own, overwrite=True)),
        )


def _summary(counts: Counter[str], *names: str) -> str:
    return ", ".join(f"{counts[name]} {name}" for name in names)


def _damage(made: list[stored.Stored], trials: int) -> str:
    chance, counts = random.Random(0), Counter[str]()
    for file in made:
        whole, right = file.path.read_bytes(), file.opened()
        for trial in range(trials // len(made)):
            file.path.write_bytes(stored.spoilt(whole, chance, cut=trial % 4 == 0))
            WARNINGS.flush()
            try:
                same = file.opened() == right
                counts[
                    "opened as saved" if same else "refused or warned of" if WARNINGS.buffer else "opened changed"
                ] += 1
            except InkpadError:
                counts["refused or warned of"] += 1
        file.path.write_bytes(whole)
    return _summary(counts, "opened changed", "refused or warned of", "opened as saved")


def _rescues(made: list[stored.Stored], cut: bool) -> str:
    chance, counts, output = random.Random(1), Counter[str](), Path("rescued")
    for file in made[: len(stored.RESCUABLE)]:
        whole, right = file.path.read_bytes(), file.opened()
        for _ in range(RESCUED // 2 // len(stored.RESCUABLE)):
            file.path.write_bytes(stored.spoilt(whole, chance, cut))
            try:
                lost = rescue(file.path, output).lost
            except InkpadError:
                counts["not at all"] += 1
                continue
            output.replace(file.path)
            counts["in part, and said so" if lost else "whole" if file.opened() == right else "wrongly"] += 1
        file.path.write_bytes(whole)
    return _summary(counts, "whole", "in part, and said so", "not at all", "wrongly")


def _savings(made: list[stored.Stored]) -> Iterator[Saving]:
    hand, _, draft, _, job, preferred, *_ = made
    record, store = unpack(hand.path.read_bytes(), "", None), Store()

    def save_hand(version: int) -> None:
        with store.changing("gran"):
            store.write("gran", replace(record, frozen=False, keep_tremor=bool(version)))

    def save_draft(version: int) -> None:
        saver = Autosaver(draft.path, typed, drafts.pack)
        saver.offer(replace(typed, neatness=version))
        saver.flush()

    def save_sheets(version: int) -> None:
        sheets = [(out / f"{number}.png", bytes([version]) * 100_000) for number in range(2 + version)]
        files.save_files(sheets, overwrite=True, remove=[out / "2.png"])

    def delete_and_restore(version: int) -> None:
        if version and store.find("visitor"):
            Hand.delete("visitor")
        elif not version and Bin().items():
            Bin().restore(Bin().items()[0])

    typed, merged = drafts.read_draft(draft.path, store, Hand.load("demo-print"))[0], jobs.load_job(job.path)
    out = files.private_folder(Path("out").absolute())
    yield save_hand, hand.opened
    yield save_draft, draft.opened
    yield lambda version: jobs.save_job(replace(merged, neatness=version), job.path, overwrite=True), job.opened
    yield lambda version: preferences.change_preferences(contrast=bool(version)), preferred.opened
    yield save_sheets, lambda: sorted((path.name, path.read_bytes()) for path in out.glob("*.png"))
    yield delete_and_restore, lambda: [path.read_bytes() for path in store.home.rglob("visitor.hand")]


def _kills(savings: list[Saving], kills: int) -> str:
    """A process saves two versions in turn until it is killed. What is then there must be one of them, whole."""
    chance, counts, whole = random.Random(2), Counter[str](), []
    for save, opened in savings:
        whole.append([(save(version), opened())[1] for version in (0, 1)])
    for (save, opened), versions in itertools.islice(itertools.cycle(zip(savings, whole, strict=True)), kills):
        started, starting = os.pipe()
        if not (child := os.fork()):
            try:
                os.write(starting, b".")
                for version in itertools.cycle((0, 1)):
                    save(version)
            finally:
                os._exit(1)
        os.read(started, 1)
        time.sleep(chance.uniform(0, LONGEST_RUN_S))
        os.kill(child, signal.SIGKILL)
        if os.waitpid(child, 0)[1] != signal.SIGKILL:
            raise RuntimeError("a save failed before it was killed")
        os.close(started), os.close(starting)
        counts["left a save half done"] += any(Path().rglob(".inkpad-*"))
        files.clear_leftovers()
        counts["left any of it after the next start"] += any(
            path.stat().st_size for path in Path().rglob(".inkpad-*/*")
        )
        try:
            counts["lost something"] += opened() not in versions
        except InkpadError:
            counts["lost something"] += 1
    return _summary(counts, "lost something", "left a save half done", "left any of it after the next start")
