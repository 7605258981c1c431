"""A soak test: replayed visits to one kiosk and a real CUPS, with faults. It fails if anything leaks or is lost."""

import errno
import gc
import io
import logging
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
import zipfile
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from unittest import mock

import numpy as np
import psutil
import pygame
from pypdf import PdfReader

import visiting
from driving import Driver
from inkpad import Hand, Printer, Sample
from inkpad.app.kiosk.start import open_kiosk
from inkpad.hand.record import unpack
from inkpad.workflows.kiosk.config import english
from real_cups import Spooler, scheduler

VISITS, SETTLED = int(os.environ.get("VISITS", 200)), 50
PRINT_FAULTS = ("no spooler", "jam", "broken")
FAULTS = (*PRINT_FAULTS, "none", "none", "unplugged", "disk full", "power cut", "scribble", "palm", "walks away")
# Another process is killed between writing a hand and giving it its name.
POWER_CUT = """
import os, signal, sys
from pathlib import Path
from inkpad import Hand
from inkpad.workflows.kiosk.vault import Vault
os.fsync = lambda descriptor: os.kill(os.getpid(), signal.SIGKILL)
Vault(Path(sys.argv[1]), 30).keep(sys.argv[2], Hand.load("demo-print").record)
"""


def mark_of(sample: Sample) -> bytes:
    """Its first points, as a hand's file would hold them."""
    return np.column_stack([sample.ink.xy, *sample.ink.channels.values()])[:20].tobytes()


class Soak:
    def __init__(self, spooler: Spooler) -> None:
        self.random, self.spooler = random.Random(0), spooler
        self.searched = Path("searched").absolute()
        for name in ("INKPAD_HOME", "HOME", "XDG_CACHE_HOME", "TMPDIR"):
            os.environ[name] = str(self.searched / name)
            os.makedirs(os.environ[name])
        os.environ |= {"CUPS_SERVER": spooler.socket, "SDL_VIDEODRIVER": "dummy"}
        tempfile.tempdir = None
        self.log = self.searched / "log"
        logging.basicConfig(filename=self.log)
        Path("kiosk.toml").write_text(f"{visiting.pin_line()}print_wait_s = 3\nprints_per_day = 9999")
        self.driver = Driver(open_kiosk(Path("kiosk.toml"), windowed=True))
        self.driver.app.window.size = (1280, 720)
        self.driver.settle()
        self.kept: dict[str, bytes] = {}  # By code: its first points.
        self.declined: list[bytes] = []

    def visit(self, number: int, fault: str) -> None:
        driver, app, pick = self.driver, self.driver.app, self.random
        with ExitStack() as faults:
            if fault == "no spooler":
                self.spooler.stop()
                faults.callback(self.spooler.start)
            elif fault in PRINT_FAULTS:
                self.spooler.fault(fault)
                faults.callback(self.spooler.fault, fault, on=False)
            if fault == "disk full":
                faults.enter_context(mock.patch("os.fsync", side_effect=OSError(errno.ENOSPC, "No space left")))
            driver.click("Start", "I agree")
            self.disturb(fault)
            hand, marks = pick.choice(app.store.demo_names()), []
            while driver.screen == "LinesScreen":
                driver.replay(driver.strokes_on_paper(app.screen.capture.prompt, hand, pick.getrandbits(30)))
                marks.append(mark_of(app.screen.paper.sample("")))
                driver.click("Done with this line")
                if driver.notice:
                    driver.click("Start again")
            first = mark_of(app.screen.hand.samples[0])
            visiting.make_card(driver, secret := f"Visitor{number}x")
            self.declined.append(secret.encode())  # Nobody's message is ever kept.
            driver.click("Print it")
            assert driver.notice == english()["print_failed" if fault in PRINT_FAULTS else "printed"]
            if pick.random() < 0.3 and (code := visiting.keep(driver)):
                self.kept[code] = first
                self.declined.append(code.encode())
                driver.click("Print a slip", "I have noted it")
            else:
                self.declined += marks
            self.leave(fault)

    def disturb(self, fault: str) -> None:
        driver = self.driver
        if fault == "unplugged":
            driver.replay(driver.strokes_on_paper("Gone"), unplugged=True)
        elif fault == "scribble":
            driver.replay(
                [np.random.default_rng(self.random.getrandbits(30)).normal(size=(300, 2)).cumsum(0) * 4 + (600, 500)]
            )
            driver.click("Done with this line")
            assert driver.notice == english()["unread"]
        elif fault == "palm":
            for kind in (pygame.FINGERDOWN, pygame.FINGERUP):
                for finger in range(4):
                    driver.post(kind, finger_id=finger, x=0.5 + finger / 50, y=0.7)
            driver.settle()
            assert driver.notice == english()["palm"]
        if "Start again" in driver.keys:
            driver.click("Start again")

    def leave(self, fault: str) -> None:
        driver, app = self.driver, self.driver.app
        if fault == "power cut":
            code = self.random.choice([*self.kept, "NEW"])
            cut = subprocess.run([sys.executable, "-c", POWER_CUT, app.kiosk.config.folder, code], check=False)
            assert cut.returncode == -signal.SIGKILL
        if fault == "walks away":
            app.used_at -= 1000
            driver.until(lambda: driver.screen == "AwayScreen")
            app.screen.deadline -= 1000
            driver.until(lambda: driver.screen == "AttractScreen")
            driver.settle()
        else:
            visiting.finish(driver)


