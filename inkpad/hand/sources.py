"""Samples from whatever enrolment is given: ink files, pictures, or samples themselves."""

from collections.abc import Callable, Sequence
from typing import TypeGuard

from inkpad.errors import InkError, UnlabelledError
from inkpad.hand.notes import read_note, words_left_out
from inkpad.ink.ink import Sample
from inkpad.ink.reading import is_ink
from inkpad.runtime.models import current_models
from inkpad.storage.files import PathLike
from inkpad.storage.pictures import is_picture

Progress = Callable[[float], object]  # Told the share that is done.


def gather(
    sources: Sequence[PathLike | Sample], text: str | None, progress: Progress
) -> tuple[list[Sample], list[str]]:
    """The samples, and what became of each page. `text` is what all the pictures read, or with none, the ink files."""
    if not sources:
        raise InkError("there is no ink to enrol")
    if not (pictures := [source for source in sources if _is_paper(source)]):
        return (samples := _pen_samples(sources, text)), words_left_out(samples, text)
    from inkpad.scan.samples import trace_files

    samples = _pen_samples([source for source in sources if source not in pictures], None)
    traced = trace_files(pictures, text, current_models(), progress)
    return samples + traced.samples, traced.notes


def _is_paper(source: PathLike | Sample) -> TypeGuard[PathLike]:
    return not isinstance(source, Sample) and is_picture(source) and not is_ink(source)


def _pen_samples(sources: Sequence[PathLike | Sample], text: str | None) -> list[Sample]:
    samples = []
    for source in sources:
        if not isinstance(source, Sample):
            samples += read_note(source, text, current_models())
        elif text is not None:
            raise InkError("a text describes files; a sample carries its own")
        elif not source.text.strip():
            raise UnlabelledError("a sample does not say what it reads")
        else:
            samples.append(source)
    return samples
