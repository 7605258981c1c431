"""Samples from whatever enrolment is given: ink files, pictures, or samples themselves."""

from collections.abc import Sequence

from inkpad.errors import InkError, UnlabelledError
from inkpad.ink.ink import Sample
from inkpad.ink.reading import read_samples
from inkpad.runtime.models import current_models
from inkpad.storage.files import PathLike
from inkpad.storage.pictures import is_picture


def gather(sources: Sequence[PathLike | Sample], text: str | None) -> list[Sample]:
    """`text` is the transcript of all the pictures, or with none, what one ink file reads."""
    if not sources:
        raise InkError("there is no ink to enrol")
    if pictures := [source for source in sources if not isinstance(source, Sample) and is_picture(source)]:
        from inkpad.scan.samples import trace_files

        others = [source for source in sources if source not in pictures]
        return (gather(others, None) if others else []) + trace_files(pictures, text, current_models()).samples
    if text is not None and (len(sources) > 1 or isinstance(sources[0], Sample)):
        raise InkError("a text describes one file; enrol unlabelled files one at a time")
    samples = []
    for source in sources:
        found = [source] if isinstance(source, Sample) else read_samples(source, text)
        if not all(sample.text.strip() for sample in found):
            raise UnlabelledError(f"{'a sample' if isinstance(source, Sample) else source} does not say what it reads")
        samples += found
    return samples
