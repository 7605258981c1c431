"""A job's cards, small and side by side, with those most likely to have gone wrong first."""

import io
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from inkpad.errors import FileError
from inkpad.page.paper_policy import usual_paper
from inkpad.page.settings import check_range, paper_size
from inkpad.page.templates import Panel
from inkpad.storage.files import PathLike, refuse_to_replace, reporting, save_file
from inkpad.workflows.cards.scribe import Card
from inkpad.workflows.merge.exporting import Progress
from inkpad.workflows.merge.jobs import Entry, Job, load_job

USUAL_CARDS = 48
EACH_REASON = 4  # Cards that are brought forward for any one reason.
SHRUNK = 0.9  # Of the usual card's size of writing. Any smaller is brought forward.
MARGIN_MM, GAP_MM, CAPTION_MM, TITLE_MM = 12, 5, 9, 9
REASON_COLOUR = "#a8430a"
FACES_ACROSS, LEAST_DOWN, DPI = 4, 2, 280


class Shown(NamedTuple):
    entry: Entry
    reason: str  # Why it comes early, if it does.


def oddest_first(job: Job) -> list[Shown]:
    """The extreme for each reason, then the next for each, and so on. The rest follow from longest to shortest."""
    reasons = defaultdict[Entry, list[str]](list)
    for turn in zip_longest(*(own[:EACH_REASON] for own in _extremes(job))):
        for entry, reason in filter(None, turn):
            reasons[entry].append(reason)
    rest = sorted((entry for entry in job.entries if entry not in reasons), key=lambda entry: -len(_words(entry)))
    return [Shown(entry, ", ".join(own[:2])) for entry, own in reasons.items()] + [Shown(entry, "") for entry in rest]


def _words(entry: Entry) -> str:
    return "\n".join(text for texts in entry.texts for text in texts.values())


def _varying(job: Job) -> list[tuple[int, str]]:
    """The part and name of each box whose words differ from row to row, or else of the main box."""
    boxes = [(part, box) for part in job.parts for box in job.entries[0].texts[part]]
    return [(part, box) for part, box in boxes if len({e.texts[part][box] for e in job.entries}) > 1] or boxes[:1]


