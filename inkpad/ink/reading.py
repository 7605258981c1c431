"""Reads an ink file of any format. A file is known by its content."""

import gzip
import io
import re
import zipfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from inkpad.errors import InkError, InkpadError
from inkpad.ink.ink import Ink, Sample
from inkpad.ink.inkml import read_inkml
from inkpad.ink.markup import parse_xml
from inkpad.ink.notes import pdf, remarkable, wacom
from inkpad.ink.notes.pages import parsing, unpacked
from inkpad.ink.notes.svg import read_svg
from inkpad.ink.notes.xournal import read_xournal
from inkpad.ink.unipen import parse_unipen
from inkpad.storage import pictures
from inkpad.storage.files import MEGABYTE, PathLike, read_bytes
from inkpad.userfiles.encodings import decode

LABELLED_SUFFIXES = (".inkml", ".ink", ".xml", ".dat", ".unipen", ".unp")  # Formats that can say what they read.
SUFFIXES = (*LABELLED_SUFFIXES, ".svg", ".svgz", ".xopp", ".xoj", ".rm", ".rmdoc", ".uim")  # For a file chooser.
MOST_BYTES = 20 * MEGABYTE  # A PDF or a notebook, which may hold pictures too, has a picture's limit.
START_BYTES = 16_000  # Enough to pass the comments at the top of a file.
GZIP, ZIP = b"\x1f\x8b", b"PK\x03\x04"

_INK_TEXT = re.compile(
    rb"\A[^<]{0,8}(<[?!][^>]*>\s*)*<(\w+:)?(ink|svg|xournal)[\s>]|^\.(PEN_DOWN|COORD|VERSION|SEGMENT)\b", re.MULTILINE
)


def is_ink(path: PathLike) -> bool:
    """Whether it holds pen strokes. A PDF may, so ask this before asking whether it is a picture."""
    start = _start(path)
    with suppress(InkpadError):
        if pictures.is_pdf(start):
            return pdf.has_pen_strokes(read_bytes(path, pictures.MOST_BYTES))
        with parsing("an archive"):
            if start.startswith(ZIP):
                with zipfile.ZipFile(path) as archive:
                    return remarkable.is_notebook(archive)
            if start.startswith(GZIP):
                with gzip.open(path) as stream:
                    start = stream.read(START_BYTES)
        return bool(_binary_reader(start) or _INK_TEXT.search(start.replace(b"\0", b"")))
    return False


def read_samples(path: PathLike, text: str | None = None) -> list[Sample]:
    """The file's labelled samples, or all its ink as one sample with no text if it has no labels.

    `text` replaces the labels: it says what the whole of that ink reads.
    """
    read_binary = _binary_reader(_start(path))
    content = read_bytes(path, pictures.MOST_BYTES if read_binary else MOST_BYTES)
    try:
        samples = _unlabelled(read_binary(content)) if read_binary else _read_text(content, str(path))
        if not samples:
            raise InkError("it holds no strokes")
    except InkError as error:
        raise InkError(f"cannot read {path}: {error}") from None
    return samples if text is None else [Sample(" ".join(text.split()), Ink.join([sample.ink for sample in samples]))]


def _start(path: PathLike) -> bytes:
    """Nothing of a pipe, which can be read only once."""
    with suppress(OSError):
        if Path(path).is_file():
            with open(path, "rb") as stream:
                return stream.read(START_BYTES)
    return b""


def _binary_reader(start: bytes) -> Callable[[bytes], Ink] | None:
    if start.startswith(remarkable.SIGNATURE):
        return remarkable.read_page
    if start.startswith(ZIP):
        return remarkable.read_notebook
    if wacom.is_uim(start):
        return wacom.read_uim
    return pdf.read_pdf if pictures.is_pdf(start) else None


def _read_text(content: bytes, name: str) -> list[Sample]:
    if content.startswith(GZIP):
        with parsing("a compressed file"):
            content = unpacked(gzip.GzipFile(fileobj=io.BytesIO(content)))
    stated = re.match(rb"(?i)<\?xml[^>]*encoding=.((?!utf)[\w-]+)", content)
    usual = None if content.lstrip().startswith(b"<") else "latin-1"  # As UNIPEN's headers name their authors.
    if not (text := decode(content, name, stated[1].decode() if stated else usual).lstrip()).startswith("<"):
        return parse_unipen(text)
    root = parse_xml(text)
    if root.tag == "svg":
        return _unlabelled(read_svg(root, text))
    return _unlabelled(read_xournal(root)) if root.tag == "xournal" else read_inkml(root)


def _unlabelled(ink: Ink) -> list[Sample]:
    return [Sample("", ink)] if len(ink.xy) else []
