"""A real CUPS scheduler on a private socket, whose printers put what they are sent in a folder."""

import io
import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from pypdf import PdfReader

from inkpad.printing import cups

CUPSD = shutil.which("cupsd", path=f"{os.environ['PATH']}:/usr/sbin")
POINTS = {"A4": "595 842", "Letter": "612 792", "A6": "298 420"}
# The paper comes out once no file called `jam` is in the way. With a file called `broken`, the job is aborted.
BACKEND = """#!/bin/sh
cd '{}'
while [ -e jam ]; do sleep 0.05; done
[ -e broken ] && exit 5
name=$(printf %04d "$1")
echo "$PRINTER copies=$4 $5" > "$name.txt"
cat ${{6:+"$6"}} > "$name.pdf"
"""
DRIVER = """*PPD-Adobe: "4.3"
*FormatVersion: "4.3"
*LanguageVersion: English
*LanguageEncoding: ISOLatin1
*Manufacturer: "Test"
*ModelName: "Test"
*NickName: "Test"
*cupsFilter2: "application/pdf application/pdf 0 -"
*OpenGroup: InstallableOptions
*OpenUI *Duplexer: Boolean
*DefaultDuplexer: {duplexer}
*Duplexer True: ""
*Duplexer False: ""
*CloseUI: *Duplexer
*CloseGroup: InstallableOptions
*OpenUI *Duplex: PickOne
*DefaultDuplex: None
*Duplex None: ""
*Duplex DuplexNoTumble: ""
*Duplex DuplexTumble: ""
*CloseUI: *Duplex
*UIConstraints: *Duplexer False *Duplex
*UIConstraints: *Duplex *Duplexer False
"""
ANY_SIZE = """*VariablePaperSize: True
*MaxMediaWidth: "612"
*MaxMediaHeight: "1008"
*HWMargins: 0 0 0 0
*CustomPageSize True: ""
*ParamCustomPageSize Width: 1 points 200 612
*ParamCustomPageSize Height: 2 points 200 1008
"""


def driver(papers=tuple(POINTS), duplexer=False, any_size=True):
    """The first paper is the usual one. As generic drivers do, it lists two-sided printing even with no duplexer."""
    lines = [DRIVER.format(duplexer=duplexer), "*OpenUI *PageSize: PickOne", f"*DefaultPageSize: {papers[0]}"]
    lines += [*(f'*PageSize {paper}: ""' for paper in papers), "*CloseUI: *PageSize"]
    for paper in papers:
        lines += [f'*PaperDimension {paper}: "{POINTS[paper]}"', f'*ImageableArea {paper}: "0 0 {POINTS[paper]}"']
    return "\n".join([*lines, ANY_SIZE * any_size])


class Spooler:
    """Its printers are `desk`, the default, and `hall`. All that CUPS keeps is under `folder`."""

    def __init__(self, root):
        self.folder, self.tray, self.socket = root / "cups", root / "tray", str(root / "socket")
        for name in ("ppd", "backend", "spool/tmp", "cache", "state", "../tray"):
            (self.folder / name).mkdir(parents=True)
        (self.folder / "backend/tray").write_text(BACKEND.format(self.tray))
        (self.folder / "backend/tray").chmod(0o700)
        (self.folder / "daemon").symlink_to("/usr/lib/cups/daemon")
        places = {"ServerRoot": "", "ServerBin": "", "RequestRoot": "spool", "TempDir": "spool/tmp"}
        places |= {"CacheDir": "cache", "StateDir": "state", "Printcap": "printcap"}
        places |= {f"{log}Log": f"{log}.log" for log in ("Access", "Error", "Page")}
        (self.folder / "files.conf").write_text("".join(f"{key} {self.folder / to}\n" for key, to in places.items()))
        (self.folder / "cupsd.conf").write_text(f"Listen {self.socket}\nBrowsing No\nWebInterface No\n")
        queue = "<{0}Printer {1}>\nDeviceURI tray:/\nState Idle\nAccepting Yes\nShared No\n</{0}Printer>\n".format
        (self.folder / "printers.conf").write_text(queue("Default", "desk") + queue("", "hall"))
        (self.folder / "ppd/hall.ppd").write_text(driver())
        self.process = None
        self.install(driver())

    def install(self, ppd):
        """Give `desk` this driver."""
        self.stop()
        (self.folder / "ppd/desk.ppd").write_text(ppd)
        (self.folder / "cache/desk.data").unlink(missing_ok=True)
        self.start()

    def start(self):
        settings = "-c", self.folder / "cupsd.conf", "-s", self.folder / "files.conf"
        self.process = subprocess.Popen([CUPSD, "-f", *settings])
        wait_until(self._answers)

    def stop(self):
        if self.process:
            self.process.terminate()
            self.process.wait(30)

    def _answers(self):
        with socket.socket(socket.AF_UNIX) as line:
            return not line.connect_ex(self.socket)

    def fault(self, kind, on=True):
        (self.tray / kind).touch() if on else (self.tray / kind).unlink(missing_ok=True)

    def kept(self):
        """The documents that the scheduler holds."""
        return [path.read_bytes() for path in sorted(self.folder.glob("spool/d*"))]

    def _printed(self, suffix):
        wait_until(lambda: all(job.state != "waiting" for job in cups.own_jobs()))
        return sorted(self.tray.glob(f"*.{suffix}"))

    @property
    def jobs(self):
        return [path.read_bytes() for path in self._printed("pdf")]

    def arguments(self, job=1):
        return self._printed("txt")[job - 1].read_text().split()

    def texts(self, job=1):
        return [" ".join(page.extract_text().split()) for page in PdfReader(io.BytesIO(self.jobs[job - 1])).pages]


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "CUPS took too long"
        time.sleep(0.02)


@contextmanager
def scheduler():
    with tempfile.TemporaryDirectory() as root:  # pytest's own folders are too long a path for a socket.
        spooler = Spooler(Path(root))
        try:
            yield spooler
        finally:
            spooler.stop()


@pytest.fixture
def spooler(monkeypatch):
    if not (CUPSD and cups.is_installed()):
        pytest.skip("needs CUPS's scheduler, cupsd")
    with scheduler() as spooler:
        monkeypatch.setenv("CUPS_SERVER", spooler.socket)
        yield spooler
