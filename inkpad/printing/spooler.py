"""Printing through CUPS's commands, as on Linux and macOS. A document goes by a pipe, so it leaves no file."""

import atexit
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Literal

import click

from inkpad.errors import PrintError
from inkpad.page.settings import check_range
from inkpad.printing.preflight import Pass, is_two_sided, prepare
from inkpad.printing.setups import Setup, load_setup
from inkpad.storage import files

MOST_COPIES = 999
PATIENCE_S = 120  # The commands only hand work to the spooler.
WENT_WRONG = re.compile(r"abort|cancel|job-stopped|error")
TURN_OVER = "When they are out, put the stack back in the tray, in order, to print on its blank side."

JobState = Literal["waiting", "finished", "failed"]


def can_print() -> bool:
    """Whether there is a print command. There may still be no printer."""
    return shutil.which("lp") is not None


def list_printers() -> list[str]:
    """None where there is no print command, or its service is not running."""
    return _ask("lpstat", "-e").split()


def name_of(printer: str | None) -> str | None:
    """The default printer has the same setup whether or not it is named."""
    return printer or _ask("lpstat", "-d").partition(": ")[2].strip() or None


def setup_of(printer: str | None) -> Setup:
    return load_setup(name_of(printer))


def print_pdf(
    content: bytes, printer: str | None = None, copies: int = 1, sides: Pass = "both", paper: str | None = None
) -> str:
    """Print at true size, corrected by the printer's `Setup`, and return the job's id.

    Where `needs_turning`, print the "fronts", have the paper put back, and print the "backs".
    The printer is asked for stock of the page's own size, unless `paper` names a larger one.
    """
    check_range("the number of copies", copies, 1, MOST_COPIES)
    if sides == "both" and needs_turning(content, printer):
        raise PrintError("this is two-sided and the printer is not; print it with `inkpad print`, a side at a time")
    return send(content, setup_of(printer), printer, copies, sides, paper)


def send(
    content: bytes, setup: Setup, printer: str | None, copies: int = 1, sides: Pass = "both", paper: str | None = None
) -> str:
    job = prepare(content, setup, sides, paper)
    options = [
        f"media={job.media}",
        f"sides={'two-sided-long-edge' if job.two_sided else 'one-sided'}",
        "print-scaling=none",
        "collate=true",
    ]
    arguments = [*_choosing("-d", printer), "-n", str(copies), "-t", "inkpad"]
    said = _run("lp", *arguments, *(part for option in options for part in ("-o", option)), feed=job.content)
    if not (found := re.search(r"(\S+-\d+)", said)):
        raise PrintError(f"lp did not say that it took the job: {said.strip() or 'it said nothing'}")
    return found[1]


def needs_turning(content: bytes, printer: str | None = None) -> bool:
    """Whether the PDF is two-sided and the paper must be turned by hand."""
    if not is_two_sided(content):
        return False
    if duplex := setup_of(printer).duplex:
        return duplex == "manual"
    return "DuplexNoTumble" not in _ask("lpoptions", *_choosing("-p", printer), "-l")


def job_state(job: str) -> JobState:
    """A job on a printer that is jammed or out of paper is still waiting.

    CUPS does not always say that a job was cancelled, so one cancelled elsewhere may read as finished.
    """
    for which in ("not-completed", "completed"):
        for entry in re.split(r"\n(?=\S)", _run("lpstat", "-l", "-W", which, "-o")):
            if entry.split()[:1] == [job]:
                alerts = "".join(re.findall(r"Alerts:(.*)", entry))
                return "failed" if WENT_WRONG.search(alerts) else "finished" if which == "completed" else "waiting"
    return "finished"  # The spooler keeps no history.


def cancel(job: str) -> None:
    """Stop a job, and have the spooler delete its copy."""
    try:
        _run("cancel", "-x", _plain(job))
    except PrintError:
        if job_state(job) == "waiting":
            raise


def open_pdf(content: bytes) -> Path:
    """Show it in the system's viewer, to print from there. The private copy is deleted when this program ends."""
    with files.reporting("make a temporary folder"):
        path = Path(tempfile.mkdtemp(prefix="inkpad-"), "inkpad.pdf")
    atexit.register(shutil.rmtree, path.parent, ignore_errors=True)
    files.save_file(path, content, overwrite=False)
    if click.launch(str(path)):
        raise PrintError("there is no print command and no PDF viewer; save the PDF and print it elsewhere")
    return path


def _choosing(flag: str, printer: str | None) -> list[str]:
    return [flag, _plain(printer)] if printer else []


def _plain(name: str) -> str:
    if name.startswith("-") or not name.isprintable():
        raise PrintError(f"{name!r} cannot be the name of a printer or a job")
    return name


def _ask(*command: str) -> str:
    """Nothing, where a printer or the system cannot say."""
    try:
        return _run(*command)
    except PrintError:
        return ""


def _run(*command: str, feed: bytes = b"") -> str:
    try:
        done = subprocess.run(
            command, input=feed, capture_output=True, timeout=PATIENCE_S, env=os.environ | {"LC_ALL": "C"}, check=False
        )
    except OSError as error:
        raise PrintError(
            f"cannot run {command[0]}: {error.strerror}; install CUPS, or print the PDF from a viewer"
        ) from None
    except subprocess.TimeoutExpired:
        raise PrintError(f"{command[0]} did not answer in {PATIENCE_S} seconds") from None
    if done.returncode:
        raise PrintError(
            f"cannot print: {' '.join(done.stderr.decode(errors='replace').split()) or command[0] + ' failed'}"
        )
    return done.stdout.decode(errors="replace")
