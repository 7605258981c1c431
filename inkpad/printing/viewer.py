"""The way to print where there is no printer that inkpad can reach: the system's PDF viewer."""

import atexit
import shutil
import tempfile
from pathlib import Path

import click

from inkpad.errors import PrintError
from inkpad.storage import files


def open_file(path: Path) -> None:
    if click.launch(str(path.absolute())):
        raise PrintError("there is no printer and no PDF viewer; install CUPS, or print the PDF elsewhere")


def open_pdf(content: bytes) -> None:
    """The private copy is deleted when this program ends."""
    with files.reporting("make a temporary folder"):
        path = Path(tempfile.mkdtemp(prefix="inkpad-"), "inkpad.pdf")
    atexit.register(shutil.rmtree, path.parent, ignore_errors=True)
    files.save_file(path, content, overwrite=False)
    open_file(path)
