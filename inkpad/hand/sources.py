"""Samples from whatever enrolment is given: ink files, pictures, or samples themselves."""

from collections.abc import Callable, Sequence

from inkpad.errors import InkError, UnlabelledError
from inkpad.ink.ink import Sample
from inkpad.ink.reading import read_samples
from inkpad.runtime.models import current_models
from inkpad.storage.files import PathLike
from inkpad.storage.pictures import is_picture

Progress = Callable[[float], object]  # Told the share that is done.


def gather(
    sources: Sequence[PathLike | Sample], text: str | None, progress: Progress
) -> tuple[list[Sample], list[str]]:
    """The samples, and what became of each page. `text` is what all the pictures read, or with none, one ink file."""
    if not sources:
        raise InkError("there is no ink to enrol")
    if not (pictures := [source for source in sources if not isinstance(source, Sample) and is_picture(source)]):
        return _pen_samples(sources, text), []
    from inkpad.scan.samples import trace_files

    samples = _pen_samples([source for source in sources if source not in pictures], None)
    traced = trace_files(pictures, text, current_models(), progress)
    return samples + traced.samples, traced.notes


def _pen_samples(sources: Sequence[PathLike | Sample], text: str | None) -> list[Sample]:
    if text is not None and (len(sources) > 1 or isinstance(sources[0], Sample)):
        raise InkError("a text describes one file; enrol unlabelled files one at a time")
    samples = []
    for source in sources:
        found = [source] if isinstance(source, Sample) else read_samples(source, text)
        if not all(sample.text.strip() for sample in found):
            raise UnlabelledError(f"{'a sample' if isinstance(source, Sample) else source} does not say what it reads")
        samples += found
    return samples