def contents(*folders: Path) -> Iterator[bytes]:
    """Each file's name and bytes, with archives unpacked and the text of PDFs read."""
    for path in (path for folder in folders for path in folder.rglob("*") if path.is_file()):
        yield bytes(path) + (content := path.read_bytes())
        if content.startswith(b"%PDF"):
            yield from (page.extract_text().encode() for page in PdfReader(path).pages)
        elif zipfile.is_zipfile(path):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                yield from map(archive.read, archive.namelist())


def rows() -> Iterator[tuple[str, str]]:
    with scheduler() as spooler:
        yield from soaked(Soak(spooler))


def soaked(soak: Soak) -> Iterator[tuple[str, str]]:
    process, faults, seconds, usage = psutil.Process(), Counter[str](), [], []
    for number in range(VISITS):
        faults[fault := soak.random.choice(FAULTS)] += 1
        began = time.perf_counter()
        soak.visit(number, fault)
        seconds.append(time.perf_counter() - began)
        gc.collect()
        usage.append((process.memory_info().rss / 1e6, process.num_fds(), process.num_threads()))
    assert not soak.spooler.kept()
    Printer().print(Hand.load("demo-print").write("Control").pdf())  # An ordinary job, which CUPS keeps.
    vault, stored = soak.driver.app.kiosk.vault, b"".join(contents(soak.searched, soak.spooler.folder))
    printed = b"".join(contents(soak.spooler.tray))
    on_paper = sum(mark in printed for mark in soak.declined)
    assert on_paper and b"Control" in stored
    opened = sum(mark_of(vault.claim(code).sessions[0].samples[0]) == mark for code, mark in soak.kept.items())
    found, control = sum(mark in stored for mark in soak.declined), sum(mark in stored for mark in soak.kept.values())
    others = [path for path in soak.searched.rglob("*") if path.is_file() and path.suffix != ".hand"]
    assert all(unpack(path.read_bytes(), "", None) for path in vault.folder.iterdir())
    assert opened == control == len(soak.kept) == len(vault) and not found and not soak.log.read_text()
    assert sorted(path.name for path in others) == [".counts.json.spare", ".lock", "counts.json", "log"]
    early, late = usage[min(SETTLED, VISITS) - 1], usage[-1]
    yield "Visits", f"{VISITS}, with no crash or logged fault"
    yield "Faults", ", ".join(f"{name} {count}" for name, count in sorted(faults.items()) if name != "none")
    yield "Machine time for a visit", f"median {np.median(seconds):.2f} s"
    for name, before, after in zip(("Memory in MB", "File handles", "Threads"), early, late, strict=True):
        yield f"{name} after {SETTLED} visits, and at the end", f"{before:.0f}, {after:.0f}"
    yield "Kept hands that open with their own ink", f"{opened} of {len(soak.kept)}"
    yield "Messages, codes and declined lines on disk or in the spool", f"{found} of {len(soak.declined):,}"
    yield "Controls found", f"{control} kept lines, {on_paper} printed messages and codes, an ordinary job in the spool"
