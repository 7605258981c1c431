"""Reads an ink file of either format."""

from inkpad.errors import InkError
from inkpad.ink.ink import Ink, Sample
from inkpad.ink.inkml import parse_inkml
from inkpad.ink.unipen import parse_unipen
from inkpad.storage.files import MEGABYTE, PathLike, read_bytes
from inkpad.userfiles.encodings import decode

SUFFIXES = (".inkml", ".ink", ".xml", ".dat", ".unipen", ".unp")  # What is taken for ink in a folder.
MOST_BYTES = 20 * MEGABYTE


def read_samples(path: PathLike, text: str | None = None) -> list[Sample]:
    """The file's labelled samples, or all its ink as one sample with no text if it has no labels.

    `text` replaces the labels: it says what the whole of that ink reads.
    """
    content = decode(read_bytes(path, MOST_BYTES), str(path))
    try:
        samples = parse_inkml(content) if content.lstrip().startswith("<") else parse_unipen(content)
        if not samples:
            raise InkError("it holds no strokes")
    except InkError as error:
        raise InkError(f"cannot read {path}: {error}") from None
    return samples if text is None else [Sample(" ".join(text.split()), Ink.join([sample.ink for sample in samples]))]
