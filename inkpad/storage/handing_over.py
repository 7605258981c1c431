"""Opens a file in whichever program the system has for it."""

import atexit
import shutil
import tempfile
from pathlib import Path

import click

from inkpad.errors import FileError
from inkpad.storage import files


def open_file(path: Path, program: str) -> None:
    """`program` names what kind should take it, such as "PDF viewer"."""
    if click.launch(str(path.absolute())):
        raise FileError(f"there is no {program} to open it with")


def open_content(name: str, content: bytes, program: str) -> None:
    """The private copy is deleted when inkpad ends."""
    with files.reporting("make a temporary folder"):
        path = Path(tempfile.mkdtemp(prefix="inkpad-"), name)
    atexit.register(shutil.rmtree, path.parent, ignore_errors=True)
    files.save_file(path, content, overwrite=False)
    open_file(path, program)
