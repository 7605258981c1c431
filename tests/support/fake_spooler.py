"""Stand-ins for CUPS's commands, which answer in the words of CUPS 2.4."""

import io
import os

import pytest
from pypdf import PdfReader

COMMANDS = {
    "lp": 'n=$(($(ls | grep -c pdf) + 1)); cat > $n.pdf; echo "$@" > $n.txt; echo "request id is desk-$n (0 file(s))"',
    "lpstat": 'case "$*" in -d) echo "system default destination: desk";; -e) echo desk hall;; *) cat "$3";; esac',
    "lpoptions": "cat options",
    "cancel": 'echo "$@" > cancelled',
}


class Spooler:
    def __init__(self, folder):
        self.folder = folder
        for name in ("options", "completed", "not-completed"):
            (folder / name).touch()
        for name, script in COMMANDS.items():
            self.command(name, script)

    def command(self, name, script):
        (self.folder / name).write_text(f"#!/bin/sh\ncd '{self.folder}'\n{script}\n")
        (self.folder / name).chmod(0o700)

    def has_duplex(self):
        (self.folder / "options").write_text("Duplex/2-Sided Printing: *None DuplexNoTumble DuplexTumble\n")

    @property
    def jobs(self):
        return [path.read_bytes() for path in sorted(self.folder.glob("*.pdf"))]

    def arguments(self, job=1):
        return (self.folder / f"{job}.txt").read_text().split()

    def texts(self, job=1):
        return [" ".join(page.extract_text().split()) for page in PdfReader(io.BytesIO(self.jobs[job - 1])).pages]


@pytest.fixture
def spooler(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("spooler")
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
    return Spooler(folder)
