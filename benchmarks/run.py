"""Time inkpad through Python and the command, at the usual size and at ten times that.

    python benchmarks/run.py

Run it on an idle machine. It prints the table in docs/performance.md. Peak memory needs Linux.
"""

import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import count
from pathlib import Path

from inkpad import Hand, Page

HAND, PAGE_CHARACTERS = "demo-mixed", 1000
LETTERS = "eeeeettttaaaooooiiinnnsssrrhhllddcumfpgwybvkxjqz"
RANDOM = random.Random()
_names = count()
# A child inherits its parent's peak memory, so each command reports its own.
REPORTING = (
    "import atexit, runpy; "
    "atexit.register(lambda: print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])); "
    "runpy.run_module('inkpad', run_name='__main__')"
)


def fresh_text(characters: int) -> str:
    words = ("".join(RANDOM.choices(LETTERS, k=RANDOM.randint(2, 8))) for _ in range(characters // 3 + 1))
    return " ".join(words)[:characters]


def report(job: str, work: Callable[[], object], runs: int = 3) -> None:
    times, peak = [], None
    for _ in range(runs):
        start = time.perf_counter()
        peak = work()
        times.append(time.perf_counter() - start)
    seconds = statistics.median(times)
    shown = f"{seconds * 1000:.1f} ms" if seconds < 0.1 else f"{seconds:.2f} s"
    print(f"| {job} | {shown} | {f'{peak} MB' if isinstance(peak, int) else ''} |", flush=True)


def command(*arguments: str, text: str = "") -> int:
    """Run a cold command, and return its peak memory in MB."""
    done = subprocess.run(
        [sys.executable, "-c", REPORTING, *arguments], input=text.encode(), capture_output=True, check=True
    )
    return int(done.stdout.split()[-1]) * 1024 // 10**6


def time_writing(text: str, job: str, output: str, *options: str, runs: int = 3) -> None:
    report(job, lambda: command("write", "--hand", HAND, "-o", output, "--force", *options, text=text), runs)


def time_enrolment(hand: Hand, letters: int) -> None:
    text = "\n".join(fresh_text(30) for _ in range(letters // 25))
    [ink] = hand.write(text, Page("none")).save(f"{letters}.inkml")
    report(f"Python: enrol {letters:,} letters", lambda: Hand.enroll(f"h{next(_names)}", ink))
    report(f"Command: enrol {letters:,} letters", lambda: command("enroll", f"h{next(_names)}", str(ink)))


def main() -> None:
    hand = Hand.load(HAND)
    hand.write("warm")
    print("| Job | Time | Peak memory |\n|---|---|---|")
    for characters, runs in ((40, 51), (5000, 5), (50_000, 3)):
        report(f"Python: write {characters:,} characters", lambda n=characters: hand.write(fresh_text(n)), runs)
    for letters in (250, 2500):
        time_enrolment(hand, letters)
    time_writing(fresh_text(40), "Command: one line to PDF", "line.pdf", runs=7)
    sheets = hand.write(fresh_text(250 * PAGE_CHARACTERS), seed=0).sheets
    texts = [" ".join(line.text for line in sheet.lines) for sheet in sheets]
    for pages in (10, 100):
        time_writing(" ".join(texts[:pages]), f"Command: {pages} A4 pages to PDF", "pages.pdf")
    for name, output, *options in (
        ("SVG", "a.svg"),
        ("InkML", "a.inkml"),
        ("PNG", "a.png"),
        ("raster PDF", "a.pdf", "--raster"),
    ):
        for pages in (1, 10):
            text = " ".join(texts[:pages])[:-100]
            time_writing(text, f"Command: {pages} A4 page{'s' * (pages > 1)} to {name}", output, *options)
    report("Command: list hands", lambda: command("hands"))
    report("Command: show a hand", lambda: command("hands", "show", HAND, "--force"))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ["INKPAD_HOME"] = str(Path(folder, "home"))
        main()
