"""From files and folders to a pile for each writer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path
from typing import Self

from inkpad.errors import InkError, InkpadError, SeveralWritersError, StrangerError
from inkpad.hand.enrolment import Learner
from inkpad.hand.record import Record
from inkpad.hand.shoebox.finds import PASSED_OVER, Find, Finder, Progress
from inkpad.hand.shoebox.grouping import Portrayal, group_writers
from inkpad.hand.shoebox.piles import Block, Pile
from inkpad.hand.shoebox.shelf import Shelf
from inkpad.hand.shoebox.showing import sheet_of
from inkpad.hand.store import Store
from inkpad.runtime.models import current_models
from inkpad.storage.files import PathLike
from inkpad.style.identity import Identity
from inkpad.style.style import Style

READING_SHARE = 0.92  # Of the time; the rest goes on telling the writers apart.
MAIN_SHARE = 0.6  # Of a box's letters. With these and most of its files, a pile is taken to be whose the box is.
LEAST_LETTERS = 15  # On either side. Fewer are no ground for doubting anyone.
ALSO_THEIRS = 2.0  # The log odds that a pile needs to join a hand, if another is more like it.
MOST_SESSIONS = 4  # Of a hand, that new writing is compared with.
MOST_SHOWN = 60  # Piles on one sheet.


@dataclass(frozen=True, eq=False)
class Shoebox:
    """What has been read stays on disk until `close`, so that sorting the same paths again is quick."""

    piles: list[Pile]  # The largest first.
    portrayal: Callable[[Pile], Portrayal | None]
    notes: list[str] = field(default_factory=list)  # What became of each picture.
    shelf: Shelf | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if kind is None or (issubclass(kind, InkpadError) and kind is not SeveralWritersError):
            self.close()

    @property
    def passed_over(self) -> list[str]:
        """Why each file or page that is in no pile is not."""
        return [note.removeprefix(PASSED_OVER) for note in self.notes if note.startswith(PASSED_OVER)]

    def close(self) -> None:
        """Erase what was kept. The piles can no longer be used."""
        if self.shelf:
            self.shelf.clear()

    def save_sheet(self) -> Path:
        """A picture of the numbered piles, which lasts until `close`."""
        assert self.shelf
        shown = enumerate(self.piles[:MOST_SHOWN], 1)
        sheet = sheet_of((f"{number}. {pile.summary}", pile.picture()) for number, pile in shown)
        return self.shelf.save("writers.png", sheet)

    def main_piles(self) -> list[Pile]:
        """The one that is plainly whose the box is, if there is one."""
        main, sources = self.piles[0], {source for pile in self.piles for source in pile.sources}
        most = main.letters >= MAIN_SHARE * sum(pile.letters for pile in self.piles)
        return [main] if most and len(main.sources) > len(sources) / 2 else []

    def piles_like(self, record: Record, style: Style) -> list[Pile]:
        """Those that may join a hand unasked. Any of its sessions may vouch for one, as each has its own pen."""
        learner, sessions = Learner(current_models()), [own for own in record.sessions if not own.excluded]
        largest = sorted(sessions, key=lambda session: -session.letters)[:MOST_SESSIONS]
        known = [own for session in largest if (own := Portrayal.of_samples(session.samples, learner))]
        known += [Portrayal.of(Identity.of_style(style, learner.models))] if record.letters or not known else []
        odds = [max(map(own.odds, known)) if (own := self.portrayal(pile)) else 0.0 for pile in self.piles]
        if not self.piles[1:] and min(self.piles[0].letters, max(own.letters for own in known)) < LEAST_LETTERS:
            return self.piles
        return [pile for pile, own in zip(self.piles, odds, strict=True) if own >= (own < max(odds)) * ALSO_THEIRS]

    def check_chosen(self, piles: Sequence[Pile], name: str) -> None:
        """Say why, if no pile was chosen for the hand."""
        if not piles and self.piles[1:]:
            raise SeveralWritersError(f"there seem to be {len(self.piles)} writers, and none is plainly {name}")
        if not piles:
            raise StrangerError(f"the writing in {self.piles[0].sources[0]} does not look like {name}'s")


def sort_writing(
    *paths: PathLike, text: str | None = None, store: Store | None = None, progress: Progress = lambda share: None
) -> Shoebox:
    """Read pictures, ink files and folders of them, and sort their writing by writer.

    `text` is what the pictures read, if that is known. `progress` may raise to stop; the next call then carries on.
    """
    if not paths:
        raise InkError("there is no ink to enrol")
    given = [Path(path) for path in paths]
    finder = Finder(text, shelf := Shelf((store or Store()).home, given), current_models())
    finds = finder.read(given, lambda share: progress(READING_SHARE * share))
    box = sort_finds(finds, lambda share: progress(READING_SHARE + (1 - READING_SHARE) * share))
    return replace(box, notes=finder.notes, shelf=shelf)


def sort_finds(finds: Sequence[Find], progress: Progress = lambda share: None) -> Shoebox:
    """The same for writing that is already in memory."""
    learner = Learner(current_models())
    blocks = [block for find in finds for block in _blocks(find)]
    portrayals: dict[Block, Portrayal | None] = {}

    def portrayal(pile: Pile) -> Portrayal | None:
        if not portrayals:
            for done, (find, of_find) in enumerate(groupby(blocks, lambda block: block.find)):
                progress(done / len(finds))
                portrayals.update(_portrayed(find, list(of_find), learner))
        parts = [own for block in pile.blocks if (own := portrayals[block])]
        return Portrayal.join(parts) if parts else None

    groups = [[0]]
    if blocks[1:]:
        groups = group_writers(
            [portrayal(Pile([block], learner)) for block in blocks], [finds.index(b.find) for b in blocks]
        )
    piles = sorted(
        (Pile([blocks[number] for number in group], learner) for group in groups), key=lambda pile: -pile.letters
    )
    return Shoebox(piles, portrayal)


def _blocks(find: Find) -> list[Block]:
    lines = sorted(find.lines(), key=lambda line: line.block)
    return [Block.of(find, number, list(own)) for number, own in groupby(lines, lambda line: line.block)]


def _portrayed(find: Find, blocks: Sequence[Block], learner: Learner) -> dict[Block, Portrayal | None]:
    samples = [(line.block, line.sample) for line in find.lines()]
    # A picture's rows are not kept, so that memory does not grow with the box.
    learner = Learner(learner.models) if find.landmarks else learner
    if not find.landmarks:
        learner.listen([sample for _, sample in samples])
    return {
        block: Portrayal.of_samples([s for number, s in samples if number == block.number], learner) for block in blocks
    }