def _extremes(job: Job) -> Iterator[list[Shown]]:
    for part, box in _varying(job):
        by_length = sorted(job.entries, key=lambda entry: -len(entry.texts[part][box]))
        yield [Shown(entry, f"{'long' if n else 'longest'} {box}") for n, entry in enumerate(by_length[:2])]
        sizes = {entry: own[0].page.size_mm for entry in by_length if (own := job.card(entry, part).blocks.get(box))}
        usual = sorted(sizes.values())[len(sizes) // 2] if sizes else 0
        small = [entry for entry in sorted(sizes, key=sizes.__getitem__) if sizes[entry] < SHRUNK * usual]
        yield [Shown(entry, f"{box} shrunk to {sizes[entry] / usual:.0%}") for entry in small]
        yield [Shown(by_length[-1], f"shortest {box}")]
    uses = Counter(sign for entry in job.entries for sign in set(_words(entry)))
    strange = [sign for sign in sorted(uses, key=lambda sign: (uses[sign], sign)) if _is_strange(sign)]
    holders = ((next(e for e in job.entries if sign in _words(e)), sign) for sign in strange[:USUAL_CARDS])
    signs = defaultdict[Entry, list[str]](list)
    for entry, sign in holders:
        signs[entry] += [sign] * (2 * uses[sign] <= len(job.entries))
    yield [Shown(entry, f"has {' '.join(own[:4])}") for entry, own in signs.items() if own]
    first = {_words(entry): entry for entry in reversed(job.entries)}
    twins = [(entry, first[_words(entry)]) for entry in job.entries if len(first) > 1]
    yield [Shown(entry, f"same as row {earlier.row}") for entry, earlier in twins if earlier is not entry]


def _is_strange(sign: str) -> bool:
    return sign.isprintable() and not (sign.isascii() and (sign.isalnum() or sign in " .,'-!"))


def panels(job: Job) -> list[tuple[int, Panel]]:
    """Those that are worth showing, each with its part."""
    return list(dict.fromkeys((part, job.templates[part].box(box).panel) for part, box in _varying(job)))


def save_contact_sheet(
    job: Job | PathLike, output: PathLike, most: int = USUAL_CARDS, overwrite: bool = False, progress: Progress = bool
) -> int:
    """Save a PDF that shows up to `most` of a job's cards, the longest and oddest first. Returns how many it shows."""
    check_range("the number of cards", most, 1, 20_000)
    if (output := Path(output)).suffix.lower() != ".pdf":
        raise FileError(f"a contact sheet is a PDF, so end the name {output} with .pdf")
    with reporting(f"save {output}"):
        refuse_to_replace(output, overwrite)
    job = job if isinstance(job, Job) else load_job(job)
    shown = oddest_first(job)[:most]
    save_file(output, _pdf(job, shown, progress), overwrite=overwrite)
    return len(shown)


def _pdf(job: Job, shown: Sequence[Shown], progress: Progress) -> bytes:
    import font_roboto
    from reportlab.lib.units import mm
    from reportlab.pdfbase.pdfmetrics import registerFont
    from reportlab.pdfbase.ttfonts import TTFont
    from reportlab.pdfgen.canvas import Canvas

    registerFont(TTFont("Roboto", font_roboto.font_files["Roboto"]))
    faces, (height, width) = panels(job), sorted(paper_size(usual_paper()))
    sizes = [job.templates[part].size for part, _ in faces]
    across, room = max(1, FACES_ACROSS // len(faces)), height - 2 * MARGIN_MM - TITLE_MM
    pitch = (width - 2 * MARGIN_MM + GAP_MM) / across
    tallest = max(size[1] for size in sizes)
    fits = (pitch - GAP_MM - len(faces)) / sum(size[0] for size in sizes)
    scale = min(1, fits, (room / LEAST_DOWN - CAPTION_MM - GAP_MM) / tallest)
    depth = scale * tallest + CAPTION_MM + GAP_MM
    per_page = across * int((room + GAP_MM) / depth)
    canvas: Any = Canvas(io.BytesIO(), (width * mm, height * mm), pageCompression=1, invariant=1)
    canvas.setTitle("Contact sheet")
    for start in range(0, len(shown), per_page):
        canvas.scale(mm, mm)
        page = shown[start : start + per_page]
        title = f"{start + 1} to {start + len(page)} of {len(job.entries):,} cards, the longest and oddest first"
        _caption(canvas, f"{title}, at {scale:.0%} of their size", MARGIN_MM, height - MARGIN_MM - 3, width, 3.6)
        for index, (entry, reason) in enumerate(page):
            x, top = MARGIN_MM + index % across * pitch, MARGIN_MM + room - index // across * depth
            _caption(canvas, f"Row {entry.row}: {entry.label}", x, top - 3, pitch - GAP_MM, 3.1)
            _caption(canvas, reason, x, top - 7, pitch - GAP_MM, 2.7, REASON_COLOUR)
            for part, panel in faces:
                x += 1 + _face(canvas, job.card(entry, part), panel, x, top - CAPTION_MM, scale)
        canvas.showPage()
        progress((start + len(page)) / len(shown))
    return canvas.getpdfdata()


def _caption(canvas: Any, text: str, x: float, y: float, room: float, size: float, colour: str = "#22252e") -> None:
    text = " ".join(text.split())[:200]
    while canvas.stringWidth(text, "Roboto", size) > room:
        text = text[:-2] + "…"
    canvas.setFont("Roboto", size)
    canvas.setFillColor(colour)
    canvas.drawString(x, y, text)


def _face(canvas: Any, card: Card, panel: Panel, x: float, top: float, scale: float) -> float:
    """Returns its width in mm."""
    from reportlab.lib.utils import ImageReader

    width, height = (side * scale for side in card.template.size)
    picture = card.picture((round(width * DPI / 25.4), round(height * DPI / 25.4)), panel)
    canvas.drawImage(ImageReader(picture), x, top - height, width, height)
    canvas.setStrokeColor("#a0a0a0")
    canvas.setLineWidth(0.15)
    canvas.rect(x, top - height, width, height)
    return width
