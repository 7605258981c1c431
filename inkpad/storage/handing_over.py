"""Opens a file in whichever program the system has for it."""

import atexit
import contextlib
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
    """The private copy is deleted when inkpad ends, or if it is killed, when it next starts."""
    atexit.register((until_exit := contextlib.ExitStack()).close)
    with files.reporting("make a temporary folder"):
        path = until_exit.enter_context(files.staged(Path(tempfile.gettempdir()))).path / name
    files.save_file(path, content, overwrite=False)
    open_file(path, program)
